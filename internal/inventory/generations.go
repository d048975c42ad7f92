package inventory

import "ocvet/internal/opencode"

// loading is how one generation reads what it runs. An entry that only one of
// them starts, such as a custom tool, is listed for both: files outlive a release.
type loading struct {
	// loadsPluginFolders is set if a folder under plugins is a plugin.
	loadsPluginFolders bool
	// keepsLastPlugin is set if only the last version named of a package loads.
	keepsLastPlugin bool
	// runsSkillsAsCommands is set if a skill's text is also a command's.
	runsSkillsAsCommands bool
}

func loadingOf(generation *opencode.Generation) loading {
	if generation == opencode.V1 {
		return loading{keepsLastPlugin: true, runsSkillsAsCommands: true}
	}
	return loading{loadsPluginFolders: true}
}
