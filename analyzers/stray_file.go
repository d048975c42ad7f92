package analyzers

import (
	"fmt"
	"path/filepath"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "stray-file", Level: finding.Warning,
		Summary: "A file that OpenCode never reads where it lies, or takes for an agent or a skill by accident.",
		Doc: "Every `.md` file in an agent folder is an agent, a README too. In V2 so is every one at the top of a " +
			"skill folder, and a `SKILL.md` there hides all the skills beside it. `skill.md` in lower case is not " +
			"a skill, and neither is `SKILLS.md`.\n\n" +
			"OpenCode never looks at a config under another name, such as `.opencode.json`, `settings.json` or " +
			"`opencode.yaml`. Nor does it read `.opencodeignore`, `hooks.json`, `AGENT.md`, " +
			"`.opencode/AGENTS.md`, a `rules`, `subagents` or misspelt folder, `~/.config/.opencode`, " +
			"or an agent whose file does not end in `.md`.\n\n" +
			"On V1 the live view also reports `~/opencode.json`, which no git repository below it gets.\n\n" +
			"An agent at the top of a config folder, in a second `.opencode` inside one, or in `.agents/agents` or " +
			"`.claude/agents` is reported if it has OpenCode's own keys and no agent of its name is declared. So is a " +
			"skill whose folder is directly in a config folder, or in `.agents/skill`.\n\n" +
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
			"another file declares agent %q, and OpenCode V1 takes whichever of the two it happens to find last",
			fact.Agent),
		Advice:  "merge the two files",
		Related: finding.Link(fact.Other.Start(), "the other file"),
		Detail:  "rival",
	}
}

// whyStraySkill has no cause for a problem that another rule reports.
func whyStraySkill(problem registry.Problem) (cause, advice string) {
	switch problem := problem.(type) {
	case *registry.WrongName:
		how := "by that very name"
		if strings.EqualFold(filepath.Base(problem.At.File.Path), registry.FileName) {
			how = "in capitals"
		}
		cause := fmt.Sprintf("OpenCode looks for %s %s, so %q is not a skill", registry.FileName, how, problem.Folder)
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
