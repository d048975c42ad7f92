package ruleedit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// slot is a place in a section where rules can go.
type slot struct {
	// next is the rule that they go right before, or nil for the end of the section.
	next  *opencode.Rule
	write func(specs ...edit.Spec) []source.Edit
}

// slots lists the places for a new rule, the one that a person would choose first.
func (s site) slots(n newRule) []slot {
	section := s.section()
	atEnd := slot{write: section.Add}
	afterAll := slot{write: section.AddLast}
	next := s.firstToStay(n)
	var slots []slot
	// A project may share any of a global V1 file's keys, and a deny never has to take that risk.
	isSharedFile := s.setup().Generation.MergesByKey && s.setup().IsGlobal(s.layer())
	if isSharedFile && n.Effect == policy.Deny && !s.hasWeakerToStay(n) {
		slots = append(slots, afterAll)
	}
	if next != nil {
		slots = append(slots, slot{next: next, write: func(specs ...edit.Spec) []source.Edit {
			return edit.Before(next, specs...)
		}})
		for _, key := range section.KeysFor(n.Action) {
			slots = append(slots, slot{next: next, write: func(specs ...edit.Spec) []source.Edit {
				return edit.BeforeAction(next, key, specs...)
			}})
		}
	}
	return append(slots, atEnd, s.overTool(n), afterAll)
}

// overTool is the slot for an agent whose tools object has the action. A new key
// of permission replaces that entry, so it starts with the entry's effect.
func (s site) overTool(n newRule) slot {
	return slot{write: func(specs ...edit.Spec) []source.Edit {
		for _, r := range s.section().Rules() {
			if s.agent != "" && r.Form == opencode.Switched && r.Action == n.Action && r.Plain() {
				tool := edit.Spec{Action: r.Action, Resource: "*", Effect: r.Effect, Comment: n.note()}
				return s.section().Add(append([]edit.Spec{tool}, specs...)...)
			}
		}
		return nil
	}}
}

// firstToStay returns the section's first rule that must beat the new one and
// comes after all that the new one must beat, or nil.
func (s site) firstToStay(n newRule) *opencode.Rule {
	var first *opencode.Rule
	for _, r := range n.live(s.section().Rules()) {
		switch {
		case n.yieldsTo(r):
			first = cmp.Or(first, r)
		case r.Effect != n.Effect || n.isUnder(r):
			first = nil
		}
	}
	return first
}

func (s site) hasWeakerToStay(n newRule) bool {
	return slices.ContainsFunc(n.live(s.section().Rules()), func(r *opencode.Rule) bool {
		return r.Effect != n.Effect && n.yieldsTo(r)
	})
}

var errNoPlace = errors.New("the file's layout has no place for the rule")

// add writes a new rule in the first slot where it acts as it should.
func (s site) add(n newRule) (site, error) {
	var reason error
	for _, at := range s.slots(n) {
		next, err := s.addAt(at, n)
		if err == nil {
			return next, nil
		}
		if !errors.Is(err, errNoPlace) {
			reason = err
		}
	}
	return s, cmp.Or(reason, errNoPlace)
}

func (s site) addAt(at slot, n newRule) (site, error) {
	earlier := s.reach()
	if index := slices.Index(earlier, at.next); index >= 0 {
		earlier = earlier[:index]
	}
	exceptions, err := n.exceptions(earlier, n.yieldsTo)
	if err != nil {
		return s, err
	}
	// A permission object has a key for each action, so those for another action follow under theirs.
	edits := at.write(append([]edit.Spec{n.Spec}, exceptions...)...)
	var rest []edit.Spec
	if edits == nil && at.next == nil {
		edits = at.write(n.Spec)
		rest = exceptions
	}
	if edits == nil {
		return s, errNoPlace
	}
	next, err := s.with(n.scope, edits)
	if err == nil {
		next, err = next.append(n.scope, rest)
	}
	if err != nil {
		return s, err
	}
	if err := s.check(next, n); err != nil {
		return s, err
	}
	return next, s.checkRenderings(edits, n)
}

// checkRenderings is check for the rules in each branch of a template.
func (s site) checkRenderings(edits []source.Edit, n newRule) error {
	return s.draft.EachRendering(edits, func(before, after *fixes.Draft) error {
		return s.in(before).check(s.in(after), n)
	})
}

// check confirms that the new rule beats what it should in the next draft, and
// that each rule which must beat it still decides what it did.
func (s site) check(next site, n newRule) error {
	if err := s.draft.Confirm(next.draft, n.asked()); err != nil {
		return err
	}
	before := s.subject()
	after := next.subject()
	for _, r := range n.live(next.reach()) {
		if r.Effect != n.Effect && !n.hasException(r) && !n.yieldsTo(r) && n.finds(decidedBy(after, r)) {
			return fmt.Errorf("%s would still beat it", r)
		}
	}
	for _, r := range n.live(before.Rules) {
		if r.Effect == n.Effect || r.Unknown || !n.yieldsTo(r) {
			continue
		}
		for _, other := range n.live(after.Rules) {
			if other.Effect != r.Effect && n.finds(decidedBy(before, r).And(decidedBy(after, other))) {
				return fmt.Errorf("%s would no longer apply", r)
			}
		}
	}
	return nil
}

// decidedBy returns the requests for which a rule is the agent's last match.
func decidedBy(agent *opencode.Agent, r *opencode.Rule) policy.Region {
	return agent.Access.Rules.DecidedBy(slices.Index(agent.Rules, r))
}

// finds reports whether the region may hold a request of the new rule.
func (n newRule) finds(region policy.Region) bool {
	_, answer := n.prover.Find(policy.Within(n.scope).And(region))
	return answer != policy.No
}
