package analyzers

import (
	"fmt"
	"path/filepath"
	"slices"

	"ocvet/internal/finding"
	"ocvet/registry"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "duplicate-skill", Level: finding.Warning,
		Summary: "Two skills with one id, of which only one loads.",
		Doc: "In V2 the later source wins: `.claude`, `.agents`, the global folder, `.opencode`, then the `skills` " +
			"key. In V1 the winner varies from run to run. It is a note if the two have the same text, or if " +
			"one is the same skill's copy for another tool, in `.claude` or `.agents`.",
	},
	Bad: Example{}.withSkill("pdf").
		with(".claude/skills/pdf/SKILL.md", "---\nname: pdf\ndescription: Fills in forms.\n---"),
	Good: Example{}.withSkill("pdf"),
	Run:  findDuplicateSkills,
})

func findDuplicateSkills(p *Pass) {
	if !p.speaksForSkills() {
		return
	}
	message := "another skill has the id %q, and OpenCode loads it in place of this one"
	other := "this one loads"
	if p.Generation.Skills == registry.ByName {
		message = "another skill has the name %q, and which of the two OpenCode V1 loads varies from run to run"
		other = "the other one"
	}
	inEachToolsFolder := slices.DeleteFunc(slices.Clone(p.Skills.Twins), func(twin registry.Twin) bool {
		return !isInEachToolsFolder(twin)
	})
	for _, twin := range p.Skills.Twins {
		// One such pair may be an accident, unless both say the same or are other tools'. Several are a set.
		isOnPurpose := len(inEachToolsFolder) > 1 || twin.Loser.Description == twin.Winner.Description ||
			twin.Loser.Shared && twin.Winner.Shared
		f := finding.Finding{
			At:      twin.Loser.At(),
			Message: fmt.Sprintf(message, twin.Loser.ID),
			Advice:  "rename or remove one of them",
			Related: finding.Link(twin.Winner.At(), other),
			Habit:   "twin",
		}
		switch {
		case twin.SameText:
			f.Level = finding.Note
			f.Message += "; their text is the same"
		case isInEachToolsFolder(twin) && isOnPurpose:
			f.Level = finding.Note
			f.Message += "; one looks like a copy for another tool"
		}
		p.Report(f)
	}
}

// isInEachToolsFolder reports whether twins stand where an installer puts a skill once for each tool.
func isInEachToolsFolder(twin registry.Twin) bool {
	const toTop = "../../../.." // from .claude/skills/NAME/SKILL.md
	// The top of a repository may be both a home folder and a project.
	areSideBySide := filepath.Join(twin.Loser.Path, toTop) == filepath.Join(twin.Winner.Path, toTop)
	return (twin.Loser.Shared || twin.Winner.Shared) && (areSideBySide || twin.Loser.Project == twin.Winner.Project)
}
