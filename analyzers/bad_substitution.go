package analyzers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "bad-substitution", Level: finding.Warning,
		Summary: "A placeholder or path that leads nowhere, or a variable that OpenCode does not expand.",
		Doc: "OpenCode fills in only `{env:NAME}` and `{file:PATH}`. It passes `$NAME` and `${NAME}` on as text. " +
			"V2 reads a missing file as empty, and V1 refuses to start.\n\n" +
			"In the repo view a missing file is only a note, since it may be there once installed. So is a usual " +
			"project file, such as `CONTRIBUTING.md`, among the global instructions.",
	},
	Bad:  config(`{ "provider": { "openai": { "options": { "apiKey": "${OPENAI_API_KEY}" } } } }`),
	Good: config(`{ "provider": { "openai": { "options": { "apiKey": "{env:OPENAI_API_KEY}" } } } }`),
	Run:  findBadSubstitutions,
})

func findBadSubstitutions(p *Pass) {
	reportEach(p, missingFile)
	for _, layer := range p.freshLayers {
		for _, placeholder := range layer.Doc.Placeholders {
			p.checkPlaceholder(placeholder)
		}
		for _, key := range []string{"mcp", "provider", "providers", "instructions", "skills", "model", "small_model"} {
			for n := range layer.Setting(key).All() {
				p.checkShellVariable(n)
			}
		}
	}
	for _, layer := range p.Layers {
		for _, path := range layer.Setting("instructions").Elements() {
			p.checkInstructions(layer, path)
		}
	}
}

const createTheFile = "create the file or correct the path, which starts from this config's folder"

func missingFile(fact *opencode.MissingFile) finding.Finding {
	message := fact.At.Source() + " names no file, so OpenCode reads it as empty"
	if fact.Fatal {
		message = "OpenCode V1 refuses to start: " + fact.At.Source() + " names no file"
	}
	return finding.Finding{Message: message, Advice: createTheFile}
}

func (p *Pass) checkPlaceholder(placeholder source.Placeholder) {
	switch {
	case placeholder.State == source.Missing:
		p.Report(finding.Finding{
			At:      placeholder.Span,
			Level:   finding.Note,
			Message: placeholder.Source() + " names a file that is not in the repository",
			Advice:  createTheFile,
		})
	case !placeholder.IsFile && strings.Contains(placeholder.Source(), ":-"):
		p.Report(finding.Finding{
			At:      placeholder.Span,
			Message: "OpenCode has no defaults in placeholders, so this one is always empty",
			Advice:  "remove the :- and what follows it",
		})
	}
}

func (p *Pass) checkShellVariable(n *source.Node) {
	written := n.Source()
	if !n.Is(source.String) || !strings.Contains(written, "$") || strings.Contains(written, "{{") || expandedLater(n) {
		return
	}
	match := intent.ShellVariable().FindStringSubmatchIndex(written)
	if match == nil {
		return
	}
	// A bare $NAME in the middle of a word is more likely part of a password.
	isBare := match[4] >= 0
	if isBare && match[0] > 0 && !strings.ContainsRune(`" =:/`, rune(written[match[0]-1])) {
		return
	}
	at := source.Span{File: n.File, Start: n.Start + match[0], End: n.Start + match[1]}
	placeholder := "{env:" + written[max(match[2], match[4]):max(match[3], match[5])] + "}"
	f := finding.Finding{
		At:      at,
		Message: fmt.Sprintf("OpenCode does not expand %s, and passes it on as text", at.Source()),
		Advice:  "write " + placeholder,
	}
	if strings.HasPrefix(at.Source(), "${env:") {
		f.Message = "OpenCode fills in the placeholder but keeps the $ before it"
	}
	f.Fix = repair(f.Advice, []source.Edit{{Span: at, New: placeholder}})
	p.Report(f)
}

// expandedLater reports whether something after OpenCode's config reader fills
// in variables: the provider for its address, or the program that is started.
func expandedLater(n *source.Node) bool {
	if n.Name() == "baseURL" || n.Name() == "api" {
		return true
	}
	return n.Parent.Name() == "command" && slices.ContainsFunc(n.Parent.Items, func(word *source.Node) bool {
		startsShell := slices.Contains([]string{"-c", "-lc", "-ic"}, word.Text)
		return startsShell || strings.EqualFold(word.Text, "-command") || strings.HasPrefix(word.Text, "mcp-remote")
	})
}

func (p *Pass) checkInstructions(layer *opencode.Layer, n *source.Node) {
	path := n.Str()
	isPlainPath := path != "" && !n.Unknown && !opencode.IsURL(path) && !strings.ContainsAny(path, "*?[{$")
	if !isPlainPath || opencode.IsAnchored(path) && !p.Live() || p.FindsInstructions(path) {
		return
	}
	f := finding.Finding{
		At: n.Span,
		Message: fmt.Sprintf("the instructions file %q is not there, and OpenCode skips it without a word",
			n.Written()),
		Advice: "create the file or correct the path",
	}
	// A relative path in a global config is looked for in each project.
	forProjects := p.IsGlobal(layer) && !opencode.IsAnchored(path)
	besideConfig := forProjects && p.InGlobalFolder(path)
	if besideConfig {
		if filepath.Base(path) == "AGENTS.md" { // which OpenCode reads there in any case
			return
		}
		f.Message = fmt.Sprintf("OpenCode looks for %q in each project, not beside this config", n.Written())
		f.Advice = fmt.Sprintf("write %q", "~/.config/opencode/"+strings.TrimPrefix(n.Written(), "./"))
	}
	if !p.Live() || forProjects && !besideConfig && isUsualProjectFile(path) {
		f.Level = finding.Note
	}
	p.Report(f)
}

// isUsualProjectFile reports whether a name is like CONTRIBUTING.md or .cursorrules, which some projects have.
func isUsualProjectFile(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".md")
	return name == strings.ToUpper(name) || strings.HasPrefix(filepath.Clean(path), ".")
}
