package workspace

import (
	"regexp"
	"slices"
	"strings"
)

// installed is what stow or chezmoi makes of a name in a repository.
type installed struct {
	name                            string
	chezmoi                         bool
	template, link, opaque, skipped bool
}

var (
	stowNames = []string{"dot-config", "dot-opencode", "dot-claude", "dot-agents", "dot-local"}
	// chezmoi's prefixes, in the only order that it accepts them.
	chezmoiDirPrefixes  = []string{"remove_", "external_", "exact_", "private_", "readonly_"}
	chezmoiFilePrefixes = []string{"run_", "remove_", "symlink_", "create_", "modify_", "encrypted_", "private_", "readonly_", "empty_", "executable_"}
)

func (t *Tree) installedName(dir Entry, c child) installed {
	if t.plainNames {
		return installed{name: c.name}
	}
	return installedName(dir, c)
}

// installedName reads a name. A dot_ folder starts a chezmoi source by itself.
func installedName(dir Entry, c child) installed {
	if slices.Contains(stowNames, c.name) {
		return installed{name: "." + strings.TrimPrefix(c.name, "dot-")}
	}
	if strings.HasPrefix(c.name, ".") || dir.chezmoi == "" && (c.kind != Dir || !strings.Contains(c.name, "dot_")) {
		return installed{name: c.name}
	}
	out := installed{name: c.name, chezmoi: true}
	prefixes := chezmoiFilePrefixes
	if c.kind == Dir {
		prefixes = chezmoiDirPrefixes
	}
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(out.name, prefix); ok {
			out.name = rest
			out.link = out.link || prefix == "symlink_"
			out.opaque = out.opaque || prefix == "modify_" || prefix == "encrypted_"
			out.skipped = out.skipped || prefix == "run_" || prefix == "remove_"
		}
	}
	if rest, ok := strings.CutPrefix(out.name, "dot_"); ok {
		out.name = "." + rest
	} else if dir.chezmoi == "" {
		return installed{name: c.name}
	} else {
		out.name = strings.TrimPrefix(out.name, "literal_")
	}
	if c.kind == Dir {
		return out
	}
	if out.opaque {
		out.name = strings.TrimSuffix(strings.TrimSuffix(out.name, ".age"), ".asc")
	}
	if rest, ok := strings.CutSuffix(out.name, ".literal"); ok {
		out.name = rest
	} else {
		out.name, out.template = strings.CutSuffix(out.name, ".tmpl")
	}
	return out
}

// install gives an entry what its name says.
func (t *Tree) install(dir, entry Entry, as installed, hops int) Entry {
	entry.Name, entry.Template = as.name, as.template
	if as.chezmoi {
		if entry.chezmoi = dir.chezmoi; entry.chezmoi == "" {
			entry.chezmoi = dir.Real
		}
	}
	switch {
	case entry.Kind == Ignored:
	case as.skipped:
		entry.Kind = Missing
	case as.opaque:
		entry.Kind = Unknown
	case as.link:
		if target := t.chezmoiTarget(dir, entry, hops+1); target.Kind == File || target.Kind == Dir {
			target.Name, target.Path = entry.Name, entry.Path
			return target
		}
		entry.Kind = Unknown
	}
	return entry
}

var chezmoiFolder = regexp.MustCompile(`^\{\{-?\s*\.chezmoi\.(homeDir|sourceDir|workingTree)\s*-?\}\}/`)

// chezmoiTarget follows a symlink_ file, whose text is the link's target.
func (t *Tree) chezmoiTarget(dir, entry Entry, hops int) Entry {
	text, err := t.read(entry, headSize)
	target := strings.TrimSpace(text)
	folder := chezmoiFolder.FindStringSubmatch(target)
	if folder != nil {
		target = target[len(folder[0]):]
	}
	if err != nil || hops > 3 || target == "" || strings.Contains(target, "{{") {
		return Entry{}
	}
	if folder == nil {
		return t.find(dir, target, hops)
	}
	from := entry.chezmoi
	if _, inside := Relative(t.Root, from); !inside {
		return Entry{}
	}
	switch folder[1] {
	case "homeDir":
		return t.find(Entry{Path: from, Real: from, Kind: Dir, chezmoi: from}, target, hops)
	case "workingTree":
		from = t.Root
	}
	var found Entry
	found.Real, found.Kind = t.resolve(from, target, new(int))
	return found
}
