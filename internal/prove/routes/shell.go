package routes

import (
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/catalogue"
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

// passage is a line that runs with no prompt.
type passage struct {
	attempt
	// rule is the place of the rule that allows it, or NoRule if it asks nothing.
	rule int
}

// These keep the work for one target bounded. More ways to it would tell nothing new.
const (
	mostPassages = 32
	// mostGaps is how many patterns with an inner wildcard are tried, once there is a way.
	mostGaps = 4
)

func (f *Finder) shellOf(a *actor) *shell {
	return remember(f.shells, shellKey(a), func() *shell { return newShell(a) })
}

// shellKey spells out all that the fate of a shell line depends on.
func shellKey(a *actor) string {
	var key strings.Builder
	write := func(parts ...string) {
		for _, part := range parts {
			key.WriteString(part)
			key.WriteByte(0)
		}
	}
	top, _ := a.setup.Folders()
	write(a.setup.Generation.Name, top, a.setup.SearchPath.Home)
	for _, entries := range [][]entry{a.shellRules, a.inForce(a.model, opencode.OutsideAction)} {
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

// passagesTo returns, for each rule that lets a line to the target through, the plainest such line.
func (sh *shell) passagesTo(t target) []passage {
	passages, known := sh.passages[t]
	if !known && sh.offered {
		passages = sh.findPassages(t)
		sh.passages[t] = passages
	}
	return passages
}

func (sh *shell) findPassages(t target) []passage {
	found := slices.Clone(sh.spellingsThrough(t))
	gapsTried := 0
	for _, opener := range sh.openersOf(t.effect) {
		if found.isEnough(sh) {
			break
		}
		if found.hasPlain(opener.rule) || opener.hasGap && gapsTried >= mostGaps && len(found) > 0 {
			continue
		}
		found.add(sh.firstThrough(opener, t))
		if opener.hasGap {
			gapsTried++
		}
	}
	if t.effect == catalogue.Write {
		found.add(sh.bareRedirect(t))
	}
	return found
}

// anyPassage returns the first line to the target that is found.
func (sh *shell) anyPassage(t target) (passage, bool) {
	if !sh.offered {
		return passage{}, false
	}
	if t.effect == catalogue.Write && !sh.isOpen() {
		return sh.bareRedirect(t)
	}
	for _, opener := range sh.openersOf(t.effect) {
		if p, passes := sh.firstThrough(opener, t); passes {
			return p, true
		}
	}
	return passage{}, false
}

// spellingsThrough returns the other spellings of a command that are allowed.
func (sh *shell) spellingsThrough(t target) plainest {
	found, known := sh.spelled[t]
	if known || t.effect != catalogue.Run || len(sh.allows) == 0 {
		return found
	}
	for _, spelling := range sh.finder.spellingsOf(t.operand) {
		if !found.isEnough(sh) {
			found.add(sh.try(attempt{line: spelling.Line, rare: spelling.Rare}))
		}
	}
	sh.spelled[t] = found
	return found
}

// plainest holds at most one passage for each rule and kind.
type plainest []passage

func (all *plainest) add(p passage, passes bool) {
	if !passes {
		return
	}
	for i, other := range *all {
		if other.rule == p.rule && other.kind() == p.kind() {
			if other.rare && !p.rare {
				(*all)[i] = p
			}
			return
		}
	}
	*all = append(*all, p)
}

func (all *plainest) hasPlain(rule int) bool {
	for _, p := range *all {
		if p.rule == rule && !p.rare {
			return true
		}
	}
	return false
}

// isEnough reports whether to stop looking. An open shell has ways without number, and one shows it.
func (all *plainest) isEnough(sh *shell) bool {
	return len(*all) >= mostPassages || sh.isOpen() && len(*all) > 0
}

func (sh *shell) openersOf(effect catalogue.Effect) []*allow {
	openers, known := sh.openers[effect]
	if known {
		return openers
	}
	for _, a := range sh.allows {
		if a.hasGap && effect == catalogue.Run || len(sh.finder.formsFor(a.head, effect)) > 0 {
			openers = append(openers, a)
		}
	}
	sh.openers[effect] = openers
	return openers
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

// firstThrough returns the plainest line to the target that one allow lets through.
func (sh *shell) firstThrough(a *allow, t target) (passage, bool) {
	for p := range sh.through(a, t) {
		return p, true
	}
	return passage{}, false
}

// bareRedirect empties a file with a line that makes no request, which any agent with the shell tool can run.
func (sh *shell) bareRedirect(t target) (passage, bool) {
	for _, text := range []string{"> {file}", "cd . > {file}"} {
		form := &catalogue.Form{Effect: catalogue.Write, Line: text}
		line, filled := form.Fill(catalogue.Operands{File: t.operand})
		if filled && len(sh.finder.shellRequests(sh.setup, line)) == 0 {
			return sh.try(attempt{line: line, form: form, rare: true, hidesRedirect: true})
		}
	}
	return passage{}, false
}
