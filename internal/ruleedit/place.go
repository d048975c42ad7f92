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
	// passed are the rules of later files that V1 puts before the place, and that are repeated after it.
	passed []*opencode.Rule
}

// slots lists the places for a new rule, the one that a person would choose first.
func (s site) slots(n newRule) []slot {
	section := s.section()
	atEnd := slot{write: section.Add}
	afterAll := slot{write: section.AddLast}
	next := s.firstToStay(n)
	var slots []slot
	// A project may share any of a global V1 file's keys, and a deny never has to take that risk.
	if s.isShared() && n.Effect == policy.Deny && !s.hasWeakerToStay(n) {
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
	slots = append(slots, atEnd, s.overTool(n), afterAll)
	if s.isShared() {
		slots = append(slots, s.ahead(n)...)
	}
	return slots
}

// isShared reports whether projects merge their keys into the site's file.
func (s site) isShared() bool {
	return s.setup().Generation.MergesByKey && s.setup().IsGlobal(s.layer())
}

// ahead returns the slot before the action's usual key, unless the new rule has to beat one there.
func (s site) ahead(n newRule) []slot {
	isElsewhere := func(r *opencode.Rule) bool { return r.Form != opencode.Keyed || r.Action != n.Action }
	rules := slices.DeleteFunc(slices.Clone(s.section().Rules()), isElsewhere)
	if s.section().IsVacant(n.Action) && len(rules) == 0 {
		return []slot{{write: s.section().AddAhead}}
	}
	mustBeat := func(r *opencode.Rule) bool { return !n.yieldsTo(r) }
	if len(rules) == 0 || slices.ContainsFunc(n.live(rules), mustBeat) {
		return nil
	}
	return []slot{{next: rules[0], write: s.section().AddAhead}}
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

// add writes a new rule in the first slot where it acts as it should, of those
// where it can override the least in a project.
func (s site) add(n newRule) (site, error) {
	var added []site
	var reason error
	for _, at := range s.slots(n) {
		next, err := s.addAt(at, n)
		switch {
		case err == nil && s.riskOf(next, n) == edit.NoRisk:
			return next, nil
		case err == nil:
			added = append(added, next)
		case !errors.Is(err, errNoPlace):
			reason = err
		}
	}
	if len(added) > 0 {
		return s.leastRisky(added, n), nil
	}
	if s.isShared() {
		if next, err := s.addOverProject(n); err == nil {
			return next, nil
		}
	}
	return s, cmp.Or(reason, s.whyNoPlace())
}

func (s site) whyNoPlace() error {
	layer := s.section().Layer
	if layer.Generation().MergesByKey && layer.Setting("agents", s.agent) != nil {
		return errors.New(`V1 reads rules only if the agent's entry is under "agent", not "agents"`)
	}
	return errNoPlace
}

// riskOf ranks what the new rule can override in a project, as the next site has it.
func (s site) riskOf(next site, n newRule) edit.Risk {
	return edit.ExposureOf(s.setup(), next.setup(), n.scope).Risk
}

// leastRisky returns the first of the sites where the new rule can override the least.
func (s site) leastRisky(sites []site, n newRule) site {
	return slices.MinFunc(sites, func(a, b site) int { return cmp.Compare(s.riskOf(a, n), s.riskOf(b, n)) })
}

// addOverProject is for a global rule whose only place on V1 is after the rules of the
// project at hand. It repeats those that are stricter. A weaker one would open every other project.
func (s site) addOverProject(n newRule) (site, error) {
	at := slot{write: s.section().AddLast}
	for _, r := range n.live(s.subject().Rules) {
		switch {
		case r.Layer == nil || s.setup().IsGlobal(r.Layer):
		case r.Effect.Weaker(n.Effect):
			n.outranked = append(n.outranked, r)
		case r.Agent == s.agent:
			at.passed = append(at.passed, r)
		}
	}
	return s.addAt(at, n)
}

func (s site) addAt(at slot, n newRule) (site, error) {
	earlier := s.reach()
	if index := slices.Index(earlier, at.next); index >= 0 {
		earlier = earlier[:index]
	}
	exceptions, err := n.exceptions(slices.Concat(earlier, at.passed), n.yieldsTo)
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
