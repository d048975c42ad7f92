package workspace

import (
	"path/filepath"
	"slices"
	"strings"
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
