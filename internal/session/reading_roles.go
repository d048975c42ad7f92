package session

import "path/filepath"

// This file visits the folders that may be global ones or projects in the role that discovery did not pick.

// visitGlobalsAsProjects visits each folder that only looks global as a project, stacked on any around it.
func (c *comparison) visitGlobalsAsProjects() {
	folders := union(c.before.maybeProjects(), c.after.maybeProjects())
	if len(folders) == 0 {
		return
	}
	plain := c.discoverProjects()
	for _, folder := range folders {
		path := plain.after.discovery.PathAt(filepath.Join(c.after.Settings.Dir, folder))
		plain.visitPaths(plain.pairOf(path), Assumption{
			If:  folder + " is a project, and not the global folder",
			Pin: pinGlobals(folder),
		})
	}
}

func (s *Session) maybeProjects() []string {
	var folders []string
	for _, dir := range s.discovery.MaybeProjects {
		folders = append(folders, s.nameInSettings(dir.Path))
	}
	return folders
}

// visitProjectsAsGlobals visits each folder that had agents beside its config as the global one, where those count.
func (c *comparison) visitProjectsAsGlobals() {
	if len(c.before.Settings.Globals) > 0 {
		return
	}
	for _, dir := range c.before.discovery.MaybeGlobals {
		paths := pathPair{
			before: c.before.discovery.PathAsGlobal(dir.Path),
			after:  c.after.discovery.PathAsGlobal(c.after.samePlace(c.before, dir.Path)),
		}
		folder := c.before.nameInSettings(dir.Path)
		c.visitPaths(paths, Assumption{If: folder + " is installed as the global folder"})
	}
}

// discoverProjects takes only those folders for global ones that the old side's settings name.
func (c *comparison) discoverProjects() *comparison {
	asProjects := *c.before.Settings
	asProjects.Exact = true
	return c.discover(asProjects)
}
