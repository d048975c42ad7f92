package routes

import (
	"slices"

	"ocvet/internal/catalogue"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Guards returns patterns that, restricted right after a shell allow, stop
// every known command by which it leads to what the requests would do. It
// returns none if only a narrower allow helps.
func (s *Search) Guards(agent *opencode.Agent, rule *opencode.Rule, requests []policy.Request) []string {
	a := s.actorOf(agent)
	allow := a.allowOf(rule)
	if allow == nil || allow.hasGap || a.shell.isOpen() {
		return nil
	}
	var guards []*policy.Pattern
	for _, request := range requests {
		g := s.goalOf(request)
		if a.shell.letsSpellingThrough(allow, g.target) {
			return nil
		}
		for p := range a.shell.through(allow, g.target) {
			isGuarded := slices.ContainsFunc(guards, func(guard *policy.Pattern) bool { return guard.Match(p.line) })
			if isGuarded || p.kind() == Redirect {
				continue
			}
			guard := policy.Compile(p.form.Guard())
			if !guard.Match(p.line) {
				return nil
			}
			guards = append(guards, guard)
		}
	}
	var patterns []string
	for _, guard := range guards {
		patterns = append(patterns, guard.String())
	}
	return patterns
}

func (sh *shell) letsSpellingThrough(a *allow, t target) bool {
	if t.effect != catalogue.Run {
		return false
	}
	return slices.ContainsFunc(sh.finder.spellingsOf(t.operand), func(spelling catalogue.Spelling) bool {
		p, passes := sh.try(attempt{line: spelling.Line})
		return passes && p.rule == a.rule
	})
}
