package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// document is a file that the client has open. Its text counts in place of the disk's.
type document struct {
	uri uri.URI
	// path is the file's real path, past any link.
	path    string
	text    string
	version int32
	project projectKey
	// awaited is set from an edit until diagnostics are sent, even if they are as they were.
	awaited bool
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	opened := params.TextDocument
	if !opened.URI.IsFile() {
		return
	}
	path, key, err := s.locate(opened.URI.FsPath())
	if err != nil {
		s.tell(err.Error())
		return
	}
	doc := &document{uri: opened.URI, path: path, text: opened.Text, version: opened.Version, project: key}
	s.documents[opened.URI] = doc
	s.keepNeededProjects()
	s.edited(doc)
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) {
	doc := s.documents[params.TextDocument.URI]
	if doc == nil {
		return
	}
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangeWholeDocument:
			doc.text = change.Text
		case *protocol.TextDocumentContentChangePartial:
			lines := s.linesOf(doc)
			start, end := lines.offset(change.Range.Start), lines.offset(change.Range.End)
			doc.text = doc.text[:start] + change.Text + doc.text[max(start, end):]
		}
	}
	doc.version = params.TextDocument.Version
	s.edited(doc)
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	delete(s.documents, params.TextDocument.URI)
	s.keepNeededProjects()
	s.forgetDisk()
}

func (s *server) edited(doc *document) {
	doc.awaited = true
	for _, p := range s.projects {
		p.checked = p.checked && !p.mayRead(doc.path)
	}
}

func (s *server) linesOf(doc *document) *lines { return newLines(doc.text, 0, s.encoding) }

// unsaved returns the text of each open file, by its real path.
func (s *server) unsaved() map[string]string {
	texts := make(map[string]string, len(s.documents))
	for _, doc := range s.documents {
		texts[doc.path] = doc.text
	}
	return texts
}
