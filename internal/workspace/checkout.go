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
	index     func() *index
	indexFile func() indexFile
	isSparse  func() bool
	// absent returns the files that a sparse checkout leaves out.
	absent func() additions
	// submodules returns the folders that are to hold other repositories, and whether .gitmodules names each.
	submodules func() map[string]bool
	// trackedOnly is set if no untracked file is to be seen.
	trackedOnly bool
}

func (r *Repository) newCheckout(dataFolder string, trackedOnly bool) *checkout {
	c := &checkout{Repository: r, index: sync.OnceValue(r.readIndex), trackedOnly: trackedOnly}
	c.indexFile = sync.OnceValue(func() indexFile { return readIndexFile(cmp.Or(r.indexFile, join(dataFolder, "index"))) })
	c.isSparse = sync.OnceValue(func() bool { return isFile(filepath.Join(dataFolder, "info", "sparse-checkout")) })
	c.absent = sync.OnceValue(c.findAbsent)
	c.submodules = sync.OnceValue(c.findSubmodules)
	return c
}

// skipped returns git's id for each file that a sparse checkout need not have, by its path from the top.
func (c *checkout) skipped() map[string]string {
	if !c.isSparse() || c.index() == nil {
		return nil
	}
	return c.index().skipped
}

func (c *checkout) findAbsent() additions {
	absent := additions{}
	for path := range c.skipped() {
		absent.add(filepath.Join(c.Top, path), notCheckedOut)
	}
	// One that is only staged needs no folder, and will be committed all the same.
	for path, isNamed := range c.submodules() {
		if !isNamed && At(path).Kind == Missing {
			absent.add(path, Unknown)
		}
	}
	return absent
}

// findSubmodules asks git only if the index may have one that .gitmodules does not name.
func (c *checkout) findSubmodules() map[string]bool {
	paths := settingsIn(join(c.Top, ".gitmodules"), "path")
	folders := map[string]bool{}
	if c.indexFile().mayHaveOtherSubmodules(paths) && c.index() != nil {
		for _, path := range c.index().submodules {
			folders[filepath.Join(c.Top, path)] = false
		}
	}
	for _, path := range paths {
		folders[filepath.Join(c.Top, path)] = true
	}
	return folders
}

func (c *checkout) tracks(path string) bool {
	path = slashPathFrom(c.Top, path)
	// Nearly all that is ignored is untracked, and that shows without git.
	return c.indexFile().mayTrack(path) && c.index().tracks(path)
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
	submodules := c.submodules()
	for i, held := range children {
		if held.kind == Dir && len(submodules) > 0 && c.isEmptySubmodule(join(dir, held.name)) {
			children[i].kind = Unknown
		}
	}
	return c.absent().addTo(dir, children, err)
}

func (c *checkout) isEmptySubmodule(path string) bool {
	if _, isSubmodule := c.submodules()[path]; !isSubmodule {
		return false
	}
	held, err := os.ReadDir(path)
	return err == nil && (len(held) == 0 || len(held) == 1 && held[0].Name() == ".git")
}

// objectID returns the id that the index holds for a path, or "".
func (r *Repository) objectID(path string) string {
	out, _ := r.Git(r.Top, "ls-files", "--stage", "--", ":(literal)"+slashPathFrom(r.Top, path))
	if fields := strings.Fields(out); len(fields) > 1 {
		return fields[1]
	}
	return ""
}
