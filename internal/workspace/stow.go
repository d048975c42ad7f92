package workspace

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// stowNames are the folders that matter here, as stow --dotfiles spells them.
var stowNames = []string{"dot-config", "dot-opencode", "dot-claude", "dot-agents", "dot-local"}

func isStowName(name string) bool { return slices.Contains(stowNames, name) }

// isStowed reports whether a child has a use only once it is installed. A .opencode may be a project's.
func isStowed(c child) bool { return c.name == ".config" || isStowName(c.name) }

// stowLists are the ignore lists in one folder. Their patterns match a path
// from the package that starts with a slash.
type stowLists struct {
	// local is the folder's list as a package, and options what its .stowrc ignores.
	local, options []*regexp.Regexp
	// unclear is set if a pattern uses more of Perl than Go has.
	unclear   bool
	noFolding bool
}

func (s *stowLists) read(name, text string) {
	switch name {
	case ".stow-local-ignore":
		s.readLocal(text)
	case ".stowrc":
		s.readOptions(text)
	}
}

func (s *stowLists) readLocal(text string) {
	comment := regexp.MustCompile(`(^|\s+)#.*`)
	for line := range strings.Lines(text) {
		pattern := strings.TrimSpace(comment.ReplaceAllString(line, ""))
		switch {
		case strings.Contains(pattern, "/"):
			s.add(&s.local, "(^|/)("+pattern+")(/|$)")
		case pattern != "":
			s.add(&s.local, "/("+strings.TrimPrefix(pattern, "^")+")$")
		}
	}
}

func (s *stowLists) readOptions(text string) {
	s.noFolding = slices.Contains(strings.Fields(text), "--no-folding")
	option := regexp.MustCompile(`(?m)^[^#\n]*?--ignore[= ]\s*(\S+)|[ \t]--ignore[= ](\S+)`)
	for _, match := range option.FindAllStringSubmatch(text, -1) {
		pattern := strings.Trim(match[1]+match[2], `'"`)
		if rest, anchored := strings.CutPrefix(pattern, "^"); anchored {
			pattern = "^/" + rest
		}
		s.add(&s.options, "("+pattern+")$")
	}
}

func (s *stowLists) add(list *[]*regexp.Regexp, pattern string) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		s.unclear = true
		return
	}
	*list = append(*list, compiled)
}

// stowListsOf returns the lists that apply to a package: its own, and the options of the folder above.
func (t *Tree) stowListsOf(dir string) stowLists {
	own, _ := t.savedListing(dir) // an unreadable folder has none
	lists := own.dotfiles.stow
	if dir == t.Root {
		return lists
	}
	outer, _ := t.savedListing(filepath.Dir(dir))
	lists.options = slices.Concat(lists.options, outer.dotfiles.stow.options)
	lists.noFolding = lists.noFolding || outer.dotfiles.stow.noFolding
	return lists
}

// stowPackage returns a folder's real path if it has ignore lists as a package, else "".
func (t *Tree) stowPackage(dir Entry) string {
	if t.plainNames || t.Live() {
		return ""
	}
	if lists := t.stowListsOf(dir.Real); lists.unclear || len(lists.local)+len(lists.options) > 0 {
		return dir.Real
	}
	return ""
}

func (t *Tree) stowChance(stowPackage, file string) chance {
	if !isAtOrBelow(stowPackage, file) { // stow does not look behind a link
		return surelyInstalled
	}
	lists := t.stowListsOf(stowPackage)
	fromPackage := "/" + slashPathFrom(stowPackage, file)
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(fromPackage) }
	ignored := slices.ContainsFunc(lists.local, matches) || slices.ContainsFunc(lists.options, matches)
	// Stow links a folder whole, ignored files and all, unless the home folder has it already.
	outerExists := slices.Contains([]string{"/", "/.config", "/dot-config"}, path.Dir(fromPackage))
	switch {
	case ignored && (outerExists || lists.noFolding):
		return neverInstalled
	case ignored || lists.unclear:
		return maybeInstalled
	default:
		return surelyInstalled
	}
}

// stowHome returns a package as the home folder that it is installed into.
func (t *Tree) stowHome(dir Entry) Entry {
	dir.origin.stow = t.stowPackage(dir)
	return dir
}
