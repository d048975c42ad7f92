package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "stray-file", Level: finding.Warning,
		Summary: "A file that becomes an agent or a skill by accident, or keeps skills from loading.",
		Doc: "Every `.md` file in an agent folder is an agent, a README too. In V2 so is every one at the top of a " +
			"skill folder, and a `SKILL.md` there hides all the skills beside it. `skill.md` in lower case is not " +
			"a skill. To keep such a file, name it under `exclude` in the settings.",
	},
	Bad:  Example{}.with("agents/README.md", "My agents."),
	Good: config("{}").with("README.md", "My agents."),
	Run:  findStrayFiles,
})

func findStrayFiles(p *Pass) {
	for fact := range opencode.FactsOf[*opencode.UnreadConfig](p.Setup) {
		f := unreadConfig(fact)
		f.Message += p.loss(fact.Details())
		p.Report(f)
	}
	for fact := range opencode.FactsOf[*opencode.RivalAgentFile](p.Setup) {
		p.Report(rivalAgentFile(fact))
	}
	for _, layer := range p.freshLayers {
		p.checkNotesAsAgent(layer)
	}
	for _, skill := range p.Skills.Skills {
		p.checkNotesAsSkill(skill)
	}
	for _, twin := range p.Skills.Twins {
		p.checkNotesAsSkill(twin.Loser)
	}
	for _, problem := range p.Skills.Problems {
		if cause, advice := whyStraySkill(problem); cause != "" {
			p.Report(finding.Finding{At: problem.Place(), Message: cause, Advice: advice, Detail: "skill file"})
		}
	}
}

func unreadConfig(fact *opencode.UnreadConfig) finding.Finding {
	return finding.Finding{
		At:      fact.At,
		Message: fmt.Sprintf("OpenCode %s does not read %s here", fact.Generation, fact.Name),
		Advice:  "move its settings to opencode.json",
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
