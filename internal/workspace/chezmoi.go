package workspace

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/lazy"
)

// chezmoi's prefixes, in the only order that it accepts them.
var (
	chezmoiDirPrefixes  = []string{"remove_", "external_", "exact_", "private_", "readonly_"}
	chezmoiFilePrefixes = []string{
		"run_", "remove_", "symlink_", "create_", "modify_", "encrypted_",
		"private_", "readonly_", "empty_", "executable_",
	}
)

// readChezmoiFile takes note of one of the files that chezmoi keeps in a source.
func (m *dotfileMarks) readChezmoiFile(dir string, c child, s store) {
	file := join(dir, c.name)
	m.chezmoiSource = cmp.Or(m.chezmoiSource, dir)
	isIgnoreList := c.name == ".chezmoiignore" || c.name == ".chezmoiignore.tmpl"
	switch {
	case c.name == ".chezmoiroot" && c.kind == File:
		m.chezmoiSource = filepath.Join(dir, strings.TrimSpace(m.files[c.name]))
	case isExternalsFile(file) && c.kind == File:
		m.externals = append(m.externals, readExternals(s, file)...)
	case c.name == externalsFolder:
		lists, _ := s.list(file) // the walk does not enter it, and chezmoi fails on one that cannot be read
		for _, list := range lists {
			m.externals = append(m.externals, readExternals(s, join(file, list.name))...)
		}
	case slices.Contains(removeLists, c.name) && c.kind == File:
		m.chezmoiRemove = append(m.chezmoiRemove, parseChezmoiRemove(m.files[c.name])...)
	case slices.Contains(removeLists, c.name):
		m.chezmoiRemove = append(m.chezmoiRemove, parseChezmoiRemove(anyText)...)
	case isIgnoreList && c.kind == File:
		m.chezmoiIgnore = append(m.chezmoiIgnore, parseChezmoiIgnore(m.files[c.name])...)
	case isIgnoreList: // a list that is not read may ignore anything
		m.chezmoiIgnore = append(m.chezmoiIgnore, parseChezmoiIgnore(anyText)...)
	}
}

// FromChezmoi reports whether chezmoi installs the entry into the home folder.
func (e Entry) FromChezmoi() bool { return e.origin.target != "" }

// InUnnamedSource reports whether an entry is in a chezmoi source below the root that no .chezmoiroot there names.
// chezmoi then installs it one folder too deep, unless it is told the source in another way.
func (t *Tree) InUnnamedSource(e Entry) bool {
	source := e.origin.chezmoi
	if !e.FromChezmoi() || source == t.Root || !Holds(t.Root, source) {
		return false
	}
	top, _ := t.savedListing(t.Root) // an unreadable folder has no marks
	return top.dotfiles.chezmoiSource != source
}

// MisplacedByChezmoi reports whether a folder of a chezmoi source is installed where OpenCode does not look.
// Its owner may still link it into place.
func (e Entry) MisplacedByChezmoi() bool {
	isInPlace := e.origin.target == ".config/opencode" || e.origin.target == ".opencode"
	isLinked := e.Path != e.Real
	return e.origin.chezmoi != "" && !isInPlace && !isLinked && !e.PassedOverByChezmoi()
}

// PassedOverByChezmoi reports whether a folder lies in a plain .config of chezmoi's repository.
// chezmoi installs no name that starts with a dot.
func (e Entry) PassedOverByChezmoi() bool {
	outer := filepath.Dir(e.Path)
	return filepath.Base(outer) == ".config" && (e.origin.chezmoi != "" || e.origin.besideChezmoi) && !e.FromChezmoi()
}

// startsChezmoiSource reports whether a child is a dot_ folder, which shows a source by itself.
func startsChezmoiSource(c child) bool {
	return c.isFolder() && strings.Contains(c.name, "dot_") && strings.HasPrefix(chezmoiName(c).name, ".")
}

// isChezmoisDotfile reports whether a child is one such as dot_config or dot_zshrc, which only chezmoi installs.
func isChezmoisDotfile(c child) bool {
	if !strings.Contains(c.name, "dot_") {
		return false
	}
	name, isHidden := strings.CutPrefix(chezmoiName(c).name, ".")
	return isHidden && (name == "config" || isDotfileName(name))
}

// chezmoiName reads a name in a chezmoi source.
func chezmoiName(c child) installed {
	as := installed{name: c.name, chezmoi: true}
	if c.isFolder() {
		as.cutPrefixes(chezmoiDirPrefixes)
		return as
	}
	as.cutPrefixes(chezmoiFilePrefixes)
	as.cutSuffixes()
	return as
}

func (as *installed) cutPrefixes(prefixes []string) {
	for _, prefix := range prefixes {
		if rest, found := strings.CutPrefix(as.name, prefix); found {
			as.name = rest
			as.form = max(as.form, formOfPrefix(prefix))
			as.external = as.external || prefix == "external_"
			as.onlyIfMissing = as.onlyIfMissing || prefix == "create_"
		}
	}
	if rest, found := strings.CutPrefix(as.name, "dot_"); found {
		as.name = "." + rest
	} else {
		as.name = strings.TrimPrefix(as.name, "literal_")
	}
}

func formOfPrefix(prefix string) form {
	switch prefix {
	case "symlink_":
		return asLink
	case "modify_", "encrypted_":
		return asOutput
	case "run_", "remove_":
		return notInstalled
	default:
		return asCopy
	}
}

func (as *installed) cutSuffixes() {
	if as.form == asOutput {
		as.name = strings.TrimSuffix(strings.TrimSuffix(as.name, ".age"), ".asc")
	}
	if rest, found := strings.CutSuffix(as.name, ".literal"); found {
		as.name = rest
	} else {
		as.name, as.template = strings.CutSuffix(as.name, ".tmpl")
	}
}

// maxChezmoiHops ends a loop of symlink_ files.
const maxChezmoiHops = 3

// chezmoiFolder matches the start of a link's target that names one of chezmoi's folders.
var chezmoiFolder = lazy.Regexp(`^\{\{-?\s*\.chezmoi\.(homeDir|sourceDir|workingTree)\s*-?\}\}/`)

// followChezmoiLink returns what a symlink_ file leads to, under the file's name.
func (t *Tree) followChezmoiLink(dir, entry Entry, hops int) Entry {
	target := t.chezmoiLinkTarget(dir, entry, hops)
	if target.Kind != File && target.Kind != Dir {
		entry.Kind = Unknown
		return entry
	}
	target.Name = entry.Name
	target.Path = entry.Path
	target.Conditional = target.Conditional || entry.Conditional
	return target
}

func (t *Tree) chezmoiLinkTarget(dir, entry Entry, hops int) Entry {
	text, err := t.read(entry, headSize)
	if err != nil || hops > maxChezmoiHops {
		return Entry{}
	}
	path := strings.TrimSpace(text)
	from := ""
	if match := chezmoiFolder().FindStringSubmatch(path); match != nil {
		path = strings.TrimPrefix(path, match[0])
		from = match[1]
	}
	source := entry.origin.chezmoi
	switch {
	case path == "" || strings.Contains(path, "{{"):
		return Entry{}
	case from == "":
		return t.find(dir, path, hops)
	case !Holds(t.Root, source):
		return Entry{}
	case from == "homeDir":
		return t.find(chezmoiHome(Entry{Path: source, Real: source, Kind: Dir}), path, hops)
	case from == "sourceDir":
		return t.resolved(source, path)
	default:
		return t.resolved(t.Root, path)
	}
}

func (t *Tree) resolved(dir, path string) Entry {
	resolved, kind := t.resolve(dir, path)
	return Entry{Real: resolved, Kind: kind}
}

// chezmoiHome returns a source as the home folder that it is installed into. The source is
// also a project, whose own .agents or .opencode is not in this view.
func chezmoiHome(source Entry) Entry {
	source.origin = origin{chezmoi: source.Real, target: "."}
	return source
}

// chezmoiFoldersAbove yields the marks of dir and of each folder above it in the source,
// with the path from that folder to a target below dir.
func (t *Tree) chezmoiFoldersAbove(dir Entry, target string) iter.Seq2[*dotfileMarks, string] {
	return func(yield func(*dotfileMarks, string) bool) {
		start := 0
		if strings.HasPrefix(target, dir.origin.target+"/") {
			start = len(dir.origin.target + "/")
		}
		for folder := dir.Real; start >= 0 && Holds(t.Root, folder); folder = filepath.Dir(folder) {
			start = strings.LastIndexByte(target[:start], '/')
			l, _ := t.savedListing(folder) // an unreadable folder has no marks
			if !yield(&l.dotfiles, target[start+1:]) {
				return
			}
		}
	}
}
