package prove

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// doubtRemovals records each new order to chezmoi to delete files that may hold rules.
func (c *comparison) doubtRemovals() {
	removals := c.after.Tree().Removals(c.after.SearchPath)
	if len(removals) == 0 {
		return
	}
	known := map[string]bool{}
	for _, removal := range c.before.Tree().Removals(c.before.SearchPath) {
		known[removal.Target] = true
	}
	for _, removal := range removals {
		path := "~/" + removal.Target
		// What has just left the repository is compared as it was there.
		isTidying := c.before.Find(path).Kind != workspace.Missing && c.after.Find(path).Kind == workspace.Missing
		if !known[removal.Target] && !isTidying {
			c.Doubts = append(c.Doubts, Doubt{Kind: DoubtRemoval, At: removal.At})
		}
	}
}

// doubtInstallSteps records each script or archive that may write rules, and whose text only one side has.
func (c *comparison) doubtInstallSteps() {
	// Every project is stacked on the same home folder.
	if c.after.SearchPath.Role == workspace.Project {
		return
	}
	before := c.before.Tree().InstallSteps(c.before.SearchPath)
	after := c.after.Tree().InstallSteps(c.after.SearchPath)
	doubted := map[string]bool{}
	doubt := func(s *opencode.Setup, files, others []*source.File) {
		for _, file := range files {
			isSame := func(other *source.File) bool { return other.Text == file.Text }
			if path := pathInTree(s, file); !doubted[path] && !slices.ContainsFunc(others, isSame) {
				doubted[path] = true
				// The place has no text, as an archive's is not for people.
				c.Doubts = append(c.Doubts, Doubt{Kind: DoubtInstallStep, At: s.StartOf(workspace.Entry{Real: file.Real})})
			}
		}
	}
	doubt(c.after, after, before)
	doubt(c.before, before, after)
}
