package workspace

import (
	"slices"
	"strings"
	"unicode"
)

// This file tells a stow package from a folder into which a .config was only moved out of the way.

// retiredWords name what is no longer installed, as do those of samples.
var retiredWords = []string{
	"archives", "attic", "disabled", "graveyard", "inactive", "legacy", "obsolete", "previous", "retired", "trash",
	"unused",
}

// seemsInUse reports whether nothing suggests that the package of a global folder is never installed.
func (d *Discovery) seemsInUse(global *folder) bool {
	home := global.home()
	if home == nil || home.parent == nil {
		return true
	}
	l, _ := d.Tree.listing(d.root.Real) // the walk has read it
	if l.dotfiles.chezmoiSource == home.Real {
		return true
	}
	return !isNamedAsSetAside(home.Name) && (!d.mirrorsHome(d.root) || d.hasPackageBeside(home))
}

func isNamedAsSetAside(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool {
		namesKind := func(kind sampleNames) bool { return slices.Contains(kind.holders, word) }
		return slices.Contains(retiredWords, word) || slices.ContainsFunc(kindsOfSamples, namesKind)
	})
}

// mirrorsHome reports whether a folder has a .config, or dotfiles, under the names that they have in a home folder.
func (d *Discovery) mirrorsHome(dir Entry) bool {
	entries, _ := d.Tree.List(dir) // an unreadable folder shows nothing
	return slices.ContainsFunc(entries, func(entry Entry) bool {
		name, isHidden := nameInHome(entry)
		return isHidden && name != "git" && (name == "config" || isDotfileName(name))
	})
}

func (d *Discovery) hasPackageBeside(home *folder) bool {
	entries, _ := d.Tree.List(home.parent.Entry) // the walk has read it
	return slices.ContainsFunc(entries, func(other Entry) bool {
		return other.Kind == Dir && other.Real != home.Real && !isNamedAsSetAside(other.Name) && d.mirrorsHome(other)
	})
}
