package opencode

import (
	"iter"
	"slices"

	"ocvet/internal/source"
)

// Fact is something about a setup that its files do not show at first sight:
// what OpenCode throws away, or what cannot be seen. Each kind has its own type.
type Fact interface {
	// Place is where it is written.
	Place() source.Span
	// AgentID is the one agent that it concerns, or "".
	AgentID() string
}

// Location is what every fact has.
type Location struct {
	At    source.Span
	Agent string
}

// Place is where the fact is written.
func (l Location) Place() source.Span { return l.At }

// AgentID is the one agent that the fact concerns, or "".
func (l Location) AgentID() string { return l.Agent }

// FactsOf yields a setup's facts of one type.
func FactsOf[F Fact](s *Setup) iter.Seq[F] {
	return func(yield func(F) bool) {
		for _, fact := range s.Facts {
			if typed, ok := fact.(F); ok && !yield(typed) {
				return
			}
		}
	}
}

func (s *Setup) factsWhere(wanted func(Fact) bool) []Fact {
	var facts []Fact
	for _, fact := range s.Facts {
		if wanted(fact) {
			facts = append(facts, fact)
		}
	}
	return facts
}

// FactCount returns how many facts the setup has.
func (s *Setup) FactCount() int { return len(s.Facts) + len(s.Skills.Problems) }

// Fatal returns what stops OpenCode from starting, or nil.
func (s *Setup) Fatal() Fact {
	if at := slices.IndexFunc(s.Facts, isFatal); at >= 0 {
		return s.Facts[at]
	}
	return nil
}

// Gaps returns what leaves decisions unknown.
func (s *Setup) Gaps() []Fact { return s.factsWhere(isGap) }

// Rejections returns the files, agents, rules and values that OpenCode rejects.
func (s *Setup) Rejections() []Fact { return s.factsWhere(isRejection) }

// Losses returns the facts that can explain why a written rule does not decide.
func (s *Setup) Losses() []Fact {
	return s.factsWhere(func(fact Fact) bool { return takesRules(fact) || losesRestriction(fact) || isGap(fact) })
}

// ChangesAnswers reports whether a fact makes access other than the files suggest.
func ChangesAnswers(fact Fact) bool {
	switch fact.(type) {
	case *BrokenConfig, *BrokenVariable, *AutoAccept:
		return true
	default:
		return isFatal(fact) || losesRestriction(fact) || isGap(fact)
	}
}

func isFatal(fact Fact) bool {
	dropped, ok := fact.(Dropped)
	return ok && dropped.Details().Fatal
}

func losesRestriction(fact Fact) bool {
	dropped, ok := fact.(Dropped)
	return ok && dropped.Details().Lost.Count > 0
}

// takesRules reports whether OpenCode rejects something that holds rules, or is one.
func takesRules(fact Fact) bool {
	switch fact.(type) {
	case *BrokenConfig, *BrokenVariable, *RejectedRule, *RejectedAgent, *BrokenAgentFile:
		return true
	default:
		return false
	}
}

func isRejection(fact Fact) bool {
	switch fact.(type) {
	case *RejectedValue, *BrokenCommandFile, *IgnoredModel:
		return true
	default:
		return takesRules(fact)
	}
}

func isGap(fact Fact) bool {
	switch fact := fact.(type) {
	case *Unread:
		return fact.Kind != CommandFile
	case *Unseen:
		// A rule with a placeholder is marked, and proofs allow for it. Skills decide nothing.
		return fact.What != RuleWithPlaceholder && fact.What != RemoteSkills
	case *TooManyAgents, *RivalAgentFile, *OwnPluginOff:
		return true
	default:
		return false
	}
}
