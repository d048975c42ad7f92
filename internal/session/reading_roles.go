package session

import (
	"path/filepath"

	"ocvet/internal/workspace"
)

// This file visits the folders that may be global ones or projects in the role that discovery did not pick.

// visitGlobalsAsProjects visits each folder that only looks global as a project, stacked on any around it.
func (c *comparison) visitGlobalsAsProjects() {
	folders := c.namesOf(c.before.discovery.MaybeProjects, c.after.discovery.MaybeProjects)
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

// namesOf returns some folders of each side as settings would name them, each once.
func (c *comparison) namesOf(before, after []workspace.Entry) []string {
	var names []string
	for _, dir := range before {
		names = append(names, c.before.nameInSettings(dir.Path))
	}
	for _, dir := range after {
		names = append(names, c.after.nameInSettings(dir.Path))
	}
	return union(names, nil)
}

// visitProjectsAsGlobals visits each folder with agents beside its config as the global one, where those count.
func (c *comparison) visitProjectsAsGlobals() {
	if len(c.before.Settings.Globals) > 0 {
		return
	}
	for _, folder := range c.namesOf(c.before.discovery.MaybeGlobals, c.after.discovery.MaybeGlobals) {
		paths := pathPair{
			before: c.before.discovery.PathAsGlobal(filepath.Join(c.before.Settings.Dir, folder)),
			after:  c.after.discovery.PathAsGlobal(filepath.Join(c.after.Settings.Dir, folder)),
		}
		c.visitPaths(paths, Assumption{If: folder + " is installed as the global folder"})
	}
}

// discoverProjects takes only those folders for global ones that the old side's settings name.
func (c *comparison) discoverProjects() *comparison {
	asProjects := *c.before.Settings
	asProjects.Exact = true
	return c.discover(asProjects)
}
