package workspace

import (
	"regexp"
	"strings"
	"sync"
)

// chezmoi's prefixes, in the only order that it accepts them.
var (
	chezmoiDirPrefixes  = []string{"remove_", "external_", "exact_", "private_", "readonly_"}
	chezmoiFilePrefixes = []string{
		"run_", "remove_", "symlink_", "create_", "modify_", "encrypted_",
		"private_", "readonly_", "empty_", "executable_",
	}
)

// marksChezmoiSource reports whether a child is one of the files that chezmoi keeps in a source.
func marksChezmoiSource(c child) bool {
	return strings.HasPrefix(c.name, ".chezmoi") && c.name != ".chezmoiroot"
}

// startsChezmoiSource reports whether a child is a dot_ folder, which shows a source by itself.
func startsChezmoiSource(c child) bool {
	return c.kind == Dir && strings.Contains(c.name, "dot_") && strings.HasPrefix(chezmoiName(c).name, ".")
}

// chezmoiName reads a name in a chezmoi source.
func chezmoiName(c child) installed {
	as := installed{name: c.name, chezmoi: true}
	if c.kind == Dir {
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
var chezmoiFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\{\{-?\s*\.chezmoi\.(homeDir|sourceDir|workingTree)\s*-?\}\}/`)
})

// followChezmoiLink returns what a symlink_ file leads to, under the file's name.
func (t *Tree) followChezmoiLink(dir, entry Entry, hops int) Entry {
	target := t.chezmoiLinkTarget(dir, entry, hops)
	if target.Kind != File && target.Kind != Dir {
		entry.Kind = Unknown
		return entry
	}
	target.Name = entry.Name
	target.Path = entry.Path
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
	switch {
	case path == "" || strings.Contains(path, "{{"):
		return Entry{}
	case from == "":
		return t.find(dir, path, hops)
	case !Holds(t.Root, entry.chezmoi):
		return Entry{}
	case from == "homeDir":
		home := Entry{Path: entry.chezmoi, Real: entry.chezmoi, Kind: Dir, chezmoi: entry.chezmoi}
		return t.find(home, path, hops)
	case from == "sourceDir":
		return t.resolved(entry.chezmoi, path)
	default:
		return t.resolved(t.Root, path)
	}
}

func (t *Tree) resolved(dir, path string) Entry {
	resolved, kind := t.resolve(dir, path)
	return Entry{Real: resolved, Kind: kind}
}
