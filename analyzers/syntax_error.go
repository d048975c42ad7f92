package analyzers

import (
	"ocvet/internal/finding"
	"ocvet/internal/opencode"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "syntax-error", Level: finding.Error, Security: true,
		Summary: "A config file that OpenCode drops whole, or refuses to start on.",
		Doc: "V2 starts without a file that does not parse, is empty or holds no object. Every deny in it is lost, and the " +
			"default is to allow. V1 refuses to start. The finding says how many restrictions go with the file.\n\n" +
			"A BOM, comments and trailing commas are fine, also in a `.json` file. UTF-16, which PowerShell writes, is not.",
	},
	Bad: config(`{
  "share": "disabled"
  "permissions": [{ "action": "shell", "resource": "git push *", "effect": "deny" }]
}`),
	Good: config(`{
  "share": "disabled",
  "permissions": [{ "action": "shell", "resource": "git push *", "effect": "deny" }]
}`),
	Run: reportDrops(opencode.DroppedFile, nil),
})
