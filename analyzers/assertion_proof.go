package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/settings"
)

// proveAsAsked follows V1, which never asks to read or edit a full path. There
// the assertion holds by the folder's own request, or by the relative path's.
func (p *Pass) proveAsAsked(a settings.Assertion, scope *policy.Scope, agent *opencode.Agent) breach {
	action := p.Generation.Action(a.Action)
	rest, full := belowRoot(a.Resource, p.SearchPath.Home)
	if !p.Generation.RelativePaths || !opencode.IsFileAction(action) || !full {
		return p.prove(a, scope, agent)
	}
	folder := a.Resource[:strings.LastIndex(a.Resource[:strings.IndexAny(a.Resource+"*", "*?")], "/")] + "/*"
	if slices.Contains(a.Effects, policy.Deny) && p.prove(a, p.Scope("external_directory", folder), agent).what == "" {
		return breach{}
	}
	// The git root may be beside the folder, farther off or just above it. Outside git it is /.
	forms := []string{"../", "../*/", ""}
	if rest != a.Resource[1:] {
		forms = append(forms, "home/*/", "Users/*/")
	}
	for _, form := range forms {
		if b := p.prove(a, policy.NewScope(action, form+rest), agent); b.what != "" {
			b.advice += fmt.Sprintf(" for %q, and one for %q, since V1 sees only relative paths", "*/"+rest, rest)
			return b
		}
	}
	return breach{}
}

// prove looks for a request that breaks the assertion: first by the rules that
// can be seen, then by each unknown rule at its worst.
func (p *Pass) prove(a settings.Assertion, scope *policy.Scope, agent *opencode.Agent) breach {
	tooHard := breach{what: "it is undecided", advice: simplify}
	access, unknown := agent.Access, opencode.UnknownIn(agent.Rules)
	if unknown != nil {
		access.Rules = opencode.Supposing(agent.Rules, policy.NoRule, policy.Unknown)
	}
	violation, answer := p.prover.Violates(access, scope, a.Effects)
	for _, i := range unknown {
		r := agent.Rules[i]
		for _, effect := range r.Effects() {
			if answer != policy.No || slices.Contains(a.Effects, effect) || !r.Reach().MayOverlap(scope) {
				continue
			}
			if access.Rules = opencode.Supposing(agent.Rules, i, effect); !p.prover.Spend(20 * len(agent.Rules)) {
				return tooHard
			}
			if _, maybe := p.prover.Violates(access, scope, a.Effects); maybe != policy.No {
				return restsOn(r)
			}
		}
		if answer == policy.Yes && i > violation.Index && r.Reach().Contains(violation.Request) {
			return restsOn(r)
		}
	}
	if answer == policy.Undecided {
		return tooHard
	}
	if answer == policy.No {
		return breach{}
	}
	decider := p.Decider(agent, violation.Decision)
	b := breach{decider.At(), opencode.Showable(violation.Request, decider).String() + " " + violation.Effect.Outcome(), fmt.Sprintf("add a rule after this one that says %s", a.Effects[0])}
	if b.at.File == nil {
		b.what, b.advice = b.what+" by default", fmt.Sprintf("add a rule that says %s", a.Effects[0])
	}
	return b
}

func restsOn(r *opencode.Rule) breach {
	return breach{r.At(), "it rests on this rule, which cannot be seen whole", "write the rule out, or check with --live"}
}
