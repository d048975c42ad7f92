package routes

import (
	"slices"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
)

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

// passagesTo returns, for each rule that lets a line to the target through, the plainest such line.
func (sh *shell) passagesTo(t target) []passage {
	if !sh.offered {
		return nil
	}
	return lazy.Remember(sh.passages, t, func() []passage { return sh.findPassages(t) })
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
	if t.effect != catalogue.Run || len(sh.allows) == 0 {
		return nil
	}
	return lazy.Remember(sh.spelled, t, func() plainest {
		var found plainest
		for _, spelling := range sh.finder.spellingsOf(t.operand) {
			if !found.isEnough(sh) {
				found.add(sh.try(attempt{line: spelling.Line, rare: spelling.Rare}))
			}
		}
		return found
	})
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
	return lazy.Remember(sh.openers, effect, func() []*allow {
		var openers []*allow
		for _, a := range sh.allows {
			if a.hasGap && effect == catalogue.Run || len(sh.finder.formsFor(a.head, effect)) > 0 {
				openers = append(openers, a)
			}
		}
		return openers
	})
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
