package analyzers

import (
	"cmp"
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/prove"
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
			"It also fails if it is undecided, or rests on something that cannot be seen. Shell rules match text " +
			"and are no sandbox: it is proven only for commands written as the pattern has them.",
	},
	Bad:  rules("allow shell git *").with(settings.FileName, examplePushAssertion),
	Good: rules("allow shell git *", "ask shell git push *").with(settings.FileName, examplePushAssertion),
	Run:  findFailedAssertions,
})

const examplePushAssertion = `{
  "assert": [
    { "action": "shell", "resource": "git push *", "effect": ["ask", "deny"], "reason": "Pushes need a person" }
  ]
}`

func findFailedAssertions(p *Pass) {
	judge := prove.Judge{Prover: p.prover, Setups: p.setups, Unsearched: p.unreadable}
	for _, a := range p.settings.Assertions {
		demand := prove.Assertion{Agents: a.Agents, Action: a.Action, Resource: a.Resource, Effects: a.Effects}
		for _, failure := range judge.Failures(p.Setup, demand) {
			p.Report(failedAssertion(a, failure))
		}
	}
}

func failedAssertion(a settings.Assertion, failure prove.Failure) finding.Finding {
	effects := make([]string, len(a.Effects))
	for i, effect := range a.Effects {
		effects[i] = string(effect)
	}
	demand := fmt.Sprintf("%s %q must be %s", a.Action, a.Resource, strings.Join(effects, " or "))
	if a.Reason != "" {
		demand += " (" + a.Reason + ")"
	}
	what, advice := describeBreach(a, failure.Breach)
	if tail := failure.PathTail; tail != "" {
		advice += fmt.Sprintf(" for %q, and one for %q, since V1 sees only relative paths", "*/"+tail, tail)
	}
	f := finding.Finding{
		At:      cmp.Or(failure.At(), a.At),
		Message: fmt.Sprintf("%s, but for %s, %s", demand, words.List(failure.Agents), what),
		Advice:  advice,
		Detail:  fmt.Sprintf("%q %q %q %q", a.Action, a.Resource, effects, failure.Agents),
	}
	if f.At != a.At {
		f.Related = finding.Link(a.At, "the assertion")
	}
	return f
}

// describeBreach says what breaks an assertion, and what to do about it.
func describeBreach(a settings.Assertion, breach prove.Breach) (what, advice string) {
	switch breach.Kind {
	case prove.TooTangled:
		return "it is undecided", simplify
	case prove.RestsOnRule:
		return "it rests on this rule, which cannot be seen whole", "write the rule out, or check with --live"
	case prove.RestsOnGap:
		return "it rests on something unknown: " + Cause(breach.Fact), "write it out, or check with --live"
	case prove.RestsOnFolder:
		return "this folder could not be searched", "make it readable"
	case prove.DoesNotStart:
		return "OpenCode does not start", "mend this first"
	case prove.NoSuchAgent:
		return "there is no such agent", "correct its name"
	}
	what = breach.Request.String() + " " + breach.Effect.Outcome()
	if breach.Rule == nil {
		return what + " by default", fmt.Sprintf("add a rule that says %s", a.Effects[0])
	}
	return what, fmt.Sprintf("add a rule after this one that says %s", a.Effects[0])
}
