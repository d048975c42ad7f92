package opencode

import "ocvet/internal/source"

// Fact is something about a setup that its files do not show at first sight:
// what OpenCode throws away, or what cannot be seen.
type Fact interface {
	// Place is where it is written.
	Place() source.Span
	// AgentID is the one agent that it concerns, or "".
	AgentID() string
}

// Place is where the dropped text is written.
func (d *Drop) Place() source.Span { return d.At }

// AgentID is the one agent that the drop concerns, or "".
func (d *Drop) AgentID() string { return d.Agent }

func (s *Setup) factsWhere(wanted func(*Drop) bool) []Fact {
	var facts []Fact
	for i := range s.Drops {
		if wanted(&s.Drops[i]) {
			facts = append(facts, &s.Drops[i])
		}
	}
	return facts
}

// FactCount returns how many facts the setup has.
func (s *Setup) FactCount() int { return len(s.Drops) }

// Fatal returns what stops OpenCode from starting, or nil.
func (s *Setup) Fatal() Fact {
	fatal := s.factsWhere(func(d *Drop) bool { return d.Fatal })
	if len(fatal) == 0 {
		return nil
	}
	return fatal[0]
}

// Gaps returns what leaves decisions unknown.
func (s *Setup) Gaps() []Fact { return s.factsWhere(func(d *Drop) bool { return d.Gap }) }

// Rejections returns the files, agents, rules and values that OpenCode rejects.
func (s *Setup) Rejections() []Fact {
	return s.factsWhere(func(d *Drop) bool { return d.Kind <= InvalidValue })
}

// Losses returns the facts that can explain why a written rule does not decide.
func (s *Setup) Losses() []Fact {
	return s.factsWhere(func(d *Drop) bool { return d.Lost > 0 || d.Kind <= DroppedAgent || d.Gap })
}
