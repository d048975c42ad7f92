package workspace

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"ocvet/internal/lazy"
)

// StowPlacement is what .stowrc says about where a folder is installed.
type StowPlacement struct {
	// target is the path from the home folder, or "" for that folder.
	target string
	// packages is the folder that --dir names, or "" for the root. A relative one starts from the root.
	packages    string
	renamesDots bool
	// keepsName is set if stow, with these options, leaves a name on the way as it stands, as in ~/dot-config.
	keepsName bool
	// hasOptions is set if there is a .stowrc, and hasTarget if it names one.
	hasOptions, hasTarget bool
	// simulates is set if stow is told to install nothing.
	simulates bool
}

// stowHomeFolder matches the ways to name the home folder. Stow's own default is the folder above the repository.
var stowHomeFolder = lazy.Regexp(`^(~|\$HOME|\$\{HOME\}|\.\.(/\.\.)*|/root|/(home|var/home|Users)/[^/]+)(/|$)`)

func belowHome(target string) string {
	target = strings.NewReplacer(`"`, "", "'", "").Replace(target)
	target = strings.NewReplacer("$XDG_CONFIG_HOME", "~/.config", "${XDG_CONFIG_HOME}", "~/.config").Replace(target)
	return stowHomeFolder().ReplaceAllString(path.Clean(target), "")
}

// StowPlacementOf returns the placement of a folder of the repository.
func (t *Tree) StowPlacementOf(dir string) StowPlacement {
	var placement StowPlacement
	if !Holds(t.Root, dir) {
		return placement
	}
	for _, folder := range ancestors(dir)[len(ancestors(t.Root))-1:] {
		l, _ := t.savedListing(folder) // an unreadable folder has no options
		placement.add(l.dotfiles.stow.placement, slashPathFrom(t.Root, folder))
	}
	placement.keepsName = slices.ContainsFunc(strings.Split(slashPathFrom(t.Root, dir), "/"), func(name string) bool {
		isForChezmoi := strings.HasSuffix(name, "dot_config")
		return isStowName(name) && !placement.renamesDots || isForChezmoi && placement.hasOptions
	})
	return placement
}

// add takes in the options of a folder further down, which is given from the root.
func (p *StowPlacement) add(inner StowPlacement, folder string) {
	p.target = cmp.Or(inner.target, p.target)
	p.hasOptions = p.hasOptions || inner.hasOptions
	p.hasTarget = p.hasTarget || inner.hasTarget
	p.simulates = p.simulates || inner.simulates
	p.renamesDots = p.renamesDots || inner.renamesDots
	switch {
	case inner.packages == "":
	case isFullPath(inner.packages):
		p.packages = "~/" + belowHome(inner.packages)
	case path.Join(folder, inner.packages) == ".":
		p.packages = ""
	default:
		p.packages = path.Join(folder, inner.packages)
	}
}

func isFullPath(option string) bool { return strings.IndexAny(option, "/~$") == 0 }

// passesOver reports whether --dir names a folder of the repository that a path from the root is not in.
func (p StowPlacement) passesOver(fromRoot string) bool {
	isInside := p.packages != "" && !isFullPath(p.packages) && !strings.HasPrefix(p.packages, "..")
	return isInside && !strings.HasPrefix(fromRoot, p.packages+"/")
}

// StowMisplaces reports whether a .stowrc keeps every package from putting a folder at ~/.config/opencode.
func (t *Tree) StowMisplaces(dir string) bool {
	placement := t.StowPlacementOf(dir)
	// With no .stowrc, all options are on the command line.
	if placement.simulates || placement.keepsName && placement.hasOptions {
		return true
	}
	if placement.passesOver(slashPathFrom(t.Root, dir)) {
		return true
	}
	if !placement.hasTarget {
		return false
	}
	names := strings.Split(strings.ReplaceAll("/"+slashPathFrom(t.Root, dir), "/dot-", "/."), "/")
	for packageEnd := range len(names) + 1 {
		// A .config inside another folder is part of that package.
		isPackage := packageEnd <= 2 || names[packageEnd-1] != ".config"
		if isPackage && belowHome(path.Join(placement.target, path.Join(names[packageEnd:]...))) == ".config/opencode" {
			return false
		}
	}
	return true
}

// MayMoveFrom reports whether a folder may no longer go where it went under an earlier placement.
func (p StowPlacement) MayMoveFrom(earlier StowPlacement) bool {
	return p.target != earlier.target || p.packages != earlier.packages ||
		p.keepsName && !earlier.keepsName || p.simulates && !earlier.simulates
}
