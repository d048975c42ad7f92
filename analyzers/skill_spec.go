package analyzers

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"ocvet/internal/finding"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "skill-spec", Level: finding.Note,
		Summary: "A skill that loads, but is outside the Agent Skills specification.",
		Doc: "A name has at most 64 characters: lower-case letters, digits and single hyphens between them. A description " +
			"has 1 to 1,024 characters. The model picks a skill by its description.",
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
		faulty[problem.At.File] = true
	}
	for _, skill := range p.Skills.Skills {
		if skill.File == nil || faulty[skill.File] {
			continue
		}
		switch f := (finding.Finding{At: cmp.Or(skill.DescriptionAt, skill.At()), Detail: "description"}); {
		case strings.TrimSpace(skill.Description) == "":
			f.Message, f.Advice = fmt.Sprintf("skill %q has no description, so the model cannot tell when to use it", skill.ID), "add one to the frontmatter"
			p.Report(f)
		case len(skill.Description) > longestDescription && utf8.RuneCountInString(skill.Description) > longestDescription:
			f.Message, f.Advice = fmt.Sprintf("the description of skill %q is longer than %d characters", skill.ID, longestDescription), "shorten it"
			p.Report(f)
		}
		if !isSpecName(skill.Name) {
			p.Report(finding.Finding{
				At: skill.At(), Message: fmt.Sprintf("the name %q is outside the Agent Skills specification", skill.Name),
				Advice: fmt.Sprintf("use up to %d lower-case letters, digits and single hyphens", longestName),
			})
		}
	}
}

func isSpecName(name string) bool {
	return utf8.RuneCountInString(name) <= longestName && !strings.Contains("-"+name+"-", "--") && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '-' && !unicode.In(r, unicode.Ll, unicode.Lo, unicode.Lm, unicode.M, unicode.Nd)
	})
}
