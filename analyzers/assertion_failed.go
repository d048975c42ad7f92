package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/prove/routes"
	"ocvet/internal/settings"
	"ocvet/internal/words"
)

var assertionFailed = register(&Analyzer{
	Rule: finding.Rule{
		ID:       "assertion-failed",
		Level:    finding.Error,
		Security: true,
		Summary:  "A request that gets an effect which an assertion forbids.",
		Doc: "An assertion in `.ocvet.jsonc` or a `--policy` file holds if every request that its patterns match " +
			"has one of its effects, for each agent. The finding gives a request that breaks it, at the rule that " +
			"lets it through.\n\n" +
			"One that demands ask or deny also fails on a known [route](../routes.md) around the rules, unless " +
			"`accept` names that kind. And it fails if it is undecided, or rests on something that cannot be seen.",
	},
	Bad:  rules("allow shell git *").with(settings.FileName, examplePushAssertion),
	Good: rules("ask shell *", "allow shell git status *").with(settings.FileName, examplePushAssertion),
	Run:  findFailedAssertions,
})

const examplePushAssertion = `{
  "accept": ["own-config"],
  "assert": [
    { "action": "shell", "resource": "git push *", "effect": ["ask", "deny"], "reason": "Pushes need a person" }
  ]
}`

func findFailedAssertions(p *Pass) {
	judge := prove.Judge{Prover: p.prover, Routes: p.routes, Setups: p.setups, Unsearched: p.unreadable}
	var held []prove.Assertion
	for _, a := range p.settings.Assertions {
		demand := prove.Assertion{
			Agents:   a.Agents,
			Action:   a.Action,
			Resource: a.Resource,
			Effects:  a.Effects,
			Accept:   a.Accept,
		}
		failures := judge.Failures(p.Setup, demand)
		for _, failure := range failures {
			p.Report(p.failedAssertion(a, failure))
		}
		if len(failures) == 0 {
			held = append(held, demand)
		}
	}
	p.noteUnjudged(judge.Unjudged(p.Setup, held))
}

// noteUnjudged says what the assertions that hold could not look into.
func (p *Pass) noteUnjudged(unjudged prove.Unjudged) {
	if len(unjudged.Rules) == 0 && len(unjudged.Servers) == 0 {
		return
	}
	var what []string
	at := p.settings.Assertions[0].At
	if len(unjudged.Rules) > 0 {
		at = cmp.Or(unjudged.Rules[0].At(), at)
		var patterns []string
		for _, rule := range unjudged.Rules {
			patterns = append(patterns, rule.Resource)
		}
		what = append(what, "the allowed commands "+words.Quoted(patterns))
	}
	if len(unjudged.Servers) > 0 {
		what = append(what, "the tools of the MCP servers "+words.Quoted(unjudged.Servers))
	}
	p.as(ByID("not-checked")).Report(finding.Finding{
		At:      at,
		Level:   finding.Note,
		Message: "assertions hold for every known route, but these were not judged: " + strings.Join(what, "; "),
		Advice:  "make sure that they cannot do what the assertions forbid, or let them ask",
		Detail:  "unjudged",
	})
}

func (p *Pass) failedAssertion(a settings.Assertion, failure prove.Failure) finding.Finding {
	effects := make([]string, len(a.Effects))
	for i, effect := range a.Effects {
		effects[i] = string(effect)
	}
	demand := fmt.Sprintf("%s %q must be %s", a.Action, a.Resource, strings.Join(effects, " or "))
	if a.Reason != "" {
		demand += " (" + a.Reason + ")"
	}
	what, advice := p.describeBreach(a, failure.Breach)
	if tail := failure.PathTail; tail != "" {
		advice += fmt.Sprintf(" for %q, and one for %q, since V1 sees only relative paths", "*/"+tail, tail)
	}
	if len(failure.Agents) > 0 {
		what = fmt.Sprintf("for %s, %s", words.List(failure.Agents), what)
	}
	f := finding.Finding{
		At:      cmp.Or(failure.At(), a.At),
		Message: demand + ", but " + what,
		Advice:  advice,
		Detail:  fmt.Sprintf("%q %q %q %q", a.Action, a.Resource, effects, failure.Agents),
	}
	if f.At != a.At {
		f.Related = finding.Link(a.At, "the assertion")
	}
	return f
}

// describeBreach says what breaks an assertion, and what to do about it.
func (p *Pass) describeBreach(a settings.Assertion, breach prove.Breach) (what, advice string) {
	switch breach.Kind {
	case prove.HasRoute:
		return p.describeDetour(breach.Detour)
	case prove.TooTangled:
		return "it is undecided", simplify
	case prove.RestsOnRule:
		return "it rests on this rule, which cannot be seen whole", "write the rule out, or check with --live"
	case prove.RestsOnGap:
		return describeGap(breach.Fact)
	case prove.RestsOnFolder:
		return "this folder could not be searched", "make it readable"
	case prove.DoesNotStart:
		return "OpenCode does not start", "mend this first"
	case prove.NoSuchAgent:
		return "there is no such agent", "correct its name"
	}
	what = breach.Request.String() + " " + breach.Effect.Outcome()
	if breach.Rule == nil {
		what += " by default"
	}
	switch {
	case slices.Contains(opencode.UseActions, breach.Request.Action):
		return what, p.adviseOnUse(a, breach)
	case breach.Rule == nil:
		return what, fmt.Sprintf("add a rule that says %s", a.Effects[0])
	case breach.Rule.Form == opencode.Saved:
		return what + " by a saved approval", "remove it with: " + RemoveApproval(breach.Rule)
	default:
		return what, fmt.Sprintf("add a rule after this one that says %s", a.Effects[0])
	}
}

func describeGap(fact opencode.Fact) (what, advice string) {
	unknown := "it rests on something unknown: " + Cause(fact)
	switch fact.(type) {
	case *opencode.AutoAccept:
		return "it rests on prompts: " + Cause(fact), "remove that setting"
	case *opencode.UnseenApprovals:
		return unknown, "try again when the database can be read"
	default:
		return unknown, "write it out, or check with --live"
	}
}

// adviseOnUse says how to block a server, a provider or a plugin, or to let it start.
func (p *Pass) adviseOnUse(a settings.Assertion, breach prove.Breach) string {
	action := breach.Request.Action
	switch {
	case !slices.Contains(a.Effects, policy.Allow) && !slices.Contains(a.Effects, policy.Deny):
		return "demand deny: OpenCode never asks about this"
	case breach.Rule != nil:
		return "remove or narrow this entry"
	case p.Generation == opencode.V2:
		entry := fmt.Sprintf(`{ "action": %q, "resource": %q, "effect": "deny" }`, action, a.Resource)
		return "add " + entry + ` under "policies"; under "permissions" it does nothing`
	case action == opencode.UseProvider:
		return `list the providers that may be used under "enabled_providers"`
	default:
		return `V1 has no policy that blocks it; list what may run under "approve" instead`
	}
}

func (p *Pass) describeDetour(detour *prove.Detour) (what, advice string) {
	var kinds []string
	for _, kind := range routes.Kinds {
		if slices.ContainsFunc(detour.Routes, func(route routes.Route) bool { return route.Kind == kind }) {
			kinds = append(kinds, string(kind))
		}
	}
	plainest := detour.Routes[0]
	advice = p.adviseOn(detour.Agent, plainest)
	advice += fmt.Sprintf(`; its routes are by %s, which "accept" can let pass`, words.Quoted(kinds))
	return fmt.Sprintf("there is a way around it: %s needs no prompt", plainest), advice
}
