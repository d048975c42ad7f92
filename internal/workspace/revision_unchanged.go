package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

// fewestToSkip is how many folders there must be for asking git to cost less than reading them.
const fewestToSkip = 100

// UnchangedFolders returns the folders that hold a Markdown file of the name, and
// that git knows to be the same in two trees, with all that is in them. It returns
// none unless the old tree is a revision of the same folder, or if there are few.
func UnchangedFolders(old, current *Tree, fileName string) map[string]bool {
	base, isRevision := old.store.(*revision)
	if !isRevision || old.Root != current.Root || len(base.readers[0].expected[fileName]) < fewestToSkip {
		return nil
	}
	changed, known := base.changedIn(current)
	// An ignore list decides what is installed of folders that have not changed.
	isMark := func(path string) bool { return isMarkFile(filepath.Base(path)) }
	if !known || slices.ContainsFunc(changed, isMark) {
		return nil
	}
	// What a link leads to can change while the link does not.
	touched := foldersAround(slices.Concat(changed, base.links))
	unchanged := map[string]bool{}
	for dir := range base.dirs {
		file, exists := base.objects[join(dir, fileName)]
		// Git does not say what has changed inside a submodule.
		if exists && file.reader == base.readers[0] && !touched[dir] {
			unchanged[dir] = true
		}
	}
	return unchanged
}

// foldersAround returns the paths, and every folder above one of them.
func foldersAround(paths []string) map[string]bool {
	around := map[string]bool{}
	for _, path := range paths {
		for ; !around[path]; path = filepath.Dir(path) {
			around[path] = true
		}
	}
	return around
}

// changedIn returns the paths that may differ in another tree, if git can tell.
func (r *revision) changedIn(other *Tree) ([]string, bool) {
	repository := r.env.GitIn(other.Root)
	var paths []string
	for _, query := range r.queriesFor(other) {
		out, err := repository.Git(other.Root, query...)
		if err != nil {
			return nil, false
		}
		for path := range strings.FieldsFuncSeq(out, func(c rune) bool { return c == 0 }) {
			paths = append(paths, filepath.Join(other.Root, path))
		}
	}
	return paths, true
}

// queriesFor returns the git commands that together list what differs in another tree.
func (r *revision) queriesFor(other *Tree) [][]string {
	namesOnly := []string{"-z", "--name-only", "--no-renames", "--relative", "--ignore-submodules=dirty", r.id}
	if theirs, isRevision := other.store.(*revision); isRevision {
		return [][]string{slices.Concat([]string{"diff-tree", "-r"}, namesOnly, []string{theirs.id})}
	}
	return [][]string{
		slices.Concat(r.withoutFilters(other.Root), []string{"diff-index"}, namesOnly),
		{"ls-files", "-z", "--others", "--exclude-standard", "--directory"},
	}
}

// withoutFilters returns the options that switch off the programs which git would
// run on a file whose time stamp leaves it in doubt.
func (r *revision) withoutFilters(dir string) []string {
	// It fails if there are none.
	names, _ := r.env.GitIn(dir).Git(dir, "config", "--name-only", "--get-regexp", `^filter\..*\.(clean|process)$`)
	var options []string
	for name := range strings.Lines(names) {
		options = append(options, "-c", strings.TrimSuffix(name, "\n")+"=")
	}
	return options
}
