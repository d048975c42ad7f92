package lsp

import (
	"errors"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"

	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// projectKey names what one run of check would read: a folder, or this machine.
type projectKey struct {
	root string
	live bool
}

// project is a session that stays open, and what was last found in it.
type project struct {
	projectKey
	// session is the last one that opened. It is nil if none has.
	session *session.Session
	// texts are the unsaved ones, and fits is set if the session holds them.
	texts    map[string]string
	fits     bool
	findings []*finding.Finding
	// mistake is what is wrong with the settings, which stops the check.
	mistake *settings.Error
	// trouble is any other reason that it did not open. The user is told of it once.
	trouble string
	// read is set while the session knows the disk, and checked while the findings fit the text.
	read, checked bool
}

// mayRead reports whether an edit of a file can change the project's findings.
func (p *project) mayRead(path string) bool {
	return p.live || workspace.Holds(p.root, path) || filepath.Base(path) == settings.FileName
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
	file, key := target.Files[0], projectKey{root: target.Root, live: target.Live}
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
		needed[key] = s.projects[key]
		if needed[key] == nil {
			needed[key] = &project{projectKey: key}
		}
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

// bringUpToDate checks a project again if a file has changed.
func (s *server) bringUpToDate(p *project) {
	if p.read && p.checked {
		return
	}
	p.checked = true
	p.findings = nil
	p.texts = s.unsaved()
	err := s.reopen(p)
	p.mistake, _ = errors.AsType[*settings.Error](err)
	switch {
	case err == nil:
		p.trouble = ""
		p.findings = check.Session(p.session).Findings
	case p.mistake != nil:
		s.reopenPastMistake(p)
	case err.Error() != p.trouble:
		p.trouble = err.Error()
		s.tell(p.trouble)
	}
}

// reopen gives a project the session of its texts.
func (s *server) reopen(p *project) error {
	var opened *session.Session
	var err error
	if p.read {
		opened, err = p.session.Reopen(p.texts)
	} else {
		opener := s.opener
		opener.Unsaved = p.texts
		opened, err = opener.Open(session.Target{Root: p.root, Live: p.live})
	}
	p.fits = err == nil
	if err != nil {
		return err
	}
	p.session = opened
	p.read = true
	return nil
}

// reopenPastMistake opens a project with the settings as they are saved or, failing that,
// with none. That is good enough for hover and completion, but not for findings.
func (s *server) reopenPastMistake(p *project) {
	path := p.mistake.At.File.Real
	delete(p.texts, path)
	err := s.reopen(p)
	if err == nil {
		return
	}
	p.texts[path] = "{}"
	_ = s.reopen(p) // any other mistake is shown once this one is mended
}

// current returns an open document and its project, checked on the text as it is now.
// The project is nil if the document is not open, or has no session that fits its text.
func (s *server) current(id protocol.TextDocumentIdentifier) (*document, *project) {
	doc := s.documents[id.URI]
	if doc == nil {
		return nil, nil
	}
	p := s.projects[doc.project]
	s.bringUpToDate(p)
	if !p.fits {
		return nil, nil
	}
	return doc, p
}
