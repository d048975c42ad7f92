package lsp

import (
	"errors"
	"path/filepath"

	"go.lsp.dev/protocol"

	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/session"
	"ocvet/internal/settings"
	"ocvet/internal/workspace"
)

// This file keeps the session and the findings of one project in step with its text.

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
