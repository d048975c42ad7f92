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

// This file is the part of stray-file about notes that OpenCode takes for an agent or a skill.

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
		Habit:  "notes as an agent",
	})
}

func isNotesAsSkill(skill *registry.Skill) bool {
	return skill.Loose() && skill.DescriptionAt.File == nil && !skill.Templated && isNotes(skill.Folder)
}

func (p *Pass) checkNotesAsSkill(skill *registry.Skill) {
	if !isNotesAsSkill(skill) {
		return
	}
	f := finding.Finding{
		At: skill.File.Start(),
		Message: fmt.Sprintf("OpenCode loads every .md file at the top of a skill folder, "+
			"so this becomes the skill %q", skill.Folder),
		Advice: moveNotesOut,
	}
	if p.HasNoSign() {
		f.Level = finding.Note
		f.Message += " (V1 passes over it)"
	}
	p.Report(f)
}
