package lsp

import (
	"cmp"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ocvet/internal/lazy"
	"ocvet/internal/source"
)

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
	return lazy.Remember(l.indexes, at.File, func() *lines { return l.index(at.File) }).rangeOf(at.Start, at.End)
}

func (l *locator) index(file *source.File) *lines {
	first := 0
	// An editor hides the byte order mark of a file when it opens it.
	if l.open[file.Real] == nil && strings.HasPrefix(file.Text, source.BOM) {
		first = len(source.BOM)
	}
	return newLines(file.Text, first, l.encoding)
}

func (l *locator) location(at source.Span) protocol.Location {
	return protocol.Location{URI: cmp.Or(l.names(at.File)...), Range: l.rangeOf(at)}
}
