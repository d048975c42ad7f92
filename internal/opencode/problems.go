package opencode

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/schema"
	"ocvet/internal/source"
)

// check validates a layer's tree and records what does not fit. agent is set
// for an agent's own file, and strict if V1 refuses to start on a bad value.
func (l *Layer) check(shape *schema.Shape, agent string, strict bool) {
	l.report = schema.Check(l.Doc.Root, shape)
	counted := map[*source.Node]Drop{} // so that a large unit is counted once
	for _, p := range l.report.Problems {
		drop := Drop{At: p.Node.Span, Agent: agent}
		if id := agentOf(p.Node); id != "" && agent == "" {
			drop.Agent = id
		}
		switch p.Kind {
		case schema.Unsure:
			l.doubt(p, drop.Agent)
			continue
		case schema.UnknownKey, schema.UnusedKey:
			if isRemark(p.Node.Key.Text) || p.Role == roleRule || l.refusesList(p.Node) {
				continue
			}
			drop = l.ignored(p, drop)
		default:
			if _, done := counted[p.Unit]; !done {
				counted[p.Unit] = Drop{}.losing(p.Unit)
			}
			drop.Lost, drop.Meant, drop.Fatal = counted[p.Unit].Lost, counted[p.Unit].Meant, strict && !p.Forgiven
			drop = l.rejected(p, drop)
		}
		l.Drops = append(l.Drops, drop)
	}
}

// agentOf returns the agent whose entry in a config holds the node, or "".
func agentOf(n *source.Node) string {
	for ; n.Parent != nil && n.Parent.Parent != nil; n = n.Parent {
		if n.Parent.Parent.Parent == nil && !n.YAML && slices.Contains(agentKeys, n.Parent.Name()) {
			return n.Name()
		}
	}
	return ""
}

var agentKeys = []string{"agent", "mode", "agents"}

// isRemark reports whether a key is one that people use for comments in JSON.
func isRemark(key string) bool {
	return key == "" || strings.ContainsAny(key[:1], "/_$#") || strings.HasPrefix(key, "x-") || key == "comment"
}

// label names a node in a message.
func label(n *source.Node) string {
	switch {
	case n.Parent == nil:
		return "the frontmatter"
	case n.Key == nil:
		return "this item"
	default:
		return fmt.Sprintf("%q", n.Name())
	}
}

func (l *Layer) rejected(p schema.Problem, drop Drop) Drop {
	var outcome string
	switch drop.Unit = p.Unit.Extent(); {
	case p.Role == roleRule:
		drop.Kind, outcome = DroppedRule, "drops this rule"
	case p.Role == roleAgent:
		drop.Kind, outcome = DroppedAgent, fmt.Sprintf("drops all that is written here for agent %q", drop.Agent)
	case p.Role == roleHolder:
		drop.Kind, drop.At, outcome = IgnoredKey, p.Node.Head(), "ignores "+label(p.Unit)
	case p.Unit.Parent == nil:
		drop.Kind, outcome = InvalidValue, "drops this file"
	default:
		drop.Kind, outcome = InvalidValue, "ignores "+p.Unit.Path()
	}
	if drop.Fatal {
		outcome = "V1 refuses to start"
	}
	var fault string
	switch n := p.Node; {
	case p.Kind == schema.MissingKey && p.Meant != "":
		drop.At, drop.Repair = n.Head(), source.SetText(n.Key, p.Meant)
		fault, drop.Advice = fmt.Sprintf("it has %s but no %q", label(n), p.Want), fmt.Sprintf("write %q", p.Meant)
	case p.Kind == schema.MissingKey:
		drop.At = n.Head()
		fault, drop.Advice = fmt.Sprintf("%s has no %q", label(n), p.Want), "add it"
	case n.Substituted:
		fault, drop.Advice = fmt.Sprintf("%s must be %s, which its placeholder does not give here", label(n), p.Want), "check the placeholder, or write the value itself"
	default:
		fault, drop.Advice = fmt.Sprintf("%s must be %s", label(n), p.Want), l.adviceFor(p)
		if !strings.Contains(p.Want, `"`) || n.Kind != source.String {
			fault += ", but is " + strings.Replace(n.Kind.String(), "null", "empty", 1)
		}
		if meant := meantWord(p); meant != "" {
			drop.Advice, drop.Repair = fmt.Sprintf("write %q", meant), source.SetText(n, meant)
		}
	}
	if drop.At.Start == drop.At.End {
		drop.At = p.Node.Head()
	}
	drop.Cause = fmt.Sprintf("OpenCode %s: %s", outcome, fault)
	return drop
}

func meantWord(p schema.Problem) string {
	if effect := string(restrictionWords[strings.ToLower(p.Node.Str())]); effect != "" && strings.Contains(p.Want, `"`+effect+`"`) {
		return effect
	}
	return p.Meant
}

func (l *Layer) adviceFor(p schema.Problem) string {
	switch n := p.Node; {
	case n.Get("allow").Is(source.Array) || n.Get("deny").Is(source.Array):
		return `that is Claude Code's form; write a rule for each entry, such as {"action": "shell", "resource": "rm *", "effect": "deny"}`
	case n.YAML && n.Is(source.String) && strings.Contains(n.Text, ":") && strings.HasPrefix(n.Name(), "permission"):
		return "put a space after each colon"
	case n.Name() == "oauth":
		return "write false, or an object with the client's settings"
	case p.Want == `"provider/model"`:
		return "put the provider's id and a slash before the model's"
	case n.Name() == "permissions" && n.Is(source.Object):
		return `rename the key to "permission", which takes this form, or write a list`
	case n.Name() == "permission" && n.Is(source.Array) && l.generation == V2:
		return `rename the key to "permissions", which takes a list`
	case n.Name() == "action" && n.Text == "permission":
		return `write "tool.use"`
	case n.Name() == "resource" && n.Is(source.Array):
		return "write one rule for each pattern"
	case n.YAML && n.Is(source.Null):
		return "write a value: in quotes if it starts with #, indented with spaces if it is on the next lines"
	default:
		return "write " + strings.Split(p.Want, ", since")[0]
	}
}

func (l *Layer) ignored(p schema.Problem, drop Drop) Drop {
	n := p.Node
	drop.Kind, drop.At, drop.Unit = IgnoredKey, n.Head(), n.Extent()
	drop = drop.losing(n)
	drop.Cause = fmt.Sprintf("OpenCode %s ignores %s", l.generation, label(n))
	if path := n.Parent.Path(); path != "" {
		drop.Cause += " in " + path
	}
	meant := p.Meant
	if meant == "permissions" && l.generation == V1 || meant == "permissions" && n.Is(source.Object) && n.Parent.Parent == nil && !n.YAML {
		meant = "permission"
	}
	// Only these places have so few keys that any other is surely a slip.
	strict := n.Parent.Parent == nil || p.Role == roleAgent || strings.HasPrefix(n.Path(), "mcp.")
	switch {
	case p.Kind == schema.UnusedKey:
		drop.Advice, drop.Minor = p.Want, drop.Lost == 0 && !strings.HasPrefix(p.Want, "write")
	case meant == "agent" && n.Parent.Parent != nil:
		drop.Advice = `move the entry from "agents" to "agent"`
	case meant == "permissions" && !n.Is(source.Array):
		drop.Advice = `write the rules as a "permissions" list of {action, resource, effect}`
	case meant == "permission" && n.Is(source.Array) && l.generation == V2:
		drop.Advice = `move the entry from "agent" to "agents"`
	case meant == "permission" && !n.Is(source.Object):
		drop.Advice = `write the rules as a "permission" object, such as {"edit": "deny"}`
	case meant == "disabled" && n.Name() == "enabled" || meant == "enabled" && n.Name() == "disabled":
		drop.Advice = fmt.Sprintf("write %q: %t", meant, !n.IsTrue())
		drop.Minor = n.IsTrue() == (n.Name() == "enabled")
	case meant != "":
		if drop.Advice = fmt.Sprintf("write %q", meant); n.Parent.Get(meant) != nil {
			drop.Advice = fmt.Sprintf("move its value into %q", meant)
		} else if isSlipFor(n.Name(), meant) {
			drop.Repair = source.SetText(n.Key, meant)
		}
	default:
		drop.Advice, drop.Minor = "remove it, or move it to where it belongs", !strict
	}
	return drop
}

// isSlipFor reports whether renaming the key is all that it takes.
func isSlipFor(key, meant string) bool {
	return key == "env" || !strings.Contains(meant, ".") && max(len(key)-len(meant), len(meant)-len(key)) <= 2 && strings.EqualFold(key[:1], meant[:1])
}

// doubt records a value that cannot be seen, where it could change decisions.
func (l *Layer) doubt(p schema.Problem, agent string) {
	hasRules := p.Unit.Get("permissions") != nil || p.Unit.Get("permission") != nil || p.Unit.Get("tools") != nil
	switch {
	case p.Role == roleRule: // the rule itself is marked
	case p.Role == roleHolder || p.Node == p.Unit && p.Role == roleAgent:
		l.gap(p.Node.Span, "", "rules or agents here cannot be seen")
	case p.Role == roleAgent && (hasRules && l.generation == V2 || strings.HasPrefix(p.Node.Name(), "disable")):
		l.gap(p.Node.Span, agent, "a value that cannot be seen decides whether this agent's entry counts")
	}
}

// findDuplicates records each key that is written twice.
func (l *Layer) findDuplicates() {
	for earlier, later := range l.Doc.Root.Duplicates() {
		if _, marked := (&Rule{Item: later, Layer: l}).Marker(); marked || isRemark(later.Key.Text) && later.Parent.Parent == nil {
			continue
		}
		drop := Drop{
			Kind: DuplicateKey, At: later.Head(), Related: earlier.Head(), RelatedNote: "first written here", Agent: agentOf(later),
			Cause:  fmt.Sprintf("%s is written twice, and OpenCode keeps only the last value, in the place of the first", label(later)),
			Advice: "merge the two",
		}
		if earlier.Equal(later) {
			drop.Advice, drop.Repair, drop.Neutral = "remove this one", l.Doc.Remove(later), true
			l.Drops = append(l.Drops, drop)
			continue
		}
		kept := map[Meant]bool{}
		for _, meant := range (Drop{}).losing(later).Meant {
			kept[meant] = true
			meant.Effect = restrictionWords["ask"]
			kept[meant] = true
		}
		drop = drop.losing(earlier)
		all := len(drop.Meant)
		drop.Meant = slices.DeleteFunc(drop.Meant, func(meant Meant) bool { return kept[meant] })
		drop.Lost -= all - len(drop.Meant)
		l.Drops = append(l.Drops, drop)
	}
}
