package prove

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// V1 asks about a file by its path from the top of the project, or from / outside
// git. V2 asks by its path from the start folder if the file is in the project,
// and else by its absolute path.

const parent = "../"

// pathView holds the folders that paths are relative to, with slashes.
type pathView struct {
	// top is empty outside git.
	top, start string
}

func viewOf(s *opencode.Setup) pathView {
	top, start := s.Folders()
	return pathView{top: filepath.ToSlash(top), start: filepath.ToSlash(start)}
}

// StartsElsewhere reports whether the generations see even the project's own
// files under different paths, since OpenCode does not start at the top of a repository.
func (x *Crossing) StartsElsewhere() bool { return x.view.top != x.view.start }

// steps returns the names of the folders from the top down to the start.
func (v pathView) steps() []string {
	return strings.FieldsFunc(strings.TrimPrefix(v.start, v.top), func(r rune) bool { return r == '/' })
}

// neverAsked returns the paths that V2 does not make.
func (v pathView) neverAsked() []*policy.Scope {
	// No pattern can name a path that starts like the home folder but is not it.
	likeHome := []string{"~", "~/*", "$HOME", "$HOME/*"}
	var scopes []*policy.Scope
	for _, action := range opencode.PathActions {
		relative := []string{parent + "*"}
		if v.top != "" && opencode.IsFileAction(action) {
			relative = v.detours()
		}
		for _, pattern := range slices.Concat(relative, likeHome) {
			scopes = append(scopes, policy.NewScope(action, pattern))
		}
	}
	return scopes
}

// detours returns the relative paths that leave the project, and those that go up only to come down the same way.
func (v pathView) detours() []string {
	steps := v.steps()
	patterns := []string{strings.Repeat(parent, len(steps)+1) + "*"}
	for i, name := range steps {
		patterns = append(patterns, strings.Repeat(parent, len(steps)-i)+name+"/*")
	}
	return patterns
}

func fitOfPath(pattern string) Fit {
	switch {
	case strings.HasPrefix(pattern, "/"), filepath.IsAbs(pattern):
		return DeadPath
	case (strings.HasPrefix(pattern, ".") || strings.Contains(pattern, "..")) && len(restsAfter(pattern, parent)) > 0:
		return Placebound
	default:
		return Portable
	}
}

// fromTop returns the patterns that match on V2 what one matches on V1, for a
// start at the top. A pattern that starts with a wildcard is taken to mean the same.
func (v pathView) fromTop(pattern string) []string {
	fit := fitOfPath(pattern)
	if fit == Portable {
		return []string{pattern}
	}
	if fit == DeadPath || v.top == "" {
		return nil
	}
	var patterns []string
	if !strings.HasPrefix(pattern, parent) {
		patterns = []string{pattern}
	}
	for _, folder := range v.above() {
		for _, rest := range restsAfter(pattern, folder.v1) {
			if !strings.HasPrefix(rest, parent) {
				patterns = append(patterns, folder.v2+rest)
			}
		}
	}
	return patterns
}

// OutsidePath is one file outside the project, as each generation asks about it.
type OutsidePath struct{ V1, V2 string }

// NewlyMatched returns files beside and above the project that a pattern matches
// only in full, since it names a folder that the project is in. "*/src/*" does
// that for a project in ~/src. Restate does not follow this.
func (x *Crossing) NewlyMatched(pattern string) []OutsidePath {
	if !x.V1.Live() || x.view.top == "" || fitOfPath(pattern) != Portable {
		return nil
	}
	var files []OutsidePath
	for _, folder := range x.view.above() {
		for _, rest := range restsAfter(pattern, folder.v2) {
			if !slices.Contains(restsAfter(pattern, folder.v1), rest) {
				name := policy.Compile(rest).Sample()
				files = append(files, OutsidePath{V1: folder.v1 + name, V2: folder.v2 + name})
			}
		}
	}
	return files
}

// above returns the folders that hold the top, nearest first.
func (v pathView) above() []pathRegion {
	var folders []pathRegion
	up := parent
	for dir := v.top; dir != path.Dir(dir); dir = path.Dir(dir) {
		folders = append(folders, pathRegion{v1: up, v2: strings.TrimSuffix(path.Dir(dir), "/") + "/"})
		up += parent
	}
	return folders
}

// fromAnyTop returns patterns that match at least what fromTop's do, wherever the top is.
func fromAnyTop(pattern string) []string {
	var patterns []string
	if !strings.HasPrefix(pattern, parent) {
		patterns = []string{pattern}
	}
	for _, rest := range restsAfter(pattern, parent) {
		for strings.HasPrefix(rest, parent) {
			rest = rest[len(parent):]
		}
		// No slash follows the star, since the project may lie right under /.
		patterns = append(patterns, "/*"+strings.TrimLeft(rest, "*"))
	}
	return patterns
}

// restsAfter returns patterns that together match just the texts which the pattern
// matches once the prefix is put before them.
func restsAfter(pattern, prefix string) []string {
	rests := []string{pattern}
	for _, letter := range prefix {
		var next []string
		for _, rest := range rests {
			if strings.HasPrefix(rest, "*") {
				next = append(next, rest)
				rest = strings.TrimLeft(rest, "*")
			}
			if first, size := utf8.DecodeRuneInString(rest); size > 0 && (first == letter || first == '?') {
				next = append(next, rest[size:])
			}
		}
		rests = slices.Compact(slices.Sorted(slices.Values(next)))
	}
	return slices.DeleteFunc(rests, func(rest string) bool { return rest == "" })
}

// pathRegion is the files that V1 and V2 each see under one prefix.
type pathRegion struct{ v1, v2 string }

// regions splits the project's files. A later region takes its files from the earlier ones.
func (v pathView) regions() []pathRegion {
	steps := v.steps()
	var regions []pathRegion
	for up := range len(steps) + 1 {
		region := pathRegion{v2: strings.Repeat(parent, up)}
		for _, name := range steps[:len(steps)-up] {
			region.v1 += name + "/"
		}
		regions = append(regions, region)
	}
	if v.top == "" {
		return regions[:1]
	}
	return regions
}

// dependsOnStart reports whether a rule may match other files from the start
// folder than from the top. One such as *.env does not.
func (v pathView) dependsOnStart(rule *opencode.Rule) bool {
	pattern := rule.Scope.Resource.String()
	if strings.HasPrefix(pattern, "/") {
		return false
	}
	return strings.Contains(pattern, "/") || !slices.Equal(restsAfter(pattern, v.regions()[0].v1), []string{pattern})
}

// fromStart turns the rules for one action from the top's paths into the start
// folder's. Each region gets a whole list, and what lies outside the project comes last.
func (x *Crossing) fromStart(rules []*opencode.Rule, action string) []*opencode.Rule {
	rules = x.narrowedTo(rules, action)
	if !slices.ContainsFunc(rules, x.view.dependsOnStart) {
		return nil
	}
	var moved []*opencode.Rule
	for _, region := range x.view.regions() {
		for _, rule := range rules {
			for _, rest := range restsAfter(rule.Scope.Resource.String(), region.v1) {
				moved = append(moved, x.Reworded(rule, action, region.v2+rest))
			}
		}
	}
	for _, rule := range rules {
		pattern := rule.Scope.Resource.String()
		rests := restsAfter(pattern, "/")
		if x.view.top == "" {
			rests = []string{strings.TrimPrefix(pattern, "/")}
		}
		for _, rest := range rests {
			moved = append(moved, x.Reworded(rule, action, "/"+rest))
		}
	}
	return moved
}
