package lsp

import (
	"cmp"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ocvet/internal/source"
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

// locator turns spans into the client's locations. It indexes each file once.
type locator struct {
	encoding protocol.PositionEncodingKind
	// open holds the client's names for each open file, by its real path.
	open    map[string][]uri.URI
	indexes map[*source.File]*lines
}

func (s *server) newLocator() *locator {
	l := &locator{encoding: s.encoding, open: map[string][]uri.URI{}, indexes: map[*source.File]*lines{}}
	for _, doc := range s.documents {
		l.open[doc.path] = append(l.open[doc.path], doc.uri)
	}
	return l
}

// names returns each name that the client knows a file by. Text from a variable has none.
func (l *locator) names(file *source.File) []uri.URI {
	if file.Real == "" {
		return nil
	}
	if names := l.open[file.Real]; names != nil {
		return names
	}
	return []uri.URI{uri.File(file.Real)}
}

func (l *locator) rangeOf(at source.Span) protocol.Range {
	if l.indexes[at.File] == nil {
		first := 0
		// An editor hides the byte order mark of a file when it opens it.
		if l.open[at.File.Real] == nil && strings.HasPrefix(at.File.Text, source.BOM) {
			first = len(source.BOM)
		}
		l.indexes[at.File] = newLines(at.File.Text, first, l.encoding)
	}
	return l.indexes[at.File].rangeOf(at.Start, at.End)
}

func (l *locator) location(at source.Span) protocol.Location {
	return protocol.Location{URI: cmp.Or(l.names(at.File)...), Range: l.rangeOf(at)}
}
