package workspace

import (
	"cmp"
	"slices"
	"strings"
)

// installed is what stow or chezmoi makes of a name in a repository.
type installed struct {
	name string
	form form
	// chezmoi is set if the name is in a chezmoi source, and template if its text is a template.
	chezmoi, template bool
}

// form says what a file in a repository becomes.
type form uint8

const (
	asCopy form = iota
	// asLink is a file whose text is the target of a link.
	asLink
	// asOutput is a file that is decrypted or run to give the text.
	asOutput
	notInstalled
)

// stowNames are the folders that matter here, as stow --dotfiles spells them.
var stowNames = []string{"dot-config", "dot-opencode", "dot-claude", "dot-agents", "dot-local"}

func (t *Tree) installedName(dir Entry, c child) installed {
	if t.plainNames {
		return installed{name: c.name}
	}
	return installedName(dir, c)
}

// installedName reads the name of a folder's child.
func installedName(dir Entry, c child) installed {
	switch {
	case slices.Contains(stowNames, c.name):
		return installed{name: "." + strings.TrimPrefix(c.name, "dot-")}
	case strings.HasPrefix(c.name, "."):
		return installed{name: c.name}
	case dir.chezmoi != "" || startsChezmoiSource(c):
		return chezmoiName(c)
	default:
		return installed{name: c.name}
	}
}

// install gives an entry of a folder what its name says.
func (t *Tree) install(dir, entry Entry, as installed, hops int) Entry {
	entry.Name = as.name
	entry.Template = as.template
	if as.chezmoi {
		entry.chezmoi = cmp.Or(dir.chezmoi, dir.Real)
	}
	if !entry.Kind.exists() {
		return entry
	}
	switch as.form {
	case notInstalled:
		entry.Kind = Missing
	case asOutput:
		entry.Kind = Unknown
	case asLink:
		return t.followChezmoiLink(dir, entry, hops+1)
	}
	return entry
}
