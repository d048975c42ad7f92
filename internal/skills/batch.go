package skills

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ocvet/fixes"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// Batch is the answer of enable or disable for several skills. All of them are written, or none.
type Batch[T any] struct {
	Envelope
	DryRun  bool `json:"dryRun"`
	Changed bool `json:"changed"`
	// Results holds an answer for each skill, as for one alone.
	Results []T `json:"results"`
}

// IsPattern reports whether an argument stands for the skills that it matches.
func IsPattern(argument string) bool { return strings.ContainsAny(argument, "*?") }

// DisableAll is Disable for each of the ids, and for each skill that a pattern among them matches.
func DisableAll(setup *opencode.Setup, q Query, ids []string, writer *fixes.Writer) *Batch[*Disabling] {
	b := &Batch[*Disabling]{}
	commit(setup, writer, func(draft *fixes.Draft) *plan {
		s := b.begin("disable", draft, q)
		for _, id := range s.expand(ids, s.Skills.IDs()) {
			d := &Disabling{Effect: q.Effect}
			d.start(s, id)
			b.Results = append(b.Results, d)
		}
		return planDisabling(draft, b.Results)
	})
	b.sumUp(func(d *Disabling) *Toggle { return &d.Toggle })
	return b
}

// EnableAll is Enable for each of the ids, and for each skill with an owned rule that a pattern matches.
func EnableAll(setup *opencode.Setup, q Query, ids []string, writer *fixes.Writer) *Batch[*Enabling] {
	b := &Batch[*Enabling]{}
	commit(setup, writer, func(draft *fixes.Draft) *plan {
		s := b.begin("enable", draft, q)
		s.refuseUnparsable()
		if !s.OK {
			return nil
		}
		for _, id := range s.expand(ids, s.ownedIDs()) {
			e := &Enabling{}
			e.start(s, id)
			b.Results = append(b.Results, e)
		}
		return planEnabling(draft, b.Results)
	})
	b.sumUp(func(e *Enabling) *Toggle { return &e.Toggle })
	return b
}

func (b *Batch[T]) begin(action string, draft *fixes.Draft, q Query) *invocation {
	*b = Batch[T]{DryRun: q.DryRun, Results: []T{}}
	return begin(action, draft.Setups[0], q, &b.Envelope)
}

// sumUp makes the first failure of a skill that of the whole.
func (b *Batch[T]) sumUp(toggle func(T) *Toggle) {
	for _, result := range b.Results {
		t := toggle(result)
		b.Changed = b.Changed || t.Resolved != nil && t.Changed
		if b.OK && !t.OK {
			b.Fail(t.Error.Code, t.Error.Message)
		}
	}
}

// expand replaces each pattern by the known ids that it matches, and leaves out repeats.
func (s *invocation) expand(arguments, known []string) []string {
	var ids []string
	taken := map[string]bool{}
	for _, argument := range arguments {
		matches := []string{argument}
		if IsPattern(argument) {
			pattern := policy.Compile(argument)
			matches = slices.DeleteFunc(slices.Clone(known), func(id string) bool { return !pattern.Match(id) })
		}
		if len(matches) == 0 && s.Action == "disable" {
			s.Fail(skillNotFound, fmt.Sprintf("no skill matches %q; ocvet list shows them all", argument))
			return nil
		}
		for _, id := range matches {
			if id := s.idOf(id); !taken[id] {
				taken[id] = true
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// idOf returns the id of the one skill that has an argument as its name, or else the argument.
func (s *invocation) idOf(argument string) string {
	if s.Skills.ByID(argument) != nil || s.blockers[argument] != nil {
		return argument
	}
	if named := s.named(argument); len(named) == 1 {
		return named[0]
	}
	return argument
}

// ownedIDs returns the skills that disable has written a rule for.
func (s *invocation) ownedIDs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.blockers)), func(id string) bool {
		return !slices.ContainsFunc(s.blockers[id], func(r *opencode.Rule) bool { return edit.IsOwned(s.Setup, r) })
	})
}

// refuseUnparsable fails for a global config that does not parse, since it may hold owned rules.
func (s *invocation) refuseUnparsable() {
	for _, layer := range s.Configs() {
		if !layer.Parsed() {
			s.unparsable(layer)
		}
	}
}
