package analyzers

import (
	"fmt"
	"slices"
	"sync"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "reopened-deny", Level: finding.Warning, Security: true,
		Summary: "A deny that a later layer, or an agent, opens again.",
		Doc: "A project's rules come after the global ones, and an agent's come after both. So a broad allow there undoes " +
			"every deny that it covers. The finding is at the rule that opens it.\n\n" +
			"It is a note where that looks deliberate: the rule does not cover the whole deny, or it gives one agent back a " +
			"whole tool, one skill, one subagent or one entry of its allow list.",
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

// Past so many denies, repeating them is not the evident fix.
const mostRepeats = 50

func findReopenedDenies(p *Pass) {
	top, dead := opencode.ListOf(p.Top), map[*opencode.Rule]bool{}
	for _, d := range p.deadRules() {
		dead[d.rule] = d.winner != nil
	}
	p.findOpeners(p.Top, 0, top, dead)
	for _, agent := range p.Agents {
		if len(agent.Own) > 0 {
			p.findOpeners(slices.Concat(p.Top, agent.Own), len(p.Top), top, dead)
		}
	}
	for _, r := range p.Overwritten {
		if winner, request := p.replacement(r); winner != nil && r.Effect == policy.Deny && winner.Layer.Folder != r.Layer.Folder {
			p.reportOpener(winner, []reopening{{r, request}})
		}
	}
}

// findOpeners compares each group of rules from an index on with all before it.
func (p *Pass) findOpeners(rules []*opencode.Rule, from int, top *policy.List, dead map[*opencode.Rule]bool) {
	all := sync.OnceValue(func() *policy.List { return opencode.Supposing(rules, policy.NoRule, policy.Unknown) })
	var before *policy.List
	start := 0
	for i := max(from, 1); i < len(rules); i++ {
		opener := rules[i]
		if previous := rules[i-1]; previous.Agent != opener.Agent || previous.Layer.Folder != opener.Layer.Folder {
			if start, before = i, nil; i == len(p.Top) {
				before = top
			}
		}
		if !opener.Plain() || opener.Effect == policy.Deny || dead[opener] || !p.prover.Spend(start) {
			continue
		}
		opened := func(deliberate bool) (found []reopening) {
			for d, deny := range rules[:start] {
				if deny.Effect != policy.Deny || !deny.MayOverlap(opener.Scope) || !deny.Plain() || dead[deny] ||
					deny.Agent == opener.Agent && !p.precedes(deny.Layer, opener.Layer) || p.isDeliberate(opener, deny) != deliberate {
					continue
				}
				if before == nil {
					before = opencode.ListOf(rules[:start])
				}
				if witness, answer := p.prover.Find(before.DecidedBy(d).And(all().DecidedBy(i)).And(p.asked)); answer == policy.Yes && !p.gated(witness) {
					if found = append(found, reopening{deny, witness}); deliberate {
						break // one is enough for a note
					}
				}
			}
			return found
		}
		if careless := opened(false); careless != nil {
			p.reportOpener(opener, careless)
		} else if deliberate := opened(true); deliberate != nil {
			p.reportOpener(opener, deliberate)
		}
	}
}

func (p *Pass) gated(request policy.Request) bool {
	return p.prover.Decide(p.ordinary.Access, request).Gate != policy.NoGate
}

func (p *Pass) reportOpener(opener *opencode.Rule, opened []reopening) {
	f := finding.Finding{Advice: "narrow it, or repeat the deny after it"}
	if p.isDeliberate(opener, opened[0].deny) {
		f.Level = finding.Note
	}
	var repeats []edit.Spec
	for _, o := range opened {
		if f.Evidence = append(f.Evidence, o.deny.At()); len(f.Related) < 3 {
			f.Related = append(f.Related, finding.Related{At: o.deny.At(), Message: "denied here"})
		}
		if o.deny.ResourceNode != nil && o.deny.Key() != opener.Key() {
			repeats = append(repeats, edit.Spec{Action: o.deny.Action, Resource: o.deny.ResourceNode.Text, Effect: policy.Deny})
		}
	}
	what := opened[0].deny.String()
	if len(opened) > 1 {
		what += fmt.Sprintf(" and %d more", len(opened)-1)
	}
	f.Message = fmt.Sprintf("%s comes later and reopens %s, so %s", opener, what, outcome(opened[0].witness, opener.Effect, opener.Agent))
	if opened[0].deny.Key() == opener.Key() {
		f.Advice = "remove it, unless that is meant"
	}
	if f.Level != finding.Note && repeats != nil && len(repeats) <= mostRepeats {
		f.Fix = &finding.Fix{Title: "repeat the deny after it", Edits: edit.FollowedBy(opener, repeats...), Unsure: opener.Form != opencode.Listed}
	}
	p.ReportRule(opener, f)
}

func (p *Pass) isDeliberate(opener, deny *opencode.Rule) bool {
	if p.prover.Covers(opener.Scope, deny.Scope) != policy.Yes {
		return true
	}
	agent := p.agentOf(opener.Agent)
	if agent != nil { // which may have said the deny again in its own words
		if effect, decider := p.decide(agent, deny.Sample()); effect == policy.Deny && decider != nil && decider != deny && decider.Agent == opener.Agent {
			return true
		}
	}
	if opener.Agent == deny.Agent || p.prover.Covers(deny.Scope, opener.Scope) != policy.Yes {
		return false
	}
	// An agent that denies all, and then allows a few, has chosen those few.
	listsAllowed := agent != nil && slices.ContainsFunc(agent.Own, func(own *opencode.Rule) bool {
		return own.Effect.Restricts() && own.Resource == "*" && own.MayOverlap(opener.Scope)
	})
	return listsAllowed || opener.Resource == "*" || opener.Action == opencode.SkillAction || opener.Action == p.Generation.Subagent
}
