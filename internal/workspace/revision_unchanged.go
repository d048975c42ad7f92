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
	for path, dir := range base.dirs {
		// Git does not say what has changed inside a submodule.
		if dir.find(fileName).kind != Missing && dir.reader == base.readers[0] && !touched[path] {
			unchanged[path] = true
		}
	}
	return unchanged
}

// changedIn returns the paths that may differ in another tree, if git can tell.
func (r *revision) changedIn(other *Tree) ([]string, bool) {
	names, err := r.namesChangedIn(other)
	for i, name := range names {
		names[i] = filepath.Join(other.Root, name)
	}
	return names, err == nil
}

// namesChangedIn is changedIn with paths from the root.
func (r *revision) namesChangedIn(other *Tree) ([]string, error) {
	dir := other.Root
	namesOnly := []string{"-z", "--name-only", "--no-renames", "--relative", "--ignore-submodules=dirty"}
	namesOnly = append(namesOnly, "--end-of-options", r.tree)
	if theirs, isRevision := other.store.(*revision); isRevision {
		return r.records(dir, slices.Concat([]string{"diff-tree", "-r"}, namesOnly, []string{theirs.tree}))
	}
	changed, err := r.records(dir, slices.Concat(r.withoutFilters(dir), []string{"diff-index"}, namesOnly))
	if err != nil {
		return nil, err
	}
	unwatched, err := r.unwatched(dir)
	return append(changed, unwatched...), err
}

// unwatched returns the files whose changes git does not look for: the untracked
// ones, and those marked assume-unchanged or skip-worktree.
func (r *revision) unwatched(dir string) ([]string, error) {
	query := []string{"ls-files", "-z", "-v", "--cached", "--others", "--exclude-standard", "--directory"}
	records, err := r.records(dir, query)
	const ordinary = "H"
	var names []string
	for _, record := range records {
		if tag, name, _ := strings.Cut(record, " "); tag != ordinary {
			names = append(names, name)
		}
	}
	return names, err
}

// records runs a git command that ends each record with a zero byte.
func (r *revision) records(dir string, query []string) ([]string, error) {
	out, err := r.env.GitIn(dir).Git(dir, query...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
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
