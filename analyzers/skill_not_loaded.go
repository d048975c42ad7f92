package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "skill-not-loaded", Level: finding.Error,
		Summary: "A skill that OpenCode skips without a word.",
		Doc: "A skill does not load if its file is empty, its frontmatter is not valid YAML, or its `name` or `description` " +
			"is not text. V1 also needs a `name`.",
	},
	Bad:  Example{}.with("skills/pdf/SKILL.md", "---\nname: pdf\ndescription: [Reads, PDF files]\n---"),
	Good: Example{}.withSkill("pdf"),
	Run:  reportDrops(opencode.DroppedSkill, nil),
})
