package workspace

import (
	"cmp"
	"path"
	"strings"

	"ocvet/internal/lazy"
)

// StowPlacement is what .stowrc says about where a folder is installed.
type StowPlacement struct {
	// target is the path from the home folder, or "" for that folder.
	target string
	// renamesDots is set if the folder needs --dotfiles for its names, and has it.
	renamesDots bool
	// hasTarget is set if a .stowrc names one.
	hasTarget bool
	// simulates is set if stow is told to install nothing.
	simulates bool
}

// stowHomeFolder matches the ways to name the home folder. Stow's own default is the folder above the repository.
var stowHomeFolder = lazy.Regexp(`^(~|\$HOME|\$\{HOME\}|\.\.(/\.\.)*|/root|/(home|Users)/[^/]+)(/|$)`)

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
		placement.target = cmp.Or(l.dotfiles.stow.placement.target, placement.target)
		placement.hasTarget = placement.hasTarget || l.dotfiles.stow.placement.hasTarget
		placement.simulates = placement.simulates || l.dotfiles.stow.placement.simulates
		placement.renamesDots = placement.renamesDots || l.dotfiles.stow.placement.renamesDots
	}
	placement.renamesDots = placement.renamesDots && strings.Contains("/"+slashPathFrom(t.Root, dir), "/dot-")
	return placement
}

// StowMisplaces reports whether a .stowrc keeps every package from putting a folder at ~/.config/opencode.
func (t *Tree) StowMisplaces(dir string) bool {
	placement := t.StowPlacementOf(dir)
	if !placement.hasTarget || placement.simulates {
		return placement.simulates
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
	return p.target != earlier.target || earlier.renamesDots && !p.renamesDots || p.simulates && !earlier.simulates
}
