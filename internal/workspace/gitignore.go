package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// ignoreRules are git's ignore patterns that are in force in a folder. Nil is for a folder outside git.
type ignoreRules struct {
	checkout *checkout
	// patterns are those of one file in dir. They beat the outer ones.
	dir      string
	patterns []ignorePattern
	outer    *ignoreRules
	// all is set inside an ignored folder, where no pattern can bring a file back.
	all bool
}

// ignoreRulesIn returns the rules in force in a real folder of the work tree.
func (r *Repository) ignoreRulesIn(dir string, trackedOnly bool) *ignoreRules {
	if dir != r.Top {
		return r.ignoreRulesIn(filepath.Dir(dir), trackedOnly).inside(dir).withFile(dir, join(dir, ".gitignore"))
	}
	own, shared := r.dataFolders()
	if !isFile(join(own, "HEAD")) { // git itself would not accept it
		return nil
	}
	rules := &ignoreRules{checkout: r.newCheckout(own, trackedOnly)}
	return rules.withFile(dir, filepath.Join(shared, "info", "exclude")).withFile(dir, join(dir, ".gitignore"))
}

// withFile adds the patterns of an ignore file, which start from dir.
func (r *ignoreRules) withFile(dir, path string) *ignoreRules {
	if r == nil || r.all {
		return r
	}
	patterns := parseIgnoreFile(readSmall(disk{}, path))
	if len(patterns) == 0 {
		return r
	}
	return &ignoreRules{checkout: r.checkout, dir: dir, patterns: patterns, outer: r}
}

// inside returns the rules for a folder that lies directly under these, before its own file is read.
func (r *ignoreRules) inside(dir string) *ignoreRules {
	if r == nil || !r.match(dir, child{name: filepath.Base(dir), kind: Dir}) {
		return r
	}
	return &ignoreRules{checkout: r.checkout, all: true}
}

// leaveOut reports whether a folder's child is both ignored and untracked.
func (r *ignoreRules) leaveOut(dir string, c child) bool {
	if r == nil {
		return false
	}
	path := join(dir, c.name)
	return r.match(path, c) && !r.checkout.tracks(path)
}

func (r *ignoreRules) match(path string, c child) bool {
	if r.all || r.checkout.hidesIfUntracked(path) {
		return true
	}
	for rules := r; rules.outer != nil; rules = rules.outer {
		fromFile := slashPathFrom(rules.dir, path)
		for _, pattern := range slices.Backward(rules.patterns) {
			if pattern.match(fromFile, c) {
				return !pattern.negated
			}
		}
	}
	return false
}

// ignorePattern is a line of an ignore file.
type ignorePattern struct {
	glob
	negated, onlyFolders bool
	// anchored is set if it matches the path from the file's folder, and not a name at any depth.
	anchored bool
}

func parseIgnoreFile(text string) []ignorePattern {
	patterns := make([]ignorePattern, 0, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		line = trimUnescapedSpaces(strings.TrimRight(line, "\r\n"))
		if line != "" && line[0] != '#' {
			patterns = append(patterns, parseIgnorePattern(line))
		}
	}
	return patterns
}

func trimUnescapedSpaces(line string) string {
	for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
		line = line[:len(line)-1]
	}
	return line
}

func parseIgnorePattern(line string) ignorePattern {
	var p ignorePattern
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.onlyFolders = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	line = strings.TrimPrefix(line, "/")
	// For git, braces are plain text, and a closing /** does not match the folder itself.
	line = strings.ReplaceAll(strings.ReplaceAll(line, "{", `\{`), "}", `\}`)
	if strings.HasSuffix(line, "/**") {
		line += "/*"
	}
	p.glob = newGlob(line)
	return p
}

func (p ignorePattern) match(path string, c child) bool {
	if p.onlyFolders && !c.isFolder() {
		return false
	}
	if p.anchored {
		return p.matches(path)
	}
	return p.matches(c.name)
}

// glob is a pattern for paths. Its plain start and end turn most paths away at once.
type glob struct{ text, start, end string }

func newGlob(text string) glob {
	const special = `*?[]{}\`
	g := glob{text: text, start: text, end: text[strings.LastIndexAny(text, special)+1:]}
	if at := strings.IndexAny(text, special); at >= 0 {
		g.start = text[:at]
	}
	// A ** may take the slash beside it along.
	g.start = strings.TrimSuffix(g.start, "/")
	g.end = strings.TrimPrefix(g.end, "/")
	return g
}

func (g glob) matches(path string) bool {
	if !strings.HasPrefix(path, g.start) || !strings.HasSuffix(path, g.end) {
		return false
	}
	matched, _ := doublestar.Match(g.text, path) // a broken pattern matches nothing
	return matched
}
