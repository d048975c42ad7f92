package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "stray-file", Level: finding.Warning,
		Summary: "A file that OpenCode never reads where it lies, or takes for an agent or a skill by accident.",
		Doc: "Every `.md` file in an agent folder is an agent, a README too. In V2 so is every one at the top of a " +
			"skill folder, and a `SKILL.md` there hides all the skills beside it. `skill.md` in lower case is not " +
			"a skill.\n\n" +
			"OpenCode never looks at a config under another name, such as `.opencode.json`, `settings.json` or " +
			"`opencode.yaml`. Nor does it read `.opencodeignore`, `.opencode/AGENTS.md`, a `rules`, `subagents` or " +
			"misspelt folder, or an agent whose file does not end in `.md`.\n\n" +
			"To keep such a file, name it under `exclude` in the settings.",
	},
	Bad:  Example{}.with("agents/README.md", "My agents."),
	Good: config("{}").with("README.md", "My agents."),
	Run:  findStrayFiles,
})

func findStrayFiles(p *Pass) {
	for fact := range opencode.FactsOf[*opencode.UnreadConfig](p.Setup) {
		f := unreadConfig(fact)
		f.Message += p.loss(fact.Details())
		// Beside servers that do load, it is there for another tool.
		if strings.HasSuffix(fact.Name, "mcp.json") && len(p.servers) > 0 && fact.Lost.Count == 0 {
			f.Level = finding.Note
		}
		p.Report(f)
	}
	for fact := range opencode.FactsOf[*opencode.RivalAgentFile](p.Setup) {
		p.Report(rivalAgentFile(fact))
	}
	for _, file := range p.OverlookedFiles() {
		p.checkOverlooked(file)
	}
	for _, layer := range p.freshLayers {
		p.checkNotesAsAgent(layer)
	}
	if p.speaksForSkills() {
		p.findStraySkills()
	}
}

func (p *Pass) findStraySkills() {
	for _, skill := range p.Skills.Skills {
		p.checkNotesAsSkill(skill)
	}
	for _, twin := range p.Skills.Twins {
		p.checkNotesAsSkill(twin.Loser)
	}
	for _, problem := range p.Skills.Problems {
		if cause, advice := whyStraySkill(problem); cause != "" {
			p.Report(finding.Finding{
				At:      problem.Place(),
				Message: cause,
				Advice:  advice,
				Detail:  "skill file",
				Habit:   habitOf(problem),
			})
		}
	}
}

func unreadConfig(fact *opencode.UnreadConfig) finding.Finding {
	return finding.Finding{
		At:      fact.At,
		Message: fmt.Sprintf("OpenCode %s does not read %s here", fact.Generation, fact.Name),
		Advice:  "move its settings to opencode.json, in the project or in ~/.config/opencode",
	}
}

func rivalAgentFile(fact *opencode.RivalAgentFile) finding.Finding {
	return finding.Finding{
		At: fact.At,
		Message: fmt.Sprintf(
			"another file declares agent %q, and which of the two OpenCode V1 takes varies from run to run",
			fact.Agent),
		Advice:  "merge the two files",
		Related: finding.Link(fact.Other.Start(), "the other file"),
		Detail:  "rival",
	}
}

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
	case opencode.RulesFolder:
		f.Message = "OpenCode does not read a rules folder by itself"
		f.Advice = `name its files in "instructions"`
		f = p.unlessPluginsCould(f)
	case opencode.MisplacedAgent:
		f.Advice = `move it to the agents folder, with "mode: subagent" in its frontmatter`
		f.Habit = "subagents folder"
	case opencode.NotMarkdown:
		f.Message = "OpenCode reads only files that end in .md here"
		f.Advice = "rename it, and write its settings as frontmatter"
		f.Habit = "not Markdown"
	case opencode.MisplacedTerminalConfig:
		f.Advice = "move its settings to cli.json in ~/.config/opencode"
	case opencode.MisnamedFolder:
		f.Advice = fmt.Sprintf("rename the folder to %q", file.Meant)
	case opencode.IgnoreFile:
		f.Message = "OpenCode has no " + file.Path + ", so agents can read all that it lists"
		f.Advice = "write rules that deny read for those paths"
		f = p.unlessPluginsCould(f)
	}
	p.Report(f)
}

// isMentioned reports whether a config, or the instructions that OpenCode does read, may lead to a file.
func (p *Pass) isMentioned(file opencode.Overlooked) bool {
	name := file.Path
	if file.Kind == opencode.RulesFolder || file.Kind == opencode.MisplacedAgent {
		name = path.Dir(file.Path) + "/"
	}
	for _, layer := range p.Layers {
		for _, pattern := range layer.Setting("instructions").Elements() {
			matches, _ := path.Match(path.Base(pattern.Text), file.File.Name) // a bad pattern matches nothing
			if matches && (strings.Contains(pattern.Text, "opencode/") || strings.Contains(pattern.Text, "**")) {
				return true
			}
		}
		if file.Kind != opencode.MisplacedInstructions && strings.Contains(layer.Doc.File.Text, name) {
			return true
		}
	}
	if file.Kind == opencode.MisplacedInstructions {
		name = ".opencode/" + name
	}
	mentions := func(instructions workspace.Entry) bool { return strings.Contains(p.Text(instructions).Text, name) }
	return mentions(p.Instructions("AGENTS.md")) || mentions(p.Find("~/.config/opencode/AGENTS.md"))
}

const moveNotesOut = "move it out of the folder, or give it another extension"

// isNotes reports whether a Markdown file's name, without ".md", is one that
// people give to notes about a folder.
func isNotes(name string) bool {
	usual := []string{"readme", "agents", "claude", "changelog", "license", "contributing"}
	return slices.Contains(usual, strings.ToLower(name))
}

func (p *Pass) checkNotesAsAgent(layer *opencode.Layer) {
	doc := layer.Doc
	hasNoFrontmatter := doc.Root == nil && doc.Err == nil && doc.Hidden.File == nil
	if len(layer.Declarations) == 0 || !hasNoFrontmatter || !isNotes(path.Base(layer.ID)) {
		return
	}
	p.Report(finding.Finding{
		At: doc.File.Start(),
		Message: fmt.Sprintf("OpenCode loads every .md file in an agent folder, so this becomes the agent %q, "+
			"with the default access", layer.ID),
		Advice: moveNotesOut,
	})
}

func isNotesAsSkill(skill *registry.Skill) bool {
	return skill.Loose() && skill.DescriptionAt.File == nil && !skill.Templated && isNotes(skill.Folder)
}

func (p *Pass) checkNotesAsSkill(skill *registry.Skill) {
	if isNotesAsSkill(skill) {
		p.Report(finding.Finding{
			At: skill.File.Start(),
			Message: fmt.Sprintf("OpenCode loads every .md file at the top of a skill folder, "+
				"so this becomes the skill %q", skill.Folder),
			Advice: moveNotesOut,
		})
	}
}

// whyStraySkill has no cause for a problem that another rule reports.
func whyStraySkill(problem registry.Problem) (cause, advice string) {
	switch problem := problem.(type) {
	case *registry.WrongCase:
		cause := fmt.Sprintf("OpenCode looks for %s in capitals, so %q is not a skill",
			registry.FileName, problem.Folder)
		return cause, "rename the file to " + registry.FileName
	case *registry.Umbrella:
		cause := fmt.Sprintf(
			"this %s makes the whole folder one skill, so OpenCode loads none of the %d beside it, such as %q",
			registry.FileName, len(problem.Hidden), problem.Hidden[0])
		return cause, "move it into a folder of its own"
	default:
		return "", ""
	}
}
