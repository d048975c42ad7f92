package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// A sample is a setup that nobody starts OpenCode in: a fixture, an example, a template or an old copy.
// The last word of a folder's name gives it away, as in test-fixtures. In doubt, a setup is real.

// sampleNames are the last words of the folders that hold some kind of sample.
type sampleNames struct {
	// holders hold nothing but samples.
	holders []string
	// outer may be projects themselves, but what lies in their subfolders is a sample.
	outer []string
	// needOriginal is set if, without a real setup beside them, these are what the repository is for.
	needOriginal bool
	// mayBePackages is set if real parts of programs have these names too.
	mayBePackages bool
}

var kindsOfSamples = []sampleNames{
	{holders: []string{"fixture", "fixtures", "testdata"}},
	{holders: []string{"example", "examples", "sample", "samples"}, needOriginal: true},
	{
		holders: []string{
			"template", "templates", "backup", "backups", "bak", "old", "archive", "archived", "deprecated",
			"legacy",
		},
		outer:         []string{"test", "tests", "doc", "docs", "import", "imports", "vendor"},
		needOriginal:  true,
		mayBePackages: true,
	},
}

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

// findSamples returns, by path, the folder that makes a sample of each setup which is one.
func (d *Discovery) findSamples(found *walk) map[string]string {
	var suspects, others []*folder
	for _, dir := range slices.Concat(found.globals, found.projects) {
		isSuspect := d.sampleHolder(dir, kindsOfSamples) != "" && !slices.Contains(found.hints.Globals, dir.Path)
		if isSuspect {
			suspects = append(suspects, dir)
		} else {
			others = append(others, dir)
		}
	}
	kinds := slices.Clone(kindsOfSamples)
	if suspects != nil && !slices.ContainsFunc(others, d.Tree.holdsRulesOrAgents) {
		kinds = slices.DeleteFunc(kinds, func(kind sampleNames) bool { return kind.needOriginal })
	}
	samples := map[string]string{}
	for _, dir := range suspects {
		samples[dir.Path] = d.sampleHolder(dir, kinds)
	}
	return samples
}

// sampleHolder returns the folder that makes one of the kinds of sample of a setup, or "".
func (d *Discovery) sampleHolder(dir *folder, kinds []sampleNames) string {
	fromRoot, _ := Relative(d.root.Path, dir.Path)
	for _, kind := range kinds {
		holder := kind.holderOf(fromRoot)
		if holder == "" || kind.mayBePackages && d.Tree.isProgram(dir.Entry) {
			continue
		}
		userIsInside := Holds(filepath.Join(d.root.Path, holder), d.Tree.env.Dir)
		if !userIsInside && !d.inNestedRepository(dir.Path) {
			return holder
		}
	}
	return ""
}

// holdsRulesOrAgents reports whether a global or a project's folder has a setup that decides what agents may do.
func (t *Tree) holdsRulesOrAgents(dir *folder) bool {
	dotFolder := t.Child(dir.Entry, ".opencode")
	if t.holdsAny(dotFolder, "agent", "agents") || dir.global && t.holdsAny(dir.Entry, "agent", "agents") {
		return true
	}
	keys := []string{`"permission`, `"agent`, `"tools"`}
	return t.configMentions(dir.Entry, keys) || t.configMentions(dotFolder, keys)
}
