package workspace

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/lazy"
)

// stowNames are the folders that matter here, as stow --dotfiles spells them.
var stowNames = []string{"dot-config", "dot-opencode", "dot-claude", "dot-agents", "dot-local"}

func isStowName(name string) bool { return slices.Contains(stowNames, name) }

// isStowed reports whether a child has a use only once it is installed. A .opencode may be a project's.
func (t *Tree) isStowed(dir Entry, c child) bool {
	if c.name == "opencode" && !t.Live() && Holds(t.Root, dir.Real) {
		return t.stowListsOf(dir.Real).intoConfig
	}
	return c.name == ".config" || isStowName(c.name)
}

// stowLists are the ignore lists in one folder. Their patterns match a path
// from the package that starts with a slash.
type stowLists struct {
	// local is the folder's list as a package, and options what its .stowrc ignores.
	local, options []stowPattern
	// global is the list for packages that have none, once it is itself installed.
	global []stowPattern
	// unclear is set if a pattern uses more of Perl than Go has.
	unclear   bool
	noFolding bool
	// intoConfig is set if .stowrc makes ~/.config the target.
	intoConfig bool
	placement  StowPlacement
}

var stowComment = lazy.Regexp(`(^|\s+)#.*`)

func (s *stowLists) read(name, text string) {
	switch name {
	case ".stow-local-ignore":
		s.readList(&s.local, text)
	case ".stow-global-ignore":
		s.readList(&s.global, text)
	case ".stowrc":
		s.readOptions(text)
	}
}

func (s *stowLists) readList(list *[]stowPattern, text string) {
	for line := range strings.Lines(text) {
		pattern := strings.TrimSpace(stowComment().ReplaceAllString(line, ""))
		switch {
		case strings.Contains(pattern, "/"):
			s.add(list, "(^|/)", pattern, "(/|$)")
		case pattern != "":
			s.add(list, "/", strings.TrimPrefix(pattern, "^"), "$")
		}
	}
}

func (s *stowLists) add(list *[]stowPattern, before, pattern, after string) {
	compiled, err := regexp.Compile(before + "(" + pattern + ")" + after)
	if err != nil {
		s.unclear = true
		return
	}
	*list = append(*list, stowPattern{Regexp: compiled, word: neededWord(pattern)})
}

// stowPattern is a line of an ignore list.
type stowPattern struct {
	*regexp.Regexp
	// word is in every path that it matches, which turns most paths away at once.
	word string
}

// neededWord returns the longest run of letters in a pattern that is plain but for its dots and anchors, else "".
func neededWord(pattern string) string {
	pattern = strings.NewReplacer(`\.`, ".", ".*", ".").Replace(pattern)
	if strings.ContainsAny(pattern, `\|()[]{}*+?`) {
		return ""
	}
	words := strings.FieldsFunc(pattern, func(r rune) bool { return strings.ContainsRune(".^$", r) })
	return slices.MaxFunc(append(words, ""), func(a, b string) int { return len(a) - len(b) })
}

func (p stowPattern) matches(path string) bool {
	return strings.Contains(path, p.word) && p.MatchString(path)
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
	lists.global = slices.Concat(lists.global, outer.dotfiles.stow.global)
	// Stow's own files are often kept in a package of its name.
	if outer.find("stow").kind == Dir {
		sibling, _ := t.savedListing(join(outer.dir, "stow"))
		lists.global = append(lists.global, sibling.dotfiles.stow.global...)
	}
	lists.intoConfig = lists.intoConfig || outer.dotfiles.stow.intoConfig
	lists.noFolding = lists.noFolding || outer.dotfiles.stow.noFolding
	return lists
}

// stowPackage returns a folder's real path if it has ignore lists as a package, else "".
func (t *Tree) stowPackage(dir Entry) string {
	if t.plainNames || t.Live() {
		return ""
	}
	lists := t.stowListsOf(dir.Real)
	if lists.unclear || len(lists.local)+len(lists.options)+len(lists.global) > 0 {
		return dir.Real
	}
	return ""
}

func (t *Tree) stowChance(stowPackage, file string) chance {
	if !Holds(stowPackage, file) { // stow does not look behind a link
		return surelyInstalled
	}
	lists := t.stowListsOf(stowPackage)
	fromPackage := "/" + slashPathFrom(stowPackage, file)
	matches := func(pattern stowPattern) bool { return pattern.matches(fromPackage) }
	ignored := slices.ContainsFunc(lists.local, matches) || slices.ContainsFunc(lists.options, matches)
	// Stow links a folder whole, ignored files and all, unless the home folder has it already.
	outerExists := slices.Contains([]string{"/", "/.config", "/dot-config"}, path.Dir(fromPackage))
	switch {
	case ignored && (outerExists || lists.noFolding):
		return neverInstalled
	case ignored || lists.unclear || len(lists.local) == 0 && slices.ContainsFunc(lists.global, matches):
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
