package opencode

import (
	"strings"

	"ocvet/internal/lazy"
)

var homeFolder = lazy.Regexp(`^(~|\$HOME|/(home|Users)/[^/]+)/`)

// BelowRoot returns the part of a full path that V1 sees from a typical project:
// what follows the home folder, or else the root. It reports false for a relative path.
func BelowRoot(pattern, home string) (rest string, full bool) {
	if rest, inHome := strings.CutPrefix(pattern, home+"/"); inHome {
		return rest, true
	}
	if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "~") && !strings.HasPrefix(pattern, "$") {
		return pattern, false
	}
	return strings.CutPrefix(homeFolder().ReplaceAllString(pattern, "/"), "/")
}

// RelativeForms returns patterns for all that V1 may ask about a full path's
// pattern, from a project anywhere but inside the folder that it names. It also
// returns the end that they all share. There are none for a relative path.
func RelativeForms(pattern, home string) (forms []string, shared string) {
	shared, full := BelowRoot(pattern, home)
	if !full {
		return nil, ""
	}
	// The git root may be beside the path, or just above it. Outside git it is /.
	forms = []string{"../" + shared, "../*/" + shared, shared}
	if shared != pattern[1:] {
		forms = append(forms, "home/*/"+shared, "Users/*/"+shared, "*/"+shared)
	}
	// It may also share folders with the path, as ~/.config/nvim does with ~/.config/gh.
	for strings.Count(LiteralStart(shared), "/") > 1 {
		_, shared, _ = strings.Cut(shared, "/")
		forms = append(forms, "../"+shared, "../*/"+shared, shared)
	}
	return forms, shared
}

// LiteralStart returns a pattern up to its first wildcard.
func LiteralStart(pattern string) string { return pattern[:strings.IndexAny(pattern+"*", "*?")] }

// IsUnseenPath reports whether a rule names a full path where OpenCode sees only relative ones.
func (s *Setup) IsUnseenPath(r *Rule) bool {
	_, isFullPath := BelowRoot(r.Resource, s.SearchPath.Home)
	return isFullPath && s.Generation.RelativePaths && (IsFileAction(r.Action) || !r.Scope.Action.IsLiteral())
}

// FirstName returns the file or folder that a relative pattern starts with. It is "" if that has a wildcard.
func FirstName(pattern string) string {
	name, _, _ := strings.Cut(pattern, "/")
	if strings.ContainsAny(name, "*?") || name == "." || name == ".." {
		return ""
	}
	return name
}
