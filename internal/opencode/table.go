package opencode

import (
	"cmp"
	"fmt"
	"slices"

	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// table is a V1 permission object: for each action, a bare effect or patterns.
type table []row

type row struct {
	key   string
	bare  bool
	rules []*Rule
}

func (t table) rules() []*Rule {
	var rules []*Rule
	for _, r := range t {
		rules = append(rules, r.rules...)
	}
	return rules
}

// keyed reads a permission value.
func (l *Layer) keyed(permission *source.Node, agent string) table {
	if permission = l.report.Kept(permission); permission == nil {
		return nil
	}
	if permission.Kind != source.Object {
		return table{{"*", true, []*Rule{l.newRule(Rule{Form: Keyed, Agent: agent, Item: permission, EffectNode: permission}, "*")}}}
	}
	var t table
	for _, value := range l.report.AllKept(permission.Entries()) {
		action := l.generation.migrate(value.Key.Text)
		r := row{key: value.Key.Text, bare: value.Kind != source.Object}
		if r.bare {
			r.rules = []*Rule{l.newRule(Rule{Form: Keyed, Agent: agent, Item: value, ActionNode: value.Key, EffectNode: value}, action)}
		}
		for _, effect := range l.report.AllKept(value.Entries()) {
			r.rules = append(r.rules, l.newRule(Rule{Form: Keyed, Agent: agent, Item: effect, ActionNode: value.Key, ResourceNode: effect.Key, EffectNode: effect}, action))
		}
		t = append(t, r)
	}
	return t
}

// switched reads a tools object, one row for each key.
func (l *Layer) switched(tools *source.Node, agent string) table {
	var t table
	for _, value := range l.report.AllKept(l.report.Kept(tools).Entries()) {
		rule := l.newRule(Rule{Form: Switched, Agent: agent, Item: value, ActionNode: value.Key, EffectNode: value}, l.generation.migrate(toolAction(value.Key.Text)))
		t = append(t, row{value.Key.Text, true, []*Rule{rule}})
	}
	return t
}

func toolAction(tool string) string {
	if tool == "write" || tool == "patch" {
		return "edit"
	}
	return tool
}

// collapsed joins the tools that are one permission. The last of them counts.
func (t table) collapsed() (table, []Drop) {
	var out table
	var drops []Drop
	for _, r := range t {
		r.key = toolAction(r.key)
		at := slices.IndexFunc(out, func(other row) bool { return r.key == "edit" && other.key == r.key })
		if at < 0 {
			out = append(out, r)
			continue
		}
		if lost, kept := out[at].rules[0], r.rules[0]; lost.Effect != kept.Effect && lost.Plain() && kept.Plain() {
			drop := Drop{
				Kind: IgnoredKey, At: lost.At(), Related: kept.At(), RelatedNote: "this one counts", Agent: lost.Agent,
				Cause:  fmt.Sprintf("OpenCode ignores %q here: write, patch and edit are one permission, and %q comes later", lost.ActionNode.Text, kept.ActionNode.Text),
				Advice: "give them the same value; to limit which files may change, write edit patterns under permission",
			}
			drops = append(drops, drop.losing(lost.Item))
		}
		out[at] = r
	}
	return out, drops
}

// merged lays a later table over this one. A key keeps its first place. If
// deep, two sets of patterns merge the same way; else the later replaces all.
// It also returns the rules that were replaced.
func (t table) merged(later table, deep bool) (table, []*Rule) {
	out := slices.Clone(t)
	places := make(map[string]int, len(t))
	for i, r := range t {
		places[r.key] = i
	}
	var replaced []*Rule
	for _, r := range later {
		at, exists := places[r.key]
		switch {
		case !exists:
			out = append(out, r)
		case deep && !r.bare && !out[at].bare:
			patterns, lost := patternRows(out[at]).merged(patternRows(r), false)
			out[at].rules, replaced = patterns.inKeyOrder().rules(), append(replaced, lost...)
		default:
			out[at], replaced = r, append(replaced, out[at].rules...)
		}
	}
	return out, replaced
}

func (t table) inKeyOrder() table {
	return slices.SortedStableFunc(slices.Values(t), func(a, b row) int { return source.CompareKeys(a.key, b.key) })
}

func patternRows(r row) table {
	rows := make(table, len(r.rules))
	for i, rule := range r.rules {
		rows[i] = row{rule.ResourceNode.Text, true, r.rules[i : i+1]}
	}
	return rows
}

// legacyAgent reads an agent in V1's dialect, in which a permission key
// replaces the same key of tools.
func (l *Layer) legacyAgent(id string, entry *source.Node) *declaration {
	tools, drops := l.switched(entry.Get("tools"), id).collapsed()
	rules, replaced := tools.merged(l.keyed(entry.Get("permission"), id), false)
	l.Drops = append(l.Drops, drops...)
	l.noteLooseRules(id, entry)
	d := l.declare(id, entry, "disable")
	d.table, d.replaced = rules, replaced
	return d
}

// noteLooseRules records rules written beside permission, not in it. OpenCode
// hands such a key to the model's provider.
func (l *Layer) noteLooseRules(id string, entry *source.Node) {
	for _, n := range entry.Entries() {
		isAction := slices.Contains(l.generation.Actions, l.generation.Action(n.Name()))
		if isAction && (n.Is(source.Object) || n.Is(source.Bool) || policy.ParseEffect(n.Str()) != policy.Unknown) {
			l.Drops = append(l.Drops, Drop{
				Kind: IgnoredKey, At: n.Head(), Unit: n.Extent(), Agent: id, Advice: `move it under "permission"`,
				Cause: fmt.Sprintf("OpenCode takes %q here for an option of the model, not for a rule", n.Name()),
			}.losing(n))
		}
	}
}

// declaration is what one file says about one agent.
type declaration struct {
	id                           string
	at                           source.Span
	disabled, hidden, mode, name *source.Node
	// primary is set for one declared as a mode.
	primary bool
	table   table
	listed  []*Rule
	// replaced are the tools that a permission key took the place of.
	replaced []*Rule
	entry    *source.Node
}

func (l *Layer) declare(id string, entry *source.Node, disabledKey string) *declaration {
	d := &declaration{id: id, at: l.Doc.File.Start(), disabled: entry.Get(disabledKey), hidden: entry.Get("hidden"), mode: entry.Get("mode"), entry: entry}
	if entry != nil && entry.Key != nil {
		d.at = entry.Key.Span
		d.primary = entry.Parent.Name() == "mode"
	}
	return d
}

// declared adds or updates the agent of a declaration. It returns nil if the
// declaration takes the agent away.
func (b *builder) declared(d *declaration) *Agent {
	agent := b.Agent(d.id)
	if d.disabled.IsTrue() {
		b.Agents = slices.DeleteFunc(b.Agents, func(a *Agent) bool { return a == agent })
		b.DisabledAt[d.id] = d.disabled.Extent()
		return nil
	}
	if agent == nil {
		if most := min(MaxAgents, MaxHeldRules/(len(b.Top)+1)); len(b.Agents) >= most {
			if !b.crowded {
				b.crowded = true
				b.Drops = append(b.Drops, Drop{Kind: Unreadable, At: d.at, Gap: true, Cause: fmt.Sprintf("this agent and those after it are past the limit of %d for so many rules", most)})
			}
			return nil
		}
		agent = &Agent{ID: d.id, Mode: b.Generation.newAgentMode}
		b.Agents = append(b.Agents, agent)
	}
	agent.At = cmp.Or(agent.At, d.at)
	if d.hidden != nil {
		agent.Hidden = d.hidden.IsTrue()
	}
	switch {
	case d.primary:
		agent.Mode, agent.ModeAt = Primary, d.at
	case d.mode != nil && d.mode.Unknown: // it may be any, and this is the widest
		agent.Mode, agent.ModeAt = AllModes, d.mode.Extent()
	case d.mode != nil:
		agent.Mode, agent.ModeAt = Mode(d.mode.Text), d.mode.Extent()
	}
	return agent
}
