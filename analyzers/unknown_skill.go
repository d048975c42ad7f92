package analyzers

import (
	"fmt"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/spelling"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unknown-skill", Level: finding.Note,
		Summary: "A rule that names a skill which is not there.",
		Doc: "It may be installed elsewhere, or belong to another project, so no fix removes the rule. If `disable` " +
			"wrote it, `enable` takes it out even when the skill is gone. In the live view it is a warning if a " +
			"restriction is a typo away from a skill that gets through.",
	},
	Bad:      rules("deny skill pfd").withSkill("pdf"),
	Good:     rules("deny skill pdf").withSkill("pdf"),
	YieldsTo: []string{"id-mismatch"},
	Run:      findUnknownSkills,
})

func findUnknownSkills(p *Pass) {
	const mostSearches = 5
	searches := 0
	for _, r := range p.freshRules {
		if !r.NamesSkill() || p.isSkillAnywhere(r.Sample().Resource) || p.servesOtherGeneration(r) {
			continue
		}
		f := finding.Finding{
			Message: fmt.Sprintf("%s names no skill that %s", r, p.visible()),
			Advice:  "correct the id, or remove the rule",
			Habit:   "absent skill",
		}
		// A long list of absent skills is no list of slips, and not worth a search for each.
		searches++
		if searches <= mostSearches {
			if meant := spelling.Closest(r.Resource, p.Skills.IDs()); meant != "" {
				f.Advice = fmt.Sprintf("write %q, or remove the rule", meant)
			}
			if !edit.IsOwned(p.Setup, r) && p.losesByTypo(r, p.Skills.IDs()) {
				f.Level = finding.Warning
			}
		}
		if edit.IsOwned(p.Setup, r) {
			f.Advice = "if no project has that skill either, run ocvet enable " + r.Resource
		}
		p.ReportRule(r, f)
	}
}

// losesByTypo reports whether a restriction names nothing that loads on this machine, but nearly
// something that gets through. A name that only goes on, or counts on, may well be a sibling's.
func (p *Pass) losesByTypo(r *opencode.Rule, names []string) bool {
	agent := p.agentOf(r.Agent)
	if !p.Live() || !r.Effect.Restricts() || agent == nil {
		return false
	}
	meant := spelling.Closest(r.Resource, names)
	isSibling := strings.HasPrefix(r.Resource, meant) || strings.ContainsAny(r.Resource, "0123456789")
	if meant == "" || isSibling {
		return false
	}
	effect, _ := p.decide(agent, policy.Request{Action: r.Action, Resource: meant})
	return effect.Weaker(r.Effect)
}

// visible ends a claim that something is absent.
func (p *Pass) visible() string {
	if p.Live() {
		return "OpenCode loads here"
	}
	return "is in the repository"
}
