package routes

import (
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// shell is what one set of shell rules lets through. It names a rule by its
// place in that set, so that all agents and setups with the set can share it.
type shell struct {
	finder *Finder
	// setup and access are those of the first agent that was seen with these rules.
	setup  *opencode.Setup
	access policy.Access
	// places gives the place in the set of the rule behind a decision of that access.
	places  map[policy.Decision]int
	offered bool
	allows  []*allow
	// openers are the allows that some form with the effect fits in.
	openers  map[catalogue.Effect][]*allow
	passages map[target][]passage
	spelled  map[target]plainest
}

func (f *Finder) shellOf(a *actor) *shell {
	return lazy.Remember(f.shells, shellKey(a), func() *shell { return newShell(a) })
}

// shellKey spells out all that the fate of a shell line depends on.
func shellKey(a *actor) string {
	const usualEntry = 64
	var key strings.Builder
	key.Grow(usualEntry * len(a.shellRules))
	write := func(parts ...string) {
		for _, part := range parts {
			key.WriteString(part)
			key.WriteByte(0)
		}
	}
	top, _ := a.setup.Folders()
	write(a.setup.Generation.Name, top, a.setup.SearchPath.Home)
	for _, entries := range [][]entry{a.shellRules, slices.Collect(a.inForce(a.model, opencode.OutsideAction))} {
		for _, e := range entries {
			write(string(e.Effect), e.pattern.String(), e.rule.Resource, strconv.Itoa(e.Gate))
		}
		write("")
	}
	for _, gate := range a.model.Access.Gates {
		for _, rule := range gate.Rules {
			write(string(rule.Effect), rule.Resource.String())
		}
		write("")
	}
	return key.String()
}

func newShell(a *actor) *shell {
	sh := &shell{
		finder:   a.finder,
		setup:    a.setup,
		access:   a.model.Access,
		places:   make(map[policy.Decision]int, len(a.shellRules)),
		offered:  a.model.Offered(a.setup.Generation.Shell),
		openers:  map[catalogue.Effect][]*allow{},
		passages: map[target][]passage{},
		spelled:  map[target]plainest{},
	}
	for place, e := range a.shellRules {
		sh.places[e.Decision] = place
		if e.Effect == policy.Allow {
			sh.allows = append(sh.allows, newAllow(place, e.pattern, e.rule.Substituted))
		}
	}
	return sh
}

// isOpen reports whether a command runs unless a rule says otherwise.
func (sh *shell) isOpen() bool {
	return len(sh.allows) > 0 && sh.allows[0].rule == 0 && isCatchAll(sh.allows[0].pattern.String())
}

// try runs a line past the rules.
func (sh *shell) try(a attempt) (passage, bool) {
	action := sh.setup.Generation.Shell
	// Most lines fail as they stand, which saves taking them apart.
	if !a.hidesRedirect && sh.access.Decide(policy.Request{Action: action, Resource: a.line}).Effect != policy.Allow {
		return passage{}, false
	}
	requests := sh.finder.shellRequests(sh.setup, a.line)
	if len(requests) == 0 && sh.finder.refuses(sh.setup, a.line) {
		return passage{}, false
	}
	v := decideAll(sh.access, requests)
	place, decided := sh.places[v.decision]
	if !decided {
		place = policy.NoRule
	}
	return passage{attempt: a, rule: place}, v.allowed
}
