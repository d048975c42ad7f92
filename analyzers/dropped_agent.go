package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "dropped-agent", Level: finding.Error, Security: true,
		Summary: "An agent's entry or file that OpenCode throws away, with its rules.",
		Doc: "One bad field, or frontmatter that is not valid YAML, takes all that is written there for the agent with it. A " +
			"built-in agent then runs without your rules, and your own agent does not exist.",
	},
	Bad: Example{}.with("agents/plan.md", `---
permission:
  bash:
    *: deny
---`),
	Good: Example{}.with("agents/plan.md", `---
permission:
  bash:
    "*": deny
---`),
	Run: reportDrops(opencode.DroppedAgent, nil),
})
