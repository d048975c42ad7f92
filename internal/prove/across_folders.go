package prove

import (
	"cmp"
	"path/filepath"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

// skillFolders are the folders outside the project that hold skills. V1 opens
// each skill's own folder to agents. A restated list names the folders above
// them, which is shorter and holds for the skills to come as well.
type skillFolders struct {
	// each holds the pattern for each skill's folder.
	each map[string]bool
	// sources are the patterns for the folders above.
	sources []string
}

// skillSource is a folder of skills, where it is read and where it is installed.
type skillSource struct{ read, installed string }

func skillFoldersOf(s *opencode.Setup) skillFolders {
	folders := skillFolders{each: map[string]bool{}}
	sources := usualSkillSources(s)
	top, start := s.Folders()
	for _, dir := range s.Skills.Folders {
		folders.each[allIn(dir)] = true
		holder := slices.IndexFunc(sources, func(from skillSource) bool { return workspace.Holds(from.read, dir) })
		switch {
		case holder >= 0:
			folders.sources = append(folders.sources, allIn(sources[holder].installed))
		case s.Live() && !workspace.Holds(cmp.Or(top, start), dir):
			folders.sources = append(folders.sources, allIn(dir))
		}
	}
	slices.Sort(folders.sources)
	folders.sources = slices.Compact(folders.sources)
	return folders
}

func usualSkillSources(s *opencode.Setup) []skillSource {
	search := s.SearchPath
	var sources []skillSource
	add := func(dirs []workspace.Entry, installed string, names ...string) {
		for _, dir := range dirs {
			for _, name := range names {
				read := s.Tree().Find(dir, name).Path
				sources = append(sources, skillSource{read: read, installed: filepath.Join(installed, name)})
			}
		}
	}
	add(search.Globals, search.XDG("XDG_CONFIG_HOME", ".config"), "skill", "skills")
	add(search.Homes, search.Home, ".claude/skills", ".agents/skills")
	return sources
}

// isInOwnProject reports whether a pattern is for a folder that needs no opening, as a reference's may be.
// The home folder does not count as a project, since OpenCode's own folders are in it.
func isInOwnProject(s *opencode.Setup, pattern string) bool {
	return s.InProject(filepath.FromSlash(pattern)) && !s.InProject(s.SearchPath.Home)
}

func allIn(dir string) string { return filepath.ToSlash(dir) + "/*" }
