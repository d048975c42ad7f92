package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "wildcard-blocker", Level: finding.Note,
		Summary: "A wildcard that blocks skills, where enable cannot help.",
		Doc: "`enable` removes only a rule that names one skill. To free a skill from a wildcard, allow it by name after the " +
			"wildcard.\n\n" +
			"It is a warning if the wildcard comes after such a rule and defeats it.",
	},
	Bad:      rules("allow skill pdf", "deny skill *").withSkill("pdf"),
	Good:     rules("deny skill *", "allow skill pdf").withSkill("pdf"),
	YieldsTo: []string{"duplicate-rule"},
	Run:      findWildcardBlockers,
})

func findWildcardBlockers(p *Pass) {
	defeated := map[*opencode.Rule][]*opencode.Rule{}
	for _, dead := range p.deadRules() {
		if dead.winner != nil && dead.rule.NamesSkill() && dead.rule.Effect != policy.Deny && edit.BlocksSkills(dead.winner) {
			defeated[dead.winner] = append(defeated[dead.winner], dead.rule)
		}
	}
	for _, r := range p.written {
		if !edit.BlocksSkills(r) {
			continue
		}
		if exact := defeated[r]; exact != nil {
			p.reportDefeat(r, exact)
		} else if blocked := p.blockedBy(r); blocked != nil {
			p.ReportRule(r, finding.Finding{
				Message: fmt.Sprintf("%s blocks %s, and enable cannot lift a wildcard", r, words.Quoted(blocked)),
				Advice:  "to use one, allow it by name after this rule",
			})
		}
	}
}

func (p *Pass) reportDefeat(wildcard *opencode.Rule, exact []*opencode.Rule) {
	f := finding.Finding{Level: finding.Warning, Subjects: []source.Span{wildcard.At()}, Advice: "move the wildcard above the rules that name a skill"}
	var ids []string
	for _, r := range exact {
		ids, f.Subjects = append(ids, r.Resource), append(f.Subjects, r.At())
		f.Related = append(f.Related, finding.Related{At: r.At(), Message: "this rule never applies"})
	}
	f.Message = fmt.Sprintf("%s comes later and defeats what is written for %s, so %s", wildcard, words.Quoted(ids), outcome(exact[0].Sample(), policy.Deny, wildcard.Agent))
	p.ReportRule(wildcard, f)
}

// blockedBy returns the installed skills that the rule blocks.
func (p *Pass) blockedBy(r *opencode.Rule) []string {
	agent := p.agentOf(r.Agent)
	if agent == nil {
		return nil
	}
	var ids []string
	for _, skill := range p.Skills.StartingWith(r.Scope.Resource.Prefix()) {
		if request := opencode.SkillRequest(skill.ID); skill.File != nil && p.prover.Contains(r.Scope, request) {
			// It would still block a skill once enable had removed that skill's own rule.
			if effect, decider := p.decide(agent, request); decider == r || effect == policy.Deny && decider != nil && edit.Blocks(decider) && decider.NamesSkill() {
				ids = append(ids, skill.ID)
			}
		}
	}
	return ids
}
