package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "exposed-secret", Level: finding.Error, Security: true,
		Summary: "A key or token that git would commit.",
		Doc: "It finds tokens of well-known forms, random-looking values under names such as `apiKey`, and " +
			"passwords in URLs. It also reports OpenCode's own `service.json` and `auth.json`, and backups of the " +
			"config. No output shows the value.",
	},
	Bad:  config(`{ "provider": { "openai": { "options": { "apiKey": "a1b2c3d4e5f6a7b8c9d0" } } } }`),
	Good: config(`{ "provider": { "openai": { "options": { "apiKey": "{env:OPENAI_API_KEY}" } } } }`),
	Run:  findExposedSecrets,
})

func findExposedSecrets(p *Pass) {
	private := p.PrivateFiles()
	for _, file := range filesToSearch(p, private) {
		found := sureSecrets(file.Text)
		if len(found) == 0 || !p.WouldCommit(file) {
			continue
		}
		for _, match := range found {
			p.Report(finding.Finding{
				At:      source.Span{File: file, Start: match.Start, End: match.End},
				Message: "a key or token is written out in a file that git would commit",
				Advice:  "write {env:NAME} or {file:PATH} in its place, and revoke it if it was ever pushed",
			})
		}
	}
	for _, file := range private {
		if holdsCredentials(file) {
			p.Report(finding.Finding{
				At:      file.At,
				Message: "git would commit this file, which holds " + privateContents[file.Kind],
				Advice: "untrack it with git rm --cached, add it to .gitignore, " +
					"and change what it held if it was ever pushed",
			})
		}
	}
}

// filesToSearch takes in the configs that OpenCode does not read, but for those that are reported whole.
func filesToSearch(p *Pass, private []opencode.PrivateFile) []*source.File {
	var files []*source.File
	for _, layer := range p.freshLayers {
		files = append(files, layer.Doc.File)
	}
	for unread := range opencode.FactsOf[*opencode.UnreadConfig](p.Setup) {
		isIt := func(file opencode.PrivateFile) bool { return file.At.File.Path == unread.At.File.Path }
		if !slices.ContainsFunc(private, isIt) {
			files = append(files, unread.At.File)
		}
	}
	return files
}

var privateContents = map[opencode.PrivateKind]string{
	opencode.ServiceFile: "the password of the OpenCode service",
	opencode.LoginFile:   "the keys of OpenCode's logins",
	opencode.BackupFile:  "a copy of the config, with any key that was in it",
	opencode.ConfigCopy:  "a copy of the config, with a key in it",
}

// labelledVariable is a variable's name in another tool's syntax, which bad-substitution reports.
var labelledVariable = lazy.Regexp(`^(env:|process\.env\.)[A-Z_][A-Z\d_]*$`)

func sureSecrets(text string) []secrets.Match {
	return slices.DeleteFunc(secrets.Find(text), func(m secrets.Match) bool {
		if !m.Sure {
			return true
		}
		value := text[m.Start:m.End]
		// A template's action names where a secret is kept. There, only a token of a known form is one.
		isSure := func(inner secrets.Match) bool { return inner.Sure }
		isName := isInTemplateAction(text, m.Start) && !slices.ContainsFunc(secrets.Find(value), isSure)
		return isName || labelledVariable().MatchString(value)
	})
}

func isInTemplateAction(text string, offset int) bool {
	before := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return strings.LastIndex(before, "{{") > strings.LastIndex(before, "}}")
}

var filledLogin = lazy.Regexp(`"(refresh|access)"\s*:\s*"\w`)

func holdsCredentials(file opencode.PrivateFile) bool {
	switch {
	case file.Kind == opencode.ConfigCopy:
		return len(sureSecrets(file.Text)) > 0
	case file.Kind == opencode.BackupFile || file.Err != nil:
		return true
	default: // people commit such a file with its values blanked, or as a template
		return filledLogin().MatchString(file.Text) || len(secrets.Find(file.Text)) > 0
	}
}
