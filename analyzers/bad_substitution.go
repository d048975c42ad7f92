package analyzers

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ocvet/internal/finding"
	"ocvet/internal/intent"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "bad-substitution", Level: finding.Warning,
		Summary: "A placeholder or path that leads nowhere, or a variable that OpenCode does not expand.",
		Doc: "OpenCode fills in only `{env:NAME}` and `{file:PATH}`, and only in a JSON config. It passes `$NAME` " +
			"and `${NAME}` on as text. V2 reads a missing file as empty, and V1 refuses to start.\n\n" +
			"The paths of instructions, skills and plugins are checked too. Those of instructions and skills " +
			"start from the project, even in the global config. An entry of `instructions` is always a path, and " +
			"never the text itself.\n\n" +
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
				p.checkNearPlaceholder(n)
			}
		}
		for _, d := range layer.Declarations {
			p.checkAgentTexts(layer, d)
		}
	}
	for _, layer := range p.Layers {
		for _, path := range layer.Setting("instructions").Elements() {
			p.checkInstructions(layer, path)
		}
		for _, path := range layer.SkillPaths() {
			p.checkSkillPath(layer, path)
		}
		for _, plugin := range p.ListedPlugins(layer) {
			p.checkPluginPath(plugin)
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
	case !placeholder.IsFile && strings.ContainsAny(placeholder.Source(), " $") && !placeholder.File.Template:
		p.Report(finding.Finding{
			At:      placeholder.Span,
			Message: "OpenCode takes a blank or a $ for part of the variable's name, so this one is always empty",
			Advice:  "write " + strings.NewReplacer(" ", "", "$", "").Replace(placeholder.Source()),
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
	name := written[max(match[2], match[4]):max(match[3], match[5])]
	placeholder := "{env:" + name + "}"
	f := finding.Finding{
		At:      at,
		Message: fmt.Sprintf("OpenCode does not expand %s, and passes it on as text", at.Source()),
		Advice:  "write " + placeholder,
		Habit:   "shell variable",
	}
	if strings.HasPrefix(at.Source(), "${env:") {
		f.Message = "OpenCode fills in the placeholder but keeps the $ before it"
	}
	switch {
	case slices.Contains([]string{"workspaceFolder", "workspaceRoot", "userHome", "CLAUDE_PROJECT_DIR"}, name):
		f.Advice = "write the path itself, since only another tool sets that variable"
	case !strings.Contains(at.Source(), ":-"): // a placeholder would lose the default
		f.Fix = repair(f.Advice, []source.Edit{{Span: at, New: placeholder}})
	}
	p.Report(f)
}

// nearPlaceholder matches what other tools take for a variable, and a key that is only a variable's name.
var nearPlaceholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{(?:ENV:|Env:|env\.)(\w+)\}|^(?:env:|process\.env\.)([A-Z_][A-Z0-9_]+)$` +
		`|^([A-Z][A-Z0-9_]*_(?:KEY|TOKEN))$`)
})

func (p *Pass) checkNearPlaceholder(n *source.Node) {
	if !isPlain(n) || n.Key == nil || n.Name() != "apiKey" && !strings.Contains(strings.ToLower(n.Text), "env") {
		return
	}
	match := nearPlaceholder().FindStringSubmatch(n.Text)
	if match == nil || match[3] != "" && n.Name() != "apiKey" {
		return
	}
	p.Report(finding.Finding{
		At:      n.Span,
		Message: fmt.Sprintf("OpenCode does not take %s for a variable, and passes it on as text", match[0]),
		Advice:  fmt.Sprintf("write {env:%s}", cmp.Or(match[1:]...)),
	})
}

// checkAgentTexts finds a placeholder in frontmatter, where none is filled in, and a path that is meant as one.
func (p *Pass) checkAgentTexts(layer *opencode.Layer, d *opencode.Declaration) {
	if model := d.Entry.Get("model"); !layer.IsConfig && isPlain(model) && strings.Contains(model.Text, "{env:") {
		p.Report(finding.Finding{
			At:      model.Span,
			Message: "OpenCode fills in placeholders only in a JSON config, so it takes this for the model's name",
			Advice:  "set the agent's model in opencode.json",
		})
	}
	prompt := d.Entry.Get("system")
	if d.Legacy {
		prompt = d.Entry.Get("prompt")
	}
	isPath := slices.Contains([]string{".md", ".txt"}, filepath.Ext(prompt.Str())) &&
		!strings.ContainsAny(prompt.Str(), " \n")
	if layer.IsConfig && isPath && isPlain(prompt) {
		path := strings.TrimPrefix(strings.TrimPrefix(prompt.Text, "file:"), "//")
		p.Report(finding.Finding{
			At:      prompt.Span,
			Message: "OpenCode takes this path itself for the prompt, and does not read the file",
			Advice:  fmt.Sprintf("write %q", "{file:"+strings.TrimPrefix(path, "@")+"}"),
		})
	}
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
