package workspace

import (
	"path"
	"slices"
	"strings"
)

// installed is what stow, chezmoi or yadm makes of a name in a repository.
type installed struct {
	name string
	form form
	// chezmoi is set if the name is in a chezmoi source, and template if its text is a template.
	chezmoi, template bool
	// external is set for a chezmoi folder whose children keep their names.
	external bool
	// onlyIfMissing is set for a file that chezmoi leaves as it finds it, once it is there.
	onlyIfMissing bool
}

// form says what a file in a repository becomes.
type form uint8

const (
	asCopy form = iota
	// asLink is a file whose text is the target of a link.
	asLink
	// asOutput is a file that is decrypted or run to give the text.
	asOutput
	// asAlternate is one of the versions from which yadm picks on each machine.
	asAlternate
	notInstalled
)

// alternateMark parts a name from the conditions under which yadm picks it.
const alternateMark = "##"

// origin says how a dotfile manager installs an entry.
type origin struct {
	// chezmoi is the root of the chezmoi source that the entry is in or above, if any.
	chezmoi string
	// besideChezmoi is set at and below a folder that has chezmoi's names in it, be it marked as a source or not.
	besideChezmoi bool
	// literal is set where names are taken as they stand, as in an external_ folder.
	literal bool
	// target is the path from the home folder that chezmoi gives it, with slashes. It is empty
	// where the entry is taken for the repository's own, and "." for the home folder.
	target string
	// stow is the stow package that the entry is installed from, if that has an ignore list.
	stow string
}

// parent returns the origin of the folder that an entry is in.
func (o origin) parent() origin {
	if o.target != "" {
		o.target = path.Dir(o.target)
	}
	return o
}

// dotfileMarks are what a folder's files tell a dotfile manager.
type dotfileMarks struct {
	// files holds the text of each of them by its name. That is empty for a folder, or a link that is not followed.
	files map[string]string
	// chezmoiSource is the folder that they make a chezmoi source: this one, or the one that .chezmoiroot names.
	chezmoiSource string
	chezmoiIgnore []chezmoiPattern
	chezmoiRemove []chezmoiPattern
	externals     []external
	stow          stowLists
	alternates    bool
	chezmoiNames  bool
}

// isMarkFile reports whether a file of the name tells stow or chezmoi what to install.
func isMarkFile(name string) bool {
	return strings.HasPrefix(name, ".chezmoi") || strings.HasPrefix(name, ".stow")
}

func (t *Tree) readDotfileMarks(l *listing) dotfileMarks {
	var marks dotfileMarks
	for _, c := range l.children {
		if isMarkFile(c.name) && l.seen(c).kind != Ignored {
			marks.read(l.dir, c, t)
		}
		marks.alternates = marks.alternates || strings.Contains(c.name, alternateMark)
		marks.chezmoiNames = marks.chezmoiNames || isChezmoisDotfile(c)
	}
	return marks
}

func (m *dotfileMarks) read(dir string, c child, t *Tree) {
	s := t.store
	if m.files == nil {
		m.files = map[string]string{}
	}
	m.files[c.name] = ""
	if c.kind == File {
		m.files[c.name] = readSmall(s, join(dir, c.name))
	}
	if strings.HasPrefix(c.name, ".chezmoi") {
		m.readChezmoiFile(dir, c, s)
		return
	}
	if c.kind == link { // packages often share one list
		text, isSeen := t.textBehindLink(dir, c.name)
		m.files[c.name] = text
		m.stow.unclear = m.stow.unclear || !isSeen && c.name == ".stow-local-ignore"
	}
	m.stow.read(c.name, m.files[c.name])
}

// textBehindLink follows one link inside the repository. It asks for no listing, since one is being made.
func (t *Tree) textBehindLink(dir, name string) (text string, isSeen bool) {
	target := Environment{Dir: dir}.Abs(t.LinkTarget(join(dir, name)))
	isLink := func(path string) bool { return t.LinkTarget(path) != "" }
	if !Holds(t.Root, target) || slices.ContainsFunc(ancestors(target)[len(ancestors(t.Root)):], isLink) {
		return "", false
	}
	return readSmall(t.store, target), true
}

// markedBy returns a folder's entry with what its own listing shows.
func (dir Entry) markedBy(l *listing) Entry {
	if dir.origin.chezmoi == "" {
		dir.origin.chezmoi = l.dotfiles.chezmoiSource
	}
	dir.origin.besideChezmoi = dir.origin.besideChezmoi || l.dotfiles.chezmoiNames
	return dir
}

// inChezmoiSource reports whether chezmoi reads the names of a folder's children.
func (dir Entry) inChezmoiSource() bool {
	return dir.origin.chezmoi != "" && Holds(dir.origin.chezmoi, dir.Real)
}

func (t *Tree) installedName(dir Entry, c child) installed {
	if at := strings.Index(c.name, alternateMark); at > 0 && !t.Live() {
		return installed{name: c.name[:at], form: asAlternate}
	}
	if t.plainNames || t.Live() {
		return installed{name: c.name}
	}
	return installedName(dir, c)
}

// installedName reads the name of a folder's child as stow and chezmoi do.
func installedName(dir Entry, c child) installed {
	hidden := strings.HasPrefix(c.name, ".")
	switch {
	case dir.origin.literal:
		return installed{name: c.name}
	case hidden && dir.origin.target != "":
		return installed{name: c.name, form: notInstalled}
	case isStowName(c.name):
		return installed{name: "." + strings.TrimPrefix(c.name, "dot-")}
	case !hidden && (dir.inChezmoiSource() || dir.origin.chezmoi == "" && startsChezmoiSource(c)):
		return chezmoiName(c)
	default:
		return installed{name: c.name}
	}
}

// originOf returns the origin of a folder's child, as far as chezmoi goes.
func originOf(dir Entry, as installed) origin {
	o := dir.origin
	// No source of chezmoi's starts inside the global folder, whatever files are put there.
	isPlainGlobal := o.chezmoi == "" && dir.Name == ".config" && as.name == "opencode"
	o.literal = o.literal || as.external || isPlainGlobal
	if as.chezmoi && o.chezmoi == "" {
		o.chezmoi = dir.Real
	}
	// A folder without a dot, such as opencode, is often linked into place and not copied.
	startsTarget := as.chezmoi && dir.Real == o.chezmoi && strings.HasPrefix(as.name, ".")
	if o.target != "" || startsTarget {
		o.target = path.Join(o.target, as.name)
	}
	return o
}

// install gives an entry of a folder what its name and the ignore lists say.
func (t *Tree) install(dir, entry Entry, c child, hops int) Entry {
	as := t.installedName(dir, c)
	entry.Name = as.name
	entry.Template = as.template
	entry.origin = originOf(dir, as)
	if entry.origin.stow == "" && t.isStowed(dir, c) {
		entry.origin.stow = t.stowPackage(dir)
	}
	if !entry.Kind.exists() {
		return entry
	}
	chance := t.chanceOf(dir, entry, c)
	entry.Conditional = dir.Conditional || chance == maybeInstalled || as.onlyIfMissing
	if as != (installed{name: c.name, chezmoi: as.chezmoi}) || chance != surelyInstalled {
		t.noteDecoded()
	}
	switch {
	case chance == neverInstalled:
		entry.Kind = Ignored
	case as.form == notInstalled:
		entry.Kind = Missing
	case as.form == asOutput:
		entry = entry.unknown(errMadeOnInstall)
	case as.form == asAlternate:
		entry = entry.unknown(errAlternate)
	case as.form == asLink:
		entry = t.followChezmoiLink(dir, entry, hops+1)
	case entry.Kind == Dir:
		entry = t.orExternal(dir, entry)
	}
	return entry
}

func (t *Tree) noteDecoded() {
	if t.decoded != nil {
		t.decoded.Store(true)
	}
}

// chance says whether the ignore lists let an entry be installed.
type chance uint8

const (
	surelyInstalled chance = iota
	maybeInstalled
	neverInstalled
)

func (t *Tree) chanceOf(dir, entry Entry, c child) chance {
	switch {
	case t.unlisted:
		return surelyInstalled
	case entry.origin.target != "":
		listed := t.chezmoiChance(dir, entry.origin.target)
		if t.isListedForRemoval(dir, entry.origin.target) {
			return max(listed, maybeInstalled)
		}
		return listed
	case entry.origin.stow != "":
		return t.stowChance(entry.origin.stow, join(dir.Real, c.name))
	default:
		return surelyInstalled
	}
}
