package migrate

import (
	"slices"

	"ocvet/internal/migrate/outline"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// addDefaults opens the first global config with V1's prompt for paths outside the
// project, so that every written rule still beats it.
func (m *migration) addDefaults(s *stage, now *opencode.Setup) {
	if s.mixed() || !s.isGlobal() {
		return
	}
	c := newCarrier(s, now)
	top := c.target(s.v1.Ordinary().Rules)
	var defaults []*opencode.Rule
	for _, rule := range top[:indexOrEnd(top, isWritten)] {
		isCovered := func(later *opencode.Rule) bool { return c.prover.Covers(later.Scope, rule.Scope) == policy.Yes }
		isAdded := func(added *opencode.Rule) bool { return added.Key() == rule.Key() }
		if rule.Action == opencode.OutsideAction && !slices.ContainsFunc(now.Top, isCovered) &&
			!slices.ContainsFunc(defaults, isAdded) {
			defaults = append(defaults, rule)
		}
	}
	if len(defaults) == 0 {
		return
	}
	f := m.firstConfig(s, now)
	if f != nil {
		f.ruleList("").Prepend(c.addedRows(f, defaults)...)
	}
}

func isWritten(rule *opencode.Rule) bool { return rule.Form != opencode.BuiltIn }

func indexOrEnd(rules []*opencode.Rule, wanted func(*opencode.Rule) bool) int {
	if at := slices.IndexFunc(rules, wanted); at >= 0 {
		return at
	}
	return len(rules)
}

// mendTop adds the top-level rules that V1's merging calls for, so that they
// also hold for agents which ocvet does not see.
func (m *migration) mendTop(s *stage, now *opencode.Setup) {
	c := newCarrier(s, now)
	// Who may ask questions differs from agent to agent.
	isQuestion := func(found change) bool { return found.Action == "question" && !isWritten(found.old) }
	leaves := func(found change) bool { return isQuestion(found) || !c.mayAdd(found.old, "") }
	missing := c.missing(c.target(c.baseline(s.v1.Ordinary())), now.Ordinary().Rules, leaves)
	if len(missing) == 0 {
		return
	}
	f := m.lastConfig(s, now, "")
	if f != nil {
		m.addRules(c, f, "", missing)
	}
}

// mendAgents gives each agent the rules, the mode and the state that it had on V1.
func (m *migration) mendAgents(s *stage, now *opencode.Setup) {
	c := newCarrier(s, now)
	lastFiles := m.lastAgentFiles(s, now)
	for _, agent := range now.Agents {
		settings, rules := c.lackedBy(agent)
		if len(settings)+len(rules) == 0 {
			continue
		}
		f := lastFiles[agent.ID]
		if f == nil {
			f = m.lastConfig(s, now, agent.ID)
		}
		if f == nil {
			continue
		}
		for _, setting := range settings {
			setting.After = outline.Comment(f.doc, "as on V1")
			f.holder(agent.ID).Set(setting)
		}
		if len(rules) > 0 {
			m.addRules(c, f, agent.ID, rules)
		}
	}
}

// lackedBy returns the settings and the rules that a V2 agent needs to be as it was on V1.
func (c *carrier) lackedBy(agent *opencode.Agent) ([]*outline.Entry, []*opencode.Rule) {
	old := c.Counterpart(agent)
	switch {
	case old == nil && c.V1.Knows(agent.ID):
		return []*outline.Entry{outline.Literal("disabled", "true")}, nil
	case old == nil, !c.concerns(old, agent), !c.mayDeclare(agent.ID):
		return nil, nil
	}
	var settings []*outline.Entry
	if old.Mode != agent.Mode {
		settings = append(settings, outline.Text("mode", string(old.Mode)))
	}
	leaves := func(found change) bool { return !c.mayAdd(found.old, agent.ID) }
	target := c.tightened(c.target(c.baseline(old)), c.ignoredRules(old))
	return settings, c.missing(target, agent.Rules, leaves)
}

// concerns reports whether an agent is the migration's business. OpenCode's own
// chores use no tools, and an agent that only V2's files know has no V1 past.
func (c *carrier) concerns(old, now *opencode.Agent) bool {
	if old.Internal() && now.Internal() {
		return false
	}
	declaredForV1 := func(layer *opencode.Layer) bool {
		return !c.stage.isMigrated(layer) && declares(layer, old.CalledAs())
	}
	return !c.stage.mixed() || len(c.V1.Top) > 0 || slices.ContainsFunc(c.V1.Layers, declaredForV1)
}

// addedRows writes added rules, each with a comment that says why it is there.
func (c *carrier) addedRows(f *file, rules []*opencode.Rule) []*outline.Entry {
	rows := make([]*outline.Entry, len(rules))
	for i, rule := range rules {
		rows[i] = c.row(f, rule)
		rows[i].After = outline.Comment(f.doc, c.reasonFor(rule))
	}
	return rows
}

func (c *carrier) reasonFor(rule *opencode.Rule) string {
	switch {
	case !isWritten(rule):
		return "V1's default"
	case c.wasIgnored(rule):
		return "V1 ignored this rule"
	case rule.ResourceNode != nil && c.Unchanged(rule).Key() != rule.Key():
		return standsFor(rule)
	case !c.stage.owns(rule.Layer):
		return "on V1, this rule of an earlier file still won"
	default:
		return "on V1, this rule won"
	}
}

// addRules adds rules at the end of a list. Others who use a project have global
// configs of their own, so it notes those rules that could lift a deny there.
func (m *migration) addRules(c *carrier, f *file, agentID string, rules []*opencode.Rule) {
	f.ruleList(agentID).Append(c.addedRows(f, rules)...)
	mayLift := func(rule *opencode.Rule) bool {
		return rule.Effect != policy.Deny && (isWritten(rule) || rule.Action != opencode.OutsideAction)
	}
	if !c.stage.isGlobal() && !c.stage.lacksGlobalFolder() && slices.ContainsFunc(rules, mayLift) {
		m.note(f.doc.File.Start(), "some added rules repeat how V1 merged this project with your global config. "+
			"They let things through, so read them before you share the file")
	}
}
