package workspace

import (
	"path/filepath"
	"slices"
	"strings"
)

// This file tells a dotfile repository from a project in which a folder only stands where a global one would.

var (
	// dotfileNames are the files and folders of programs that people keep in a home folder, without a dot or an ending.
	dotfileNames = []string{
		"aerospace", "alacritty", "aliases", "atuin", "bash", "bash_profile", "bashrc", "bat", "brewfile", "btop", "doom",
		"emacs", "fish", "ghostty", "git", "gitconfig", "gnupg", "helix", "hypr", "i3", "inputrc", "karabiner", "kitty",
		"lazygit", "niri", "nushell", "nvim", "p10k", "ssh", "starship", "sway", "tmux", "vim", "vimrc", "waybar",
		"wezterm", "xinitrc", "yadm", "yazi", "zellij", "zprofile", "zsh", "zshenv", "zshrc",
	}
	// agentNames are those of other coding agents. A project has them too, but not in a package or for chezmoi.
	agentNames = []string{"agents", "claude", "codex", "gemini", "pi"}
	// housekeeping holds the names, up to a dot, of what any repository has beside its contents.
	housekeeping = []string{
		"", "agents", "bootstrap", "changelog", "claude", "contributing", "copying", "install", "justfile", "licence",
		"license", "makefile", "readme", "setup", "skills", "uninstall",
	}
)

// holdsOtherWork reports whether the repository has more than its global folders, and no sign of dotfiles.
func (d *Discovery) holdsOtherWork() bool {
	if repository := d.Tree.env.Repository(d.root.Path); repository != nil && repository.Bare() {
		return false
	}
	entries, _ := d.Tree.List(d.root) // the walk has read it
	return slices.ContainsFunc(entries, d.isWork) && !d.holdsDotfiles(d.root, 0)
}

func (d *Discovery) isWork(entry Entry) bool {
	isInstalled := func(path *SearchPath) bool {
		touches := func(dir Entry) bool { return Holds(entry.Real, dir.Real) || Holds(entry.Path, dir.Path) }
		return path.Dir == d.root.Real || slices.ContainsFunc(slices.Concat(path.Globals, path.Homes), touches)
	}
	mayBePolicy := strings.HasPrefix(filepath.Ext(entry.Name), ".json")
	stem, _, _ := strings.Cut(strings.ToLower(entry.Name), ".")
	return !slices.Contains(housekeeping, stem) && !mayBePolicy && !slices.ContainsFunc(d.globals, isInstalled)
}

// holdsDotfiles looks in the root, and in the folders that may be packages or mirror .config.
func (d *Discovery) holdsDotfiles(dir Entry, depth int) bool {
	l, _ := d.Tree.listing(dir.Real) // an unreadable folder shows nothing
	if len(l.dotfiles.files) > 0 {
		return true
	}
	entries, _ := d.Tree.List(dir)
	return slices.ContainsFunc(entries, func(entry Entry) bool {
		name, isHidden := nameInHome(entry)
		isConfigFolder := depth == 0 || strings.HasSuffix(dir.Name, "config")
		isDotfile := isDotfileName(name) && (isHidden || isConfigFolder)
		isForAgent := slices.Contains(agentNames, name) && isHidden && (depth > 0 || entry.FromChezmoi())
		mayHoldSome := entry.Kind == Dir && (depth == 0 || depth == 1 && entry.Name == ".config")
		return isDotfile || isForAgent || mayHoldSome && d.holdsDotfiles(entry, depth+1)
	})
}

// nameInHome returns the name that an entry would have once installed, in lower case and without its first dot.
func nameInHome(entry Entry) (name string, isHidden bool) {
	// With nothing else to show a source, only the names of its folders have been read as chezmoi does.
	name = strings.ToLower(chezmoiName(child{name: entry.Name, kind: entry.Kind}).name)
	return strings.CutPrefix(strings.Replace(name, "dot-", ".", 1), ".")
}

func isDotfileName(name string) bool {
	stem, ending, _ := strings.Cut(name, ".")
	return slices.Contains(dotfileNames, stem) && ending != "md"
}
