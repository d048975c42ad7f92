package lsp

import (
	"errors"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"ocvet/internal/lazy"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// This file decides which projects the workspace and the open files need.

// projectKey names what one run of check would read: a folder, or this machine.
type projectKey struct {
	root string
	live bool
}

// locate returns a file's real path, and the project that it belongs to.
func (s *server) locate(path string) (string, projectKey, error) {
	target, err := s.opener.TargetFor(path)
	if err != nil {
		return "", projectKey{}, err
	}
	if len(target.Files) == 0 {
		return "", projectKey{}, errors.New(path + " is a folder")
	}
	file := target.Files[0]
	key := projectKey{root: target.Root, live: target.Live}
	if !key.live {
		key.root = s.rootFor(file, key.root)
	}
	return file, key, nil
}

// rootFor returns the folder to read for a file, given the one that check reads for it.
func (s *server) rootFor(file, root string) string {
	inGit := s.opener.Repository(root) != nil
	for _, folder := range s.folders {
		// Outside git, only the workspace shows which folders belong together.
		joinsFolders := !inGit && workspace.Holds(folder, root)
		isOwnProject := inGit && workspace.Holds(root, folder) && workspace.Holds(folder, file) && hasSettings(folder)
		if joinsFolders || isOwnProject {
			root = folder
		}
	}
	return root
}

func hasSettings(folder string) bool {
	return workspace.At(filepath.Join(folder, settings.FileName)).Kind == workspace.File
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	s.changeFolders(params.Event.Added, params.Event.Removed)
}

func (s *server) changeFolders(added, removed []protocol.WorkspaceFolder) {
	for _, folder := range removed {
		path, _ := s.opener.FuturePath(folder.URI.FsPath()) // one that has no path was never added
		s.folders = slices.DeleteFunc(s.folders, func(other string) bool { return other == path })
	}
	for _, folder := range added {
		path, err := s.opener.RealPath(folder.URI.FsPath())
		if err == nil && folder.URI.IsFile() && !s.isTooWide(path) {
			s.folders = append(s.folders, path)
		}
	}
	for _, doc := range s.documents {
		if _, key, err := s.locate(doc.path); err == nil {
			doc.project = key
		}
	}
	s.keepNeededProjects()
}

// isTooWide is true of the home folder and those above it, where an editor may well be started.
func (s *server) isTooWide(folder string) bool {
	_, machine, err := workspace.OpenMachine(folder, s.opener.Getenv)
	return err == nil && workspace.Holds(folder, machine.Homes[0].Real) && s.opener.Repository(folder) == nil
}

// keepNeededProjects has a project for each folder of the workspace and each open file, and no other.
func (s *server) keepNeededProjects() {
	needed := map[projectKey]*project{}
	need := func(key projectKey) {
		needed[key] = lazy.Remember(s.projects, key, func() *project { return &project{projectKey: key} })
	}
	for _, folder := range s.folders {
		if _, key, err := s.locate(filepath.Join(folder, settings.FileName)); err == nil {
			need(key)
		}
	}
	for _, doc := range s.documents {
		need(doc.project)
	}
	s.projects = needed
}
