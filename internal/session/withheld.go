package session

import (
	"path/filepath"

	"ocvet/internal/workspace"
)

// WhyWithheld says which ignore list leaves a path with no setup. It returns "" if none does.
func (o Opener) WhyWithheld(path string) string {
	resolved, err := o.RealPath(path)
	if err != nil {
		return ""
	}
	if o.IsIgnoredConfig(resolved) {
		return "git ignores " + path + "; check it with --live"
	}
	repository := o.repositoryOf(resolved)
	for _, name := range append([]string{".opencode"}, workspace.ConfigNames...) {
		own := filepath.Join(resolved, name)
		if repository != nil && workspace.At(own).Kind != workspace.Missing && repository.Ignores(own) {
			return "git ignores " + o.FromHere(own) + "; check it with --live"
		}
	}
	return o.whyNotInstalled(o.FolderFor(resolved))
}

func (o Opener) whyNotInstalled(root string) string {
	tree, chosen, err := o.read(Disk, root)
	if err != nil {
		return ""
	}
	if installed, err := o.discover(tree, chosen); err != nil || len(installed.discovery.Globals()) > 0 {
		return ""
	}
	s, err := o.discover(tree.WithoutIgnoreLists(), chosen)
	if err != nil || len(s.discovery.Globals()) == 0 {
		return ""
	}
	global := s.discovery.Globals()[0]
	list := "stow's ignore list, in .stow-local-ignore or .stowrc,"
	if isFromChezmoi(global) {
		list = ".chezmoiignore"
	}
	return list + " keeps the setup in " + o.FromHere(global.Dir) + " from being installed"
}
