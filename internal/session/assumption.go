package session

import (
	"fmt"
	"path/filepath"

	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// Note says under which reading a pair was compared, and how to rule that out. It is "" for the likeliest reading.
func (p Pair) Note() string {
	assumption := p.Assumption
	var condition, setting string
	switch {
	case assumption.NotInstalled != "":
		folder, _ := workspace.Relative(p.After.Tree().Root, assumption.NotInstalled)
		folder = filepath.ToSlash(folder)
		condition = fmt.Sprintf("the new folder %s is not installed as the global one", folder)
		setting = fmt.Sprintf(`"global": [%q]`, folder)
	case assumption.PlainNames:
		condition = "no dotfile manager installs these files, as none did before"
		setting = `"global": [FOLDER]`
	case assumption.OldLists:
		return "this holds if the change to stow's or chezmoi's own files has no effect; " +
			"to rule that out, first commit that change alone"
	case assumption.NewSource:
		return "this holds because chezmoi now installs from another folder of the repository"
	case assumption.Generation != nil:
		condition = fmt.Sprintf("OpenCode %s reads these files", assumption.Generation)
		setting = fmt.Sprintf(`"host": %q`, assumption.Generation.Other().Name)
	default:
		return ""
	}
	const format = "this holds if %s; to rule that out, first commit %s to %s"
	return fmt.Sprintf(format, condition, setting, settings.FileName)
}
