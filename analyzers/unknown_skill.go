package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unknown-skill", Level: finding.Note,
		Summary: "A rule that names a skill which is not there.",
		Doc: "It may be installed elsewhere. In the live view, `--unsafe-fixes` removes such a rule if " +
			"`disable` wrote it.",
	},
	Bad:      rules("deny skill pfd").withSkill("pdf"),
	Good:     rules("deny skill pdf").withSkill("pdf"),
	YieldsTo: []string{"id-mismatch"},
	Run:      findUnknownSkills,
})

func findUnknownSkills(p *Pass) {
	for _, r := range p.written {
		if !r.NamesSkill() || p.isSkillAnywhere(r.Sample().Resource) {
			continue
		}
		f := finding.Finding{
			Message: fmt.Sprintf("%s names no skill that %s", r, p.visible()),
			Advice:  "correct the id, or remove the rule",
		}
		// A skill that is there but fails to load is not gone.
		if p.Live() && p.Skills.Complete() {
			f.Fix = p.removeOwned(r, false)
		}
		p.ReportRule(r, f)
	}
}

// visible ends a claim that something is absent.
func (p *Pass) visible() string {
	if p.Live() {
		return "OpenCode loads here"
	}
	return "is in the repository"
}
