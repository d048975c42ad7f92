package analyzers

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ocvet/internal/finding"
	"ocvet/internal/source"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "skill-spec", Level: finding.Note,
		Summary: "A skill that loads, but is outside the Agent Skills specification.",
		Doc: "A name has at most 64 characters: lower-case letters, digits and single hyphens between them. A " +
			"description has 1 to 1,024 characters. The model picks a skill by its description.",
	},
	Bad:  Example{}.with("skills/pdf/SKILL.md", "---\nname: pdf\n---"),
	Good: Example{}.withSkill("pdf"),
	Run:  findSpecBreaches,
})

const (
	longestName        = 64
	longestDescription = 1024
)

func findSpecBreaches(p *Pass) {
	faulty := map[*source.File]bool{}
	for _, problem := range p.Skills.Problems {
		faulty[problem.Place().File] = true
	}
	for _, skill := range p.Skills.Skills {
		if skill.File != nil && !faulty[skill.File] && !isNotesAsSkill(skill) {
			p.checkSpecDescription(skill)
			p.checkSpecName(skill)
		}
	}
}

func (p *Pass) checkSpecDescription(skill *registry.Skill) {
	f := finding.Finding{At: cmp.Or(skill.DescriptionAt, skill.At()), Detail: "description"}
	switch {
	case strings.TrimSpace(skill.Description) == "":
		f.Message = fmt.Sprintf("skill %q has no description, so the model cannot tell when to use it", skill.ID)
		f.Advice = "add one to the frontmatter"
	case isLongerThan(skill.Description, longestDescription):
		f.Message = fmt.Sprintf("the description of skill %q is longer than %d characters",
			skill.ID, longestDescription)
		f.Advice = "shorten it"
	default:
		return
	}
	p.Report(f)
}

func isLongerThan(text string, characters int) bool {
	return len(text) > characters && utf8.RuneCountInString(text) > characters
}

func (p *Pass) checkSpecName(skill *registry.Skill) {
	isForbidden := func(r rune) bool {
		return r != '-' && !unicode.In(r, unicode.Ll, unicode.Lo, unicode.Lm, unicode.M, unicode.Nd)
	}
	hasLoneHyphen := strings.Contains("-"+skill.Name+"-", "--")
	if hasLoneHyphen || isLongerThan(skill.Name, longestName) || strings.ContainsFunc(skill.Name, isForbidden) {
		p.Report(finding.Finding{
			At:      skill.At(),
			Message: fmt.Sprintf("the name %q is outside the Agent Skills specification", skill.Name),
			Advice:  fmt.Sprintf("use up to %d lower-case letters, digits and single hyphens", longestName),
		})
	}
}
