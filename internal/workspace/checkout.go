package workspace

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// checkout is what git knows of a work tree on the disk. Starting git takes as long
// as a small check, so it is asked only when its answer matters.
type checkout struct {
	*Repository
	index func() *index
	// wholePaths is the index's own bytes if those spell out every tracked path, else "".
	wholePaths func() string
	// absent holds the files that a sparse checkout leaves out.
	absent additions
	// submodules holds the folders that .gitmodules names.
	submodules map[string]bool
	// trackedOnly is set if no untracked file is to be seen.
	trackedOnly bool
}

// index lists what git tracks, as paths from the top with slashes.
type index struct {
	// paths are sorted. skipped are those that need not be on the disk.
	paths, skipped []string
}

func (r *Repository) newCheckout(dataFolder string, trackedOnly bool) *checkout {
	indexFile := cmp.Or(r.indexFile, join(dataFolder, "index"))
	c := &checkout{
		Repository:  r,
		index:       sync.OnceValue(r.readIndex),
		wholePaths:  sync.OnceValue(func() string { return readWholePaths(indexFile) }),
		absent:      additions{},
		submodules:  r.readSubmodules(),
		trackedOnly: trackedOnly,
	}
	isSparse := isFile(filepath.Join(dataFolder, "info", "sparse-checkout"))
	if isSparse && c.index() != nil {
		for _, path := range c.index().skipped {
			c.absent.add(filepath.Join(r.Top, path), notCheckedOut)
		}
	}
	return c
}

// readIndex returns nil if git cannot be asked.
func (r *Repository) readIndex() *index {
	out, err := r.Git(r.Top, "ls-files", "-z", "-t", "--cached")
	if err != nil {
		return nil
	}
	tracked := &index{}
	for line := range strings.SplitSeq(strings.TrimSuffix(out, "\x00"), "\x00") {
		status, path, _ := strings.Cut(line, " ")
		tracked.paths = append(tracked.paths, path)
		if status == "S" {
			tracked.skipped = append(tracked.skipped, path)
		}
	}
	return tracked
}

func (r *Repository) readSubmodules() map[string]bool {
	folders := map[string]bool{}
	for _, path := range settingsIn(join(r.Top, ".gitmodules"), "path") {
		folders[filepath.Join(r.Top, path)] = true
	}
	return folders
}

func (c *checkout) tracks(path string) bool {
	path = slashPathFrom(c.Top, path)
	// Nearly all that is ignored is untracked, and that shows without git.
	paths := c.wholePaths()
	if paths != "" && !strings.Contains(paths, path+"\x00") && !strings.Contains(paths, path+"/") {
		return false
	}
	return c.index().tracks(path)
}

// readWholePaths returns a small index file of version 2 or 3, in which each path stands whole and
// ends in a zero byte. Version 4 shortens the paths, and a split or sparse index leaves some out.
func readWholePaths(indexFile string) string {
	const largest = 256 << 10
	text, _ := disk{}.read(indexFile, largest) // git is asked instead
	isPlain := strings.HasPrefix(text, "DIRC\x00\x00\x00\x02") || strings.HasPrefix(text, "DIRC\x00\x00\x00\x03")
	isPartial := strings.Contains(text, "link\x00") || strings.Contains(text, "sdir\x00")
	if !isPlain || isPartial || len(text) == largest {
		return ""
	}
	return text
}

// tracks reports whether git tracks a file, or anything in a folder. If git could
// not be asked, everything counts as tracked, so that nothing is left out.
func (tracked *index) tracks(path string) bool {
	if tracked == nil {
		return true
	}
	if _, found := slices.BinarySearch(tracked.paths, path); found {
		return true
	}
	next, _ := slices.BinarySearch(tracked.paths, path+"/")
	return next < len(tracked.paths) && strings.HasPrefix(tracked.paths[next], path+"/")
}

// homeFolders are where OpenCode reads from the home folder.
var homeFolders = []string{".config/opencode/", ".opencode/", ".claude/skills/", ".agents/skills/"}

// hidesIfUntracked reports whether a path is left out, unless it is tracked, whatever the ignore files say.
func (c *checkout) hidesIfUntracked(path string) bool {
	if c.trackedOnly || !c.Bare() {
		return c.trackedOnly
	}
	// The work tree of a bare repository is a whole home folder, of which little is meant for it.
	path = slashPathFrom(c.Top, path) + "/"
	return !slices.ContainsFunc(homeFolders, func(folder string) bool {
		return strings.HasPrefix(path, folder) || strings.HasPrefix(folder, path)
	})
}

// complete adds to a folder's listing what is not checked out.
func (c *checkout) complete(dir string, children []child, err error) ([]child, error) {
	for i, held := range children {
		if held.kind == Dir && len(c.submodules) > 0 && c.isEmptySubmodule(join(dir, held.name)) {
			children[i].kind = Unknown
		}
	}
	return c.absent.addTo(dir, children, err)
}

func (c *checkout) isEmptySubmodule(path string) bool {
	if !c.submodules[path] {
		return false
	}
	held, err := os.ReadDir(path)
	return err == nil && len(held) == 0
}

// objectID returns the id that the index holds for a path, or "".
func (r *Repository) objectID(path string) string {
	out, _ := r.Git(r.Top, "ls-files", "--stage", "--", ":(literal)"+slashPathFrom(r.Top, path))
	if fields := strings.Fields(out); len(fields) > 1 {
		return fields[1]
	}
	return ""
}
