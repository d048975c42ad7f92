package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/host"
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
		action := p.Generation.Action(a.Action)
		scope := policy.NewScope(action, p.Generation.Expand(action, a.Resource, p.Site.Home))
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
		return breach{fatal.At, "OpenCode does not start", "mend this first"}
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
	if at := slices.IndexFunc(p.Drops, func(d host.Drop) bool { return d.Gap && (d.Agent == "" || d.Agent == id || len(a.Agents) == 0) }); at >= 0 {
		return breach{p.Drops[at].At, "it rests on something unknown: " + p.Drops[at].Cause, unseen}
	}
	if len(p.unreadable) > 0 {
		return breach{p.unreadable[0].Start(), "this folder could not be searched", "make it readable"}
	}
	if id != "*" && !slices.ContainsFunc(p.setups, func(s *host.Setup) bool { return s.Agent(id) != nil || s.DisabledAt[id].File != nil }) {
		return breach{what: "there is no such agent", advice: "correct its name"}
	}
	return b
}

// proveAsAsked follows V1, which never asks to read or edit a full path. There
// the assertion holds by the folder's own request, or by the relative path's.
func (p *Pass) proveAsAsked(a settings.Assertion, scope *policy.Scope, agent *host.Agent) breach {
	action, relative := p.Generation.Action(a.Action), relativeForm(a.Resource)
	if !p.Generation.RelativePaths || action != "read" && action != "edit" || relative == a.Resource {
		return p.prove(a, scope, agent)
	}
	const outside = "external_directory"
	folder := a.Resource[:strings.LastIndex(a.Resource[:strings.IndexAny(a.Resource+"*", "*?")], "/")] + "/*"
	if slices.Contains(a.Effects, policy.Deny) && p.prove(a, policy.NewScope(outside, p.Generation.Expand(outside, folder, p.Site.Home)), agent).what == "" {
		return breach{}
	}
	b := p.prove(a, policy.NewScope(action, relative), agent)
	if b.what != "" {
		b.advice += fmt.Sprintf(" for %q, since V1 sees only relative paths", relative)
	}
	return b
}

// prove looks for a request that breaks the assertion: first by the rules that
// can be seen, then by each unknown rule at its worst.
func (p *Pass) prove(a settings.Assertion, scope *policy.Scope, agent *host.Agent) breach {
	tooHard := breach{what: "it is undecided", advice: simplify}
	access, unknown := agent.Access, host.UnknownIn(agent.Rules)
	if unknown != nil {
		access.Rules = host.Supposing(agent.Rules, policy.NoRule, policy.Unknown)
	}
	violation, answer := p.prover.Violates(access, scope, a.Effects)
	for _, i := range unknown {
		r := agent.Rules[i]
		for _, effect := range r.Effects() {
			if answer != policy.No || slices.Contains(a.Effects, effect) || !r.Reach().MayOverlap(scope) {
				continue
			}
			if access.Rules = host.Supposing(agent.Rules, i, effect); !p.prover.Spend(20 * len(agent.Rules)) {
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
	b := breach{decider.At(), host.Showable(violation.Request, decider).String() + " " + violation.Effect.Outcome(), fmt.Sprintf("add a rule after this one that says %s", a.Effects[0])}
	if b.at.File == nil {
		b.what, b.advice = b.what+" by default", fmt.Sprintf("add a rule that says %s", a.Effects[0])
	}
	return b
}

func restsOn(r *host.Rule) breach {
	return breach{r.At(), "it rests on this rule, which cannot be seen whole", "write the rule out, or check with --live"}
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
