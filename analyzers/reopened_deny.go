package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "reopened-deny", Level: finding.Warning, Security: true,
		Summary: "A deny that a later layer, or an agent, opens again.",
		Doc: "A project's rules come after the global ones, and an agent's come after both. So a broad allow there " +
			"undoes every deny that it covers. The finding is at the rule that opens it.\n\n" +
			"It is a note where that looks deliberate: the rule does not cover the whole deny, or it gives one " +
			"agent back a whole tool, one skill, one subagent or one entry of its allow list.",
	},
	Bad: rules("deny shell git push *").with("agents/release.md", `---
permissions:
  - { action: shell, resource: "git *", effect: allow }
---`),
	Good: rules("deny shell git push *").with("agents/release.md", `---
permissions:
  - { action: shell, resource: "git tag *", effect: allow }
---`),
	YieldsTo: []string{"duplicate-rule", "shadowed-rule", "unknown-action"},
	Run:      findReopenedDenies,
})

// reopening is a deny, and a request of it that a later rule lets through.
type reopening struct {
	deny    *opencode.Rule
	witness policy.Request
}

const (
	// Past so many denies, repeating them is not the evident fix.
	mostRepeats = 50
	mostRelated = 3
)

func findReopenedDenies(p *Pass) {
	search := openerSearch{Pass: p, isDead: map[*opencode.Rule]bool{}}
	search.asked = policy.Outside(p.Generation.NeverAsked()...)
	for _, dead := range p.deadRules() {
		search.isDead[dead.rule] = dead.winner != nil
	}
	search.among(p.Top, 0)
	for _, agent := range p.Agents {
		if len(agent.Own) > 0 {
			search.among(slices.Concat(p.Top, agent.Own), len(p.Top))
		}
	}
	for _, r := range p.Overwritten {
		winner := weakerReplacement(p, r)
		if winner != nil && r.Effect == policy.Deny && winner.Layer.Folder != r.Layer.Folder {
			reportOpener(p, winner, []reopening{{deny: r, witness: r.Sample()}})
		}
	}
}

// openerSearch looks for the rules that open earlier denies.
type openerSearch struct {
	*Pass
	isDead map[*opencode.Rule]bool
	// asked leaves out the requests that the host never makes.
	asked policy.Region
}

// among compares each rule from an index on with those of the folders and owners before its own.
func (s openerSearch) among(rules []*opencode.Rule, from int) {
	all := prove.SeenRules(rules)
	before := policy.NewList(nil)
	for i := max(from, 1); i < len(rules); i++ {
		opener, previous := rules[i], rules[i-1]
		if previous.Agent != opener.Agent || previous.Layer.Folder != opener.Layer.Folder {
			before = opencode.ListOf(rules[:i])
		}
		if !opener.Plain() || opener.Effect == policy.Deny || s.isDead[opener] {
			continue
		}
		opened := s.openedBy(opener, all.DecidedBy(i), rules[:len(before.Rules)], before)
		careless := slices.DeleteFunc(slices.Clone(opened), func(o reopening) bool {
			return isDeliberate(s.Pass, opener, o.deny)
		})
		switch {
		case len(careless) > 0:
			reportOpener(s.Pass, opener, careless)
		case len(opened) > 0:
			reportOpener(s.Pass, opener, opened[:1]) // one is enough for a note
		}
	}
}

// openedBy returns the earlier denies that decided some of what the opener now does.
func (s openerSearch) openedBy(
	opener *opencode.Rule, decided policy.Region, earlier []*opencode.Rule, before *policy.List,
) []reopening {
	if !s.prover.Spend(len(earlier)) {
		return nil
	}
	var opened []reopening
	for i, deny := range earlier {
		if deny.Effect != policy.Deny || !deny.MayOverlap(opener.Scope) || !deny.Plain() || s.isDead[deny] {
			continue
		}
		if deny.Agent == opener.Agent && !s.precedes(deny.Layer, opener.Layer) {
			continue
		}
		witness, answer := s.prover.Find(before.DecidedBy(i).And(decided).And(s.asked))
		if answer == policy.Yes && s.prover.Decide(s.ordinary.Access, witness).Gate == policy.NoGate {
			opened = append(opened, reopening{deny: deny, witness: witness})
		}
	}
	return opened
}

func reportOpener(p *Pass, opener *opencode.Rule, opened []reopening) {
	first := opened[0]
	what := first.deny.String()
	if len(opened) > 1 {
		what += fmt.Sprintf(" and %d more", len(opened)-1)
	}
	result := outcome(first.witness, opener.Effect, opener.Agent)
	f := finding.Finding{
		Message: fmt.Sprintf("%s comes later and reopens %s, so %s", opener, what, result),
		Advice:  "narrow it, or repeat the deny after it",
	}
	if first.deny.Key() == opener.Key() {
		f.Advice = "remove it, unless that is meant"
	}
	for i, o := range opened {
		f.Evidence = append(f.Evidence, o.deny.At())
		if i < mostRelated {
			f.Related = append(f.Related, finding.Related{At: o.deny.At(), Message: "denied here"})
		}
	}
	if isDeliberate(p, opener, first.deny) {
		f.Level = finding.Note
	} else {
		f.Fix = repeatDenies(opener, opened)
	}
	p.ReportRule(opener, f)
}

func repeatDenies(opener *opencode.Rule, opened []reopening) *finding.Fix {
	var repeats []edit.Spec
	for _, o := range opened {
		if o.deny.ResourceNode != nil && o.deny.Key() != opener.Key() {
			repeat := edit.Spec{Action: o.deny.Action, Resource: o.deny.ResourceNode.Text, Effect: policy.Deny}
			repeats = append(repeats, repeat)
		}
	}
	if repeats == nil || len(repeats) > mostRepeats {
		return nil
	}
	return &finding.Fix{
		Title:  "repeat the deny after it",
		Edits:  edit.After(opener, repeats...),
		Unsure: opener.Form != opencode.Listed,
	}
}

// isDeliberate reports whether the opener looks like a chosen exception to the deny.
func isDeliberate(p *Pass, opener, deny *opencode.Rule) bool {
	if p.prover.Covers(opener.Scope, deny.Scope) != policy.Yes || isDeniedAgain(p, opener, deny) {
		return true
	}
	if opener.Agent == deny.Agent || p.prover.Covers(deny.Scope, opener.Scope) != policy.Yes {
		return false
	}
	// One agent gets back exactly what was denied.
	isWholeTool := opener.Resource == "*"
	isOneName := opener.Action == opencode.SkillAction || opener.Action == p.Generation.Subagent
	return isWholeTool || isOneName || isInAllowList(p, opener)
}

// isDeniedAgain reports whether the opener's owner says the deny again in other words.
func isDeniedAgain(p *Pass, opener, deny *opencode.Rule) bool {
	agent := p.agentOf(opener.Agent)
	if agent == nil {
		return false
	}
	effect, decider := p.decide(agent, deny.Sample())
	return effect == policy.Deny && decider != nil && decider != deny && decider.Agent == opener.Agent
}

// isInAllowList reports whether the rule's agent restricts the whole tool, and so has chosen what it allows.
func isInAllowList(p *Pass, r *opencode.Rule) bool {
	agent := p.agentOf(r.Agent)
	return agent != nil && slices.ContainsFunc(agent.Own, func(own *opencode.Rule) bool {
		return own.Effect.Restricts() && own.Resource == "*" && own.MayOverlap(r.Scope)
	})
}
