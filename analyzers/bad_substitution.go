package analyzers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "bad-substitution", Level: finding.Warning,
		Summary: "A placeholder or path that leads nowhere, or a variable that OpenCode does not expand.",
		Doc: "OpenCode fills in only `{env:NAME}` and `{file:PATH}`, and only in a JSON config. It passes `$NAME` " +
			"and `${NAME}` on as text. V2 reads a missing file as empty, and V1 refuses to start.\n\n" +
			"The paths of instructions, skills, plugins and the scripts of MCP servers are checked too. All but those " +
			"of plugins start from the project, even in the global config. An entry of `instructions` is always a " +
			"path, and never the text itself.\n\n" +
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
		unused := inventedServerKeys(layer)
		for _, key := range []string{"mcp", "provider", "providers", "instructions", "skills", "model", "small_model"} {
			for n := range layer.Setting(key).All() {
				if !unused[n] {
					p.checkShellVariable(n)
					p.checkNearPlaceholder(n)
				}
			}
		}
		for _, d := range layer.Declarations {
			if layer.IsConfig() {
				p.checkPromptPath(d)
			} else {
				p.checkModelPlaceholder(d)
				p.checkBodyPlaceholder(layer)
			}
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
			p.checkPluginPath(layer, plugin)
		}
	}
	for _, server := range p.MCPServers() {
		p.checkServerScript(server)
	}
	for _, plugin := range p.TerminalPlugins() {
		if isMissing(plugin) {
			p.Report(p.missingPlugin(plugin))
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

// checkModelPlaceholder finds a placeholder in frontmatter, where none is filled in.
func (p *Pass) checkModelPlaceholder(d *opencode.Declaration) {
	if model := d.Entry.Get("model"); isPlain(model) && strings.Contains(model.Text, "{env:") {
		p.Report(finding.Finding{
			At:      model.Span,
			Message: "OpenCode fills in placeholders only in a JSON config, so it takes this for the model's name",
			Advice:  "set the agent's model in opencode.json",
		})
	}
}

// fileOnItsOwnLine leaves out a placeholder in a sentence or in code, which may be about the syntax.
var fileOnItsOwnLine = lazy.Regexp(`(?m)^\{file:[^}\n]+\}`)

// checkBodyPlaceholder finds a {file:} in the prompt of a Markdown agent.
func (p *Pass) checkBodyPlaceholder(layer *opencode.Layer) {
	file := p.Text(layer.Entry)
	if !strings.Contains(file.Text, "\n{file:") {
		return
	}
	at := fileOnItsOwnLine().FindStringIndex(file.Text)
	if at == nil || strings.Count(file.Text[:at[0]], "```")%2 == 1 {
		return
	}
	p.Report(finding.Finding{
		At:      source.Span{File: file, Start: at[0], End: at[1]},
		Message: "OpenCode fills in placeholders only in a JSON config, so the model gets this line and not the file",
		Advice:  "write the text here, or give the agent its prompt in opencode.json",
		Habit:   "placeholder in a prompt",
	})
}

// checkPromptPath finds a path that is meant as a placeholder.
func (p *Pass) checkPromptPath(d *opencode.Declaration) {
	prompt := d.Entry.Get("system")
	if d.Legacy {
		prompt = d.Entry.Get("prompt")
	}
	isPath := slices.Contains([]string{".md", ".txt"}, filepath.Ext(prompt.Str())) &&
		!strings.ContainsAny(prompt.Str(), " \n")
	if isPath && isPlain(prompt) {
		path := strings.TrimPrefix(strings.TrimPrefix(prompt.Text, "file:"), "//")
		p.Report(finding.Finding{
			At:      prompt.Span,
			Message: "OpenCode takes this path itself for the prompt, and does not read the file",
			Advice:  fmt.Sprintf("write %q", "{file:"+strings.TrimPrefix(path, "@")+"}"),
		})
	}
}
