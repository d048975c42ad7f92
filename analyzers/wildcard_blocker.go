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
		Doc: "`enable` removes only a rule that names one skill. To free a skill from a wildcard, allow it by name " +
			"after the wildcard.\n\n" +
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
		freesSkill := dead.rule.NamesSkill() && dead.rule.Effect != policy.Deny
		// A wildcard for every action is one finding of shadowed-rule, with all else that it covers.
		if freesSkill && dead.isShadowed() && dead.winner.Scope.Action.IsLiteral() && edit.BlocksSkills(dead.winner) {
			defeated[dead.winner] = append(defeated[dead.winner], dead.rule)
		}
	}
	isMisplaced := p.misplacedRules()
	for _, r := range p.freshRules {
		switch {
		case defeated[r] != nil:
			reportDefeatedSkills(p, r, defeated[r])
		case edit.BlocksSkills(r) && !isMisplaced[r]:
			reportBlockedSkills(p, r)
		}
	}
}

func reportDefeatedSkills(p *Pass, wildcard *opencode.Rule, defeated []*opencode.Rule) {
	f := finding.Finding{
		Level:    finding.Warning,
		Advice:   "move the wildcard above the rules that name a skill",
		Subjects: []source.Span{wildcard.At()},
	}
	var ids []string
	for _, r := range defeated {
		ids = append(ids, r.Resource)
		f.Subjects = append(f.Subjects, r.At())
		f.Related = append(f.Related, finding.Related{At: r.At(), Message: "this rule never applies"})
	}
	f.Message = fmt.Sprintf("%s comes later and defeats what is written for %s, so %s",
		wildcard, words.Quoted(ids), outcome(defeated[0].Sample(), policy.Deny, wildcard.Agent))
	p.ReportRule(wildcard, f)
}

func reportBlockedSkills(p *Pass, wildcard *opencode.Rule) {
	var ids []string
	for _, skill := range p.Skills.StartingWith(wildcard.Scope.Resource.Prefix()) {
		if skill.File != nil && blocksSkill(p, wildcard, skill.ID) {
			ids = append(ids, skill.ID)
		}
	}
	if ids != nil {
		p.ReportRule(wildcard, finding.Finding{
			Message: fmt.Sprintf("%s blocks %s, and enable cannot lift a wildcard", wildcard, words.Quoted(ids)),
			Advice:  "to use one, allow it by name after this rule",
			Habit:   "blocks",
		})
	}
}

// blocksSkill reports whether the wildcard blocks a skill, or would once enable
// had removed that skill's own rule.
func blocksSkill(p *Pass, wildcard *opencode.Rule, id string) bool {
	agent := p.agentOf(wildcard.Agent)
	request := opencode.SkillRequest(id)
	if agent == nil || !p.prover.Contains(wildcard.Scope, request) {
		return false
	}
	effect, decider := p.decide(agent, request)
	byOwnRule := effect == policy.Deny && decider != nil && edit.Blocks(decider) && decider.NamesSkill()
	return decider == wildcard || byOwnRule
}
