package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// A sample is a setup that nobody starts OpenCode in: a fixture, an example, a template or an old copy.
// The last word of a folder's name gives it away, as in test-fixtures or .opencode.bak.

// sampleNames are the last words of the folders that hold some kind of sample.
type sampleNames struct {
	// holders hold nothing but samples.
	holders []string
	// outer may be projects themselves, but what lies in their subfolders is a sample.
	outer []string
}

var (
	fixtureNames = sampleNames{
		holders: []string{"fixture", "fixtures", "testdata", "golden", "snapshots"},
		outer:   []string{"test", "tests"},
	}
	copyNames = sampleNames{
		holders: []string{
			"example", "examples", "sample", "samples", "template", "templates",
			"backup", "backups", "bak", "old", "archive", "archived", "deprecated",
		},
		outer: []string{"doc", "docs", "import", "imports", "reference", "references", "vendor"},
	}
)

// holderOf returns the folder that makes a sample of a setup, or "". Both paths start from the root.
func (n sampleNames) holderOf(dir string) string {
	names := strings.Split(filepath.ToSlash(dir), "/")
	for i, name := range names {
		word := lastWord(name)
		if slices.Contains(n.holders, word) || slices.Contains(n.outer, word) && i < len(names)-1 {
			return strings.Join(names[:i+1], "/")
		}
	}
	return ""
}

func lastWord(name string) string {
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) }
	name = strings.TrimRightFunc(strings.ToLower(name), isBreak)
	return name[strings.LastIndexFunc(name, isBreak)+1:]
}

// sampleFinder tells the samples among the folders that a walk found.
type sampleFinder struct {
	discovery *Discovery
	hints     Hints
	// hasOriginal is set if some setup is no sample. Without one, the examples are what the repository is for.
	hasOriginal bool
}

func (d *Discovery) newSampleFinder(found *walk) sampleFinder {
	finder := sampleFinder{discovery: d, hints: found.hints, hasOriginal: true}
	isOriginal := func(dir *folder) bool { return finder.holderOf(dir.Path) == "" }
	finder.hasOriginal = slices.ContainsFunc(slices.Concat(found.globals, found.projects), isOriginal)
	return finder
}

// holderOf returns the folder that makes a sample of the setup in a folder, or "".
func (f sampleFinder) holderOf(dir string) string {
	fromRoot, _ := Relative(f.discovery.root.Path, dir)
	holder := fixtureNames.holderOf(fromRoot)
	if holder == "" && f.hasOriginal {
		holder = copyNames.holderOf(fromRoot)
	}
	if holder == "" || slices.Contains(f.hints.Globals, dir) || f.discovery.inNestedRepository(dir) {
		return ""
	}
	return holder
}
