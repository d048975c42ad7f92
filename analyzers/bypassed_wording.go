package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/prove/routes"
	"ocvet/internal/words"
)

// mostLeakPlaces is how many restrictions a finding points at.
const mostLeakPlaces = 20

// mostTelling returns the leak that best shows what is lost.
func (p *Pass) mostTelling(leaks []leak) leak {
	rank := func(l leak) int {
		switch {
		case !l.route.Plain:
			return 3
		case !p.isTrusted(l.Bypass):
			return 2
		case l.route.Kind != routes.Shell:
			return 1
		default:
			return 0
		}
	}
	return slices.MinFunc(leaks, func(a, b leak) int { return rank(a) - rank(b) })
}

func leakMessage(at *opencode.Rule, first leak, leaks []leak) string {
	var agents []string
	for _, l := range leaks {
		isAlike := l.Rule == first.Rule && slices.EqualFunc(l.route.Steps, first.route.Steps, isSameUse)
		if isAlike && !slices.Contains(agents, l.Agent.ID) {
			agents = append(agents, l.Agent.ID)
		}
	}
	restrictions := first.Rule.String()
	if slices.ContainsFunc(leaks, func(l leak) bool { return l.Rule != first.Rule }) {
		restrictions += " and other restrictions"
	}
	how := fmt.Sprintf("%s can use %s with no prompt", words.List(agents), first.route)
	if at == first.Rule {
		return fmt.Sprintf("there is a way around %s: %s", restrictions, how)
	}
	return fmt.Sprintf("%s opens a way around %s: %s", at, restrictions, how)
}

// isSameUse reports whether two steps differ in no more than their agent.
func isSameUse(a, b routes.Step) bool { return a.Action == b.Action && a.Resource == b.Resource }

// leakPlaces points at the restrictions, the one that the message names first.
func leakPlaces(at *opencode.Rule, first leak, leaks []leak) []finding.Related {
	var places []finding.Related
	seen := map[*opencode.Rule]bool{at: true}
	if opener := first.route.Rule; opener != nil && opener.Plain() && !seen[opener] {
		places = finding.Link(opener.At(), "this rule lets it through")
	}
	for _, l := range append([]leak{first}, leaks...) {
		if !seen[l.Rule] && len(places) < mostLeakPlaces {
			seen[l.Rule] = true
			places = append(places, finding.Related{At: l.Rule.At(), Message: "bypassed by " + l.route.String()})
		}
	}
	return places
}

// otherKinds names the kinds of route that are left once the first is closed.
func otherKinds(first leak, leaks []leak) string {
	var kinds []string
	for _, kind := range routes.Kinds {
		if kind != first.route.Kind && slices.ContainsFunc(leaks, func(l leak) bool { return l.route.Kind == kind }) {
			kinds = append(kinds, string(kind))
		}
	}
	if kinds == nil {
		return ""
	}
	return fmt.Sprintf("; ocvet audit also shows routes by %s", words.List(kinds))
}
