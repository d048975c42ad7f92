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

// site is a section of one file, in a draft.
type site struct {
	draft *fixes.Draft
	// path is the file's real path, which stays the same from one draft to the next.
	path string
	// agent is the name that the agent is declared under, or "" for the top level.
	agent string
	// keyed asks for V1's dialect in a file that shows neither.
	keyed bool
}

// in returns the same section in another draft.
func (s site) in(draft *fixes.Draft) site {
	s.draft = draft
	return s
}

func (s site) setup() *opencode.Setup { return s.draft.Setups[0] }

func (s site) layer() *opencode.Layer {
	layers := s.setup().Layers
	return layers[slices.IndexFunc(layers, func(l *opencode.Layer) bool { return l.Doc.File.Real == s.path })]
}

func (s site) section() edit.Section {
	return edit.Section{Layer: s.layer(), Agent: s.agent, Keyed: s.keyed}.In(s.setup())
}

// subject returns the agent that the section's rules are written for.
func (s site) subject() *opencode.Agent {
	if s.agent == "" {
		return s.setup().Ordinary()
	}
	return s.setup().Declared(s.agent)
}

// reach returns the subject's rules that a rule of the section can come after:
// its own, those of earlier files, and for an agent all the top-level ones.
func (s site) reach() []*opencode.Rule {
	layers := s.setup().Layers
	later := layers[slices.Index(layers, s.layer())+1:]
	rules := s.subject().Rules
	lastOpening := slices.IndexFunc(rules, func(r *opencode.Rule) bool { return r.Form != opencode.BuiltIn })
	var within []*opencode.Rule
	for i, r := range rules {
		closes := r.Form == opencode.BuiltIn && (lastOpening >= 0 && i > lastOpening || s.isClosing(r))
		if !closes && (r.Agent != s.agent || !slices.Contains(later, r.Layer)) {
			within = append(within, r)
		}
	}
	return within
}

func (s site) isClosing(r *opencode.Rule) bool {
	return slices.Contains(s.setup().Generation.Closing, r)
}

// with returns the site once edits are made that may change only requests of the scope.
func (s site) with(scope *policy.Scope, edits []source.Edit) (site, error) {
	draft, err := s.draft.Request(fixes.Asked{Scopes: []*policy.Scope{scope}}, edits)
	return s.in(draft), err
}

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

// append writes rules at the end of the section, one action at a time.
func (s site) append(scope *policy.Scope, specs []edit.Spec) (site, error) {
	for len(specs) > 0 {
		count := slices.IndexFunc(specs, func(spec edit.Spec) bool { return spec.Action != specs[0].Action })
		if count < 0 {
			count = len(specs)
		}
		next, err := s.with(scope, s.section().AddAfterAll(specs[:count]...))
		if err != nil {
			return s, err
		}
		s = next
		specs = specs[count:]
	}
	return s, nil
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
