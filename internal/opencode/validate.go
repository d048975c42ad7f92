package opencode

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/schema"
	"ocvet/internal/source"
)

// agentKeys hold the agents of a config, in the order that V2 reads them.
var agentKeys = []string{"agent", "mode", "agents"}

func holdsAccess(key string) bool {
	switch key {
	case "permission", "permissions", "tools", "policies", "experimental":
		return true
	default:
		return slices.Contains(agentKeys, key)
	}
}

// agentOf returns the agent whose entry in a config holds the node, or "".
func agentOf(n *source.Node) string {
	for ; n.Parent != nil && !n.YAML; n = n.Parent {
		if n.Parent.IsTopLevel() && slices.Contains(agentKeys, n.Parent.Name()) {
			return n.Name()
		}
	}
	return ""
}

// isRemark reports whether a key is one that people use for comments in JSON.
func isRemark(key string) bool {
	return key == "" || strings.ContainsAny(key[:1], "/_$#") || strings.HasPrefix(key, "x-") || key == "comment"
}

// validate compares the layer's tree with a shape, and records what does not
// fit. fileAgent is set for an agent's own file.
func (l *Layer) validate(shape *schema.Shape, fileAgent string) {
	l.report = schema.Check(l.Doc.Root, shape)
	lostWith := map[*source.Node]Restrictions{} // so that a large unit is read once
	for _, p := range l.report.Problems {
		agent := cmp.Or(fileAgent, agentOf(p.Node))
		switch p.Kind {
		case schema.Unsure:
			l.noteUnsure(p, agent)
		case schema.UnknownKey, schema.UnusedKey:
			l.noteIgnored(p, agent)
		case schema.Invalid, schema.MissingKey:
			lost := lazy.Remember(lostWith, p.Unit, func() Restrictions { return RestrictionsIn(p.Unit) })
			l.noteRejected(p, agent, lost)
		}
	}
}

func (l *Layer) noteRejected(p schema.Problem, agent string, lost Restrictions) {
	misfit := Misfit{Problem: p, Layer: l, Drop: Drop{
		Location: Location{At: p.Node.Span, Agent: agent},
		Unit:     p.Unit.Extent(),
		Lost:     lost,
		Fatal:    l.generation.strict && !p.Forgiven && l.Kind != ModeFile,
	}}
	if p.Role == roleHolder || p.Kind == schema.MissingKey || p.Node.Start == p.Node.End {
		misfit.At = p.Node.Head()
	}
	switch p.Role {
	case roleRule:
		l.note(&RejectedRule{misfit})
	case roleAgent:
		l.note(&RejectedAgent{misfit})
	case roleHolder:
		l.note(&RejectedHolder{misfit})
	default:
		l.note(&RejectedValue{misfit})
	}
}

func (l *Layer) noteIgnored(p schema.Problem, agent string) {
	if isRemark(p.Node.Key.Text) || p.Role == roleRule || l.generation.refusesKey(l, p.Node) {
		return
	}
	misfit := Misfit{Drop: dropOf(p.Node, agent), Problem: p, Layer: l}
	if l.Kind == CommandFile { // where no key holds rules
		misfit.Lost = Restrictions{}
	}
	if p.Kind == schema.UnusedKey {
		l.note(&IdleKey{misfit})
	} else {
		l.note(&UnrecognisedKey{Misfit: misfit, InAgent: p.Role == roleAgent})
	}
}

// noteUnsure records a value that cannot be seen, where it could change decisions.
func (l *Layer) noteUnsure(p schema.Problem, agent string) {
	// A bad value takes the entry's rules along, unless OpenCode would not start at all.
	risksRules := !l.generation.strict && hasAny(p.Unit, []string{"permissions", "permission", "tools"})
	switch {
	case p.Role == roleHolder || p.Role == roleAgent && p.Node == p.Unit:
		l.unseen(p.Node.Span, "", UnseenHolder)
	case p.Role == roleAgent && (risksRules || strings.HasPrefix(p.Node.Name(), "disable")):
		l.unseen(p.Node.Span, agent, UnseenAgentField)
	}
}

// findDuplicates records each key that is written twice.
func (l *Layer) findDuplicates() {
	for earlier, later := range l.Doc.Root.Duplicates() {
		_, marked := (&Rule{Item: later, Layer: l}).Marker()
		if marked || isRemark(later.Key.Text) && later.IsTopLevel() {
			continue
		}
		drop := Drop{Location: Location{At: later.Head(), Agent: agentOf(later)}}
		if !earlier.Equal(later) {
			drop.Lost = RestrictionsIn(earlier).without(RestrictionsIn(later))
		}
		l.note(&DuplicateKey{Drop: drop, Earlier: earlier, Later: later, Doc: l.Doc})
	}
}
