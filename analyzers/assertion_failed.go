package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

var assertionFailed = register(&Analyzer{
	Rule: finding.Rule{
		ID: "assertion-failed", Level: finding.Error, Security: true,
		Summary: "A request that gets an effect which an assertion forbids.",
		Doc: "An assertion in `.ocvet.jsonc` or a `--policy` file holds if every request that its patterns match has one of " +
			"its effects, for each agent. The finding gives a request that breaks it, at the rule that lets it through.\n\n" +
			"It also fails if it is undecided, or rests on something that cannot be seen. Shell rules match text and are no " +
			"sandbox: it is proven only for commands written as the pattern has them.",
	},
	Bad:  rules("allow shell git *").with(settings.FileName, examplePushAssertion),
	Good: rules("allow shell git *", "ask shell git push *").with(settings.FileName, examplePushAssertion),
	Run:  findFailedAssertions,
})

const examplePushAssertion = `{
  "assert": [{ "action": "shell", "resource": "git push *", "effect": ["ask", "deny"], "reason": "Pushes need a person" }]
}`

// breach is one way in which an assertion fails.
type breach struct {
	at           source.Span
	what, advice string
}

func findFailedAssertions(p *Pass) {
	for _, a := range p.settings.Assertions {
		scope := p.Scope(p.Generation.Action(a.Action), a.Resource)
		var order []breach
		agents := map[breach][]string{}
		judged := map[*policy.List]breach{}
		for _, id := range p.subjectsOf(a) {
			b := p.judge(a, scope, id, judged)
			if b.what == "" {
				continue
			}
			if agents[b] == nil {
				order = append(order, b)
			}
			agents[b] = append(agents[b], id)
		}
		for _, b := range order {
			p.reportBreach(a, b, agents[b])
		}
	}
}

func (p *Pass) subjectsOf(a settings.Assertion) []string {
	ids := a.Agents
	for _, agent := range p.Agents {
		if len(a.Agents) == 0 && !agent.Internal() {
			ids = append(ids, agent.ID)
		}
	}
	if len(ids) == 0 { // a file that cannot be seen may still add some
		return []string{"*"}
	}
	return ids
}

func (p *Pass) judge(a settings.Assertion, scope *policy.Scope, id string, judged map[*policy.List]breach) breach {
	const unseen = "write it out, or check with --live"
	if fatal := p.Fatal(); fatal != nil {
		return breach{fatal.Place(), "OpenCode does not start", "mend this first"}
	}
	agent := p.Agent(id)
	var b breach
	if agent != nil {
		if _, done := judged[agent.Access.Rules]; !done {
			judged[agent.Access.Rules] = p.proveAsAsked(a, scope, agent)
		}
		if b = judged[agent.Access.Rules]; b.at.File != nil {
			return b
		}
	}
	// What is unseen of one agent may bring that agent back, or into being.
	for _, gap := range p.Gaps() {
		if gap.AgentID() == "" || gap.AgentID() == id || len(a.Agents) == 0 {
			return breach{gap.Place(), "it rests on something unknown: " + Cause(gap), unseen}
		}
	}
	if len(p.unreadable) > 0 {
		return breach{p.unreadable[0].Start(), "this folder could not be searched", "make it readable"}
	}
	if id != "*" && !slices.ContainsFunc(p.setups, func(s *opencode.Setup) bool { return s.Knows(id) }) {
		return breach{what: "there is no such agent", advice: "correct its name"}
	}
	return b
}

func (p *Pass) reportBreach(a settings.Assertion, b breach, agents []string) {
	effects := make([]string, len(a.Effects))
	for i, effect := range a.Effects {
		effects[i] = string(effect)
	}
	demand := fmt.Sprintf("%s %q must be %s", a.Action, a.Resource, strings.Join(effects, " or "))
	if a.Reason != "" {
		demand += " (" + a.Reason + ")"
	}
	f := finding.Finding{
		At: cmp.Or(b.at, a.At), Advice: b.advice, Detail: demand + strings.Join(agents, " "),
		Message: fmt.Sprintf("%s, but for %s, %s", demand, words.List(agents), b.what),
	}
	if f.At != a.At {
		f.Related = finding.Link(a.At, "the assertion")
	}
	p.Report(f)
}
