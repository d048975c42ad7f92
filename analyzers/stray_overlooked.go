package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// This file is the part of stray-file about what lies in a config folder and is never read.

func (p *Pass) checkOverlooked(file opencode.Overlooked) {
	if p.isMentioned(file) {
		return
	}
	f := finding.Finding{At: p.StartOf(file.File), Message: "OpenCode does not read " + file.Path + " here"}
	switch file.Kind {
	case opencode.MisplacedInstructions:
		f.Message += ", but for when an agent opens a file in this folder"
		f.Advice = `move it to the top of the project, or name it in "instructions"`
		// It may be about its own folder, or a repository may install this folder as the global one.
		if p.Instructions("AGENTS.md").Kind == workspace.File || !p.Live() {
			f.Level = finding.Note
		}
	case opencode.MisnamedInstructions:
		f.Advice = "rename it to AGENTS.md"
	case opencode.MisnamedProjectInstructions:
		f.Advice = "rename it to AGENTS.md"
		// A disk that ignores case finds it, and it may be a page about agents.
		if strings.EqualFold(file.Path, "AGENTS.md") {
			f.Level = finding.Note
		}
	case opencode.RulesFolder:
		f.Message = "OpenCode does not read a rules folder by itself"
		f.Advice = `name its files in "instructions"`
		f = p.unlessPluginsCould(f)
	case opencode.MisplacedAgent:
		f.Advice = `move it to the agents folder, with "mode: subagent" in its frontmatter`
		f.Habit = "subagents folder"
	case opencode.AgentOutsideAgents:
		f.Message = "OpenCode does not look for agents here, so " + file.Path + " is not loaded"
		f.Advice = "move it to .opencode/agents, or to ~/.config/opencode/agents"
		f.Habit = "agent elsewhere"
	case opencode.SkillOutsideSkills:
		f.Message = "OpenCode does not look for skills here, so " + file.Path + " is not loaded"
		f.Advice = "move its folder into the skills folder"
		f.Habit = "skill elsewhere"
	case opencode.InInnerProject:
		f.Message = "OpenCode reads " + file.Path + " only if it is started in the config folder around it"
		f.Advice = "move the agents folder one level up"
	case opencode.NotMarkdown:
		if p.isOtherToolsSettings(file.File) {
			return
		}
		f.Message = "OpenCode reads only files that end in .md here"
		f.Advice = "rename it, and write its settings as frontmatter"
		f.Habit = "not Markdown"
	case opencode.MisplacedTerminalConfig:
		f.Advice = "move its settings to cli.json in ~/.config/opencode"
		if p.Generation == opencode.V1 {
			f.Advice += " for V2, or to tui.json for V1"
		}
	case opencode.AboveGlobalFolder:
		f.Message = "OpenCode reads " + file.Path + " only if it is started in that folder"
		f.Advice = "move its settings to the config in .config/opencode"
	case opencode.InDottedGlobalFolder:
		f.Message = "OpenCode reads " + file.Path + " only if it is started in .config"
		f.Advice = "move what it holds to .config/opencode, which has no second dot"
	case opencode.MisnamedFolder:
		f.Advice = fmt.Sprintf("rename the folder to %q", file.Meant)
	case opencode.HooksFile:
		f.Message = "OpenCode has no file of hooks, so nothing in " + file.Path + " runs"
		f.Advice = "write a permission rule for what a hook was to block, and a plugin for the rest"
		f = p.unlessPluginsCould(f)
	case opencode.IgnoreFile:
		f.Message = "OpenCode has no " + file.Path + ", so agents can read all that it lists"
		f.Advice = "write rules that deny read for those paths"
		f = p.unlessPluginsCould(f)
	}
	p.Report(f)
}

// isOtherToolsSettings reports whether a YAML or TOML file has none of the settings of an agent or a command.
func (p *Pass) isOtherToolsSettings(e workspace.Entry) bool {
	isData := slices.Contains([]string{".yaml", ".yml", ".toml"}, path.Ext(e.Name))
	return isData && !agentSetting().MatchString(p.Text(e).Text)
}

var agentSetting = lazy.Regexp(
	`(?m)^[\x{feff}\s"]*(name|description|prompt|system|template|mode|model|permissions?|tools)"?\s*[:=]` +
		`|(?m)^\[(permission|tools)`,
)

// isMentioned reports whether a config, or the instructions that OpenCode does read, may lead to a file.
func (p *Pass) isMentioned(file opencode.Overlooked) bool {
	name := mentionOf(file)
	isInLayer := func(layer *opencode.Layer) bool {
		return strings.Contains(layer.Doc.File.Text, name) || mayListAsInstructions(layer, file.File.Name)
	}
	isIn := func(instructions workspace.Entry) bool { return strings.Contains(p.Text(instructions).Text, name) }
	return slices.ContainsFunc(p.Layers, isInLayer) ||
		isIn(p.Instructions("AGENTS.md")) || isIn(p.Find("~/.config/opencode/AGENTS.md"))
}

// mentionOf returns the text by which people would refer to a file.
func mentionOf(file opencode.Overlooked) string {
	switch file.Kind {
	case opencode.RulesFolder, opencode.MisplacedAgent:
		return path.Dir(file.Path) + "/"
	case opencode.MisplacedInstructions:
		return ".opencode/" + file.Path
	default:
		return file.Path
	}
}

// mayListAsInstructions reports whether a config's instructions may take in a config folder's file of that name.
func mayListAsInstructions(layer *opencode.Layer, name string) bool {
	return slices.ContainsFunc(layer.Setting("instructions").Elements(), func(pattern *source.Node) bool {
		matches, _ := path.Match(path.Base(pattern.Text), name) // a bad pattern matches nothing
		return matches && (strings.Contains(pattern.Text, "opencode/") || strings.Contains(pattern.Text, "**"))
	})
}
