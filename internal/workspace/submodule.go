package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/lazy"
)

// submoduleAddress returns where .gitmodules says that a submodule is fetched from, or "".
func (t *Tree) submoduleAddress(path string) string {
	top := t.env.GitIn(filepath.Dir(path)).Top
	if !Holds(top, path) {
		return ""
	}
	var text string
	if r, isRevision := t.store.(*revision); isRevision && !Holds(t.Root, top) {
		text, _ = t.env.GitIn(top).Git(top, "cat-file", "blob", "--end-of-options", r.tree+":.gitmodules") // it may have none
	} else {
		text = readSmall(t.store, join(top, ".gitmodules"))
	}
	for section := range strings.SplitSeq(text, "[submodule") {
		if slices.Contains(valuesOf(section, "path"), slashPathFrom(top, path)) {
			return strings.Join(slices.Concat(valuesOf(section, "url"), valuesOf(section, "branch")), " ")
		}
	}
	return ""
}

var (
	// namesSettings matches what people call a repository of settings, and not a library.
	namesSettings = lazy.Regexp(`(?i)dotfile|opencode|(^|[^a-z])(dots|configs?|home|agents|skills)($|[^a-z])`)
	// holdsOwnProject matches the place of one of a team's own programs, in which OpenCode may well be started.
	holdsOwnProject = lazy.Regexp(`^(apps?|services|packages|projects|repos|(front|back)end|api|web)(/|$)`)
)

// SuggestsSetup reports whether a submodule's path from the root, with slashes, is that of settings or of a project.
func SuggestsSetup(submodule string) bool {
	return namesSettings().MatchString(path.Base(submodule)) || holdsOwnProject().MatchString(submodule)
}

// likelySetups returns the submodules that are not here, and whose names suggest that they hold a setup.
func (d *Discovery) likelySetups() []Entry {
	return slices.DeleteFunc(slices.Clone(d.Submodules), func(submodule Entry) bool {
		return !SuggestsSetup(slashPathFrom(d.root.Path, submodule.Path))
	})
}
