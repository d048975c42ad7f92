package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "syntax-error", Level: finding.Error, Security: true,
		Summary: "A config file that OpenCode drops whole, or refuses to start on.",
		Doc: "V2 starts without a file that does not parse, is empty or holds no object. Every deny in it is lost, " +
			"and the default is to allow. V1 refuses to start. The finding says how many restrictions go with the " +
			"file. Both ignore a `tui.json` or `cli.json` that does not parse, and all your themes if one is " +
			"not strict JSON.\n\n" +
			"A BOM, comments and trailing commas are fine, also in a `.json` file. UTF-16, which PowerShell " +
			"writes, is not. Nor are curly quotes, no-break spaces and invisible characters outside strings; the " +
			"finding names the character.",
	},
	Bad: config(`{
  "share": "disabled"
  "permissions": [{ "action": "shell", "resource": "git push *", "effect": "deny" }]
}`),
	Good: config(`{
  "share": "disabled",
  "permissions": [{ "action": "shell", "resource": "git push *", "effect": "deny" }]
}`),
	Run: findSyntaxErrors,
})

func findSyntaxErrors(p *Pass) {
	reportEach(p, brokenConfig)
	reportEach(p, brokenVariable)
	for _, config := range p.TerminalConfigs() {
		if err := config.Doc.Err; err != nil && err.Checked() && err.Kind != source.Empty {
			f := syntaxError(fmt.Sprintf("OpenCode ignores all of %s: ", config.Name), err)
			f.At = err.At
			f.Fix = nil // the guard knows only the files that decide access
			p.Report(f)
		}
	}
	for _, theme := range p.Themes() {
		p.checkTheme(p.Text(theme))
	}
}

func brokenConfig(fact *opencode.BrokenConfig) finding.Finding {
	outcome := "OpenCode drops this whole file: "
	if fact.Fatal {
		outcome = "OpenCode V1 refuses to start: "
	}
	if fact.Err == nil {
		return finding.Finding{
			Message: fmt.Sprintf("%sit holds %s, not an object", outcome, fact.Root.Kind),
			Advice:  "put the settings between { and }",
		}
	}
	return syntaxError(outcome, fact.Err)
}

func brokenVariable(fact *opencode.BrokenVariable) finding.Finding {
	return syntaxError("OpenCode ignores this variable: ", fact.Err)
}

// syntaxError is the finding about a text that does not parse, after the words for what OpenCode then does.
func syntaxError(outcome string, err *source.Error) finding.Finding {
	earlier := "the comma belongs after this"
	if err.Kind == source.KeyTwice {
		earlier = "first written here"
	}
	return finding.Finding{
		Message: outcome + err.Cause,
		Advice:  err.Advice,
		Related: finding.Link(err.Earlier, earlier),
		Fix:     repair(err.Advice, err.Repair),
	}
}
