package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "stray-file", Level: finding.Warning,
		Summary: "A file that becomes an agent or a skill by accident, or keeps skills from loading.",
		Doc: "Every `.md` file in an agent folder is an agent, a README too. In V2 so is every one at the top of a skill " +
			"folder, and a `SKILL.md` there hides all the skills beside it. `skill.md` in lower case is not a skill. To keep such a file, " +
			"name it under `exclude` in the settings.",
	},
	Bad:  Example{}.with("agents/README.md", "My agents."),
	Good: config("{}").with("README.md", "My agents."),
	Run:  reportDrops(opencode.StrayFile, nil),
})
