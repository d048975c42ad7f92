package lsp

import (
	"maps"
	"strings"

	"go.lsp.dev/protocol"

	"ocvet/internal/assist"
	"ocvet/internal/report"
)

// This file answers the requests about one place in a document.

// cursorAt returns nil if the document is not open.
func (s *server) cursorAt(at protocol.TextDocumentPositionParams) (*assist.Cursor, *lines) {
	doc, p := s.current(at.TextDocument)
	if p == nil {
		return nil, nil
	}
	lines := s.linesOf(doc)
	cursor := p.openFile(doc)
	cursor.Offset = lines.offset(at.Position)
	return cursor, lines
}

// openFile returns a cursor at the start of a document.
func (p *project) openFile(doc *document) *assist.Cursor {
	texts := maps.Clone(p.texts)
	texts[doc.path] = doc.text // it may be the settings, which the session does without
	return &assist.Cursor{Session: p.session, Findings: p.findings, Unsaved: texts, Path: doc.path}
}

func (s *server) hover(params *protocol.HoverParams) *protocol.Hover {
	cursor, _ := s.cursorAt(params.TextDocumentPositionParams)
	if cursor == nil {
		return nil
	}
	about := cursor.About()
	if about == nil {
		return nil
	}
	var page strings.Builder
	printer := report.New(&page, false)
	printer.About(about)
	s.failIf(printer.Flush())
	return &protocol.Hover{Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: page.String()}}
}

func (s *server) definition(params *protocol.DefinitionParams) []protocol.Location {
	locations := []protocol.Location{}
	cursor, _ := s.cursorAt(params.TextDocumentPositionParams)
	if cursor == nil {
		return locations
	}
	l := s.newLocator()
	for _, at := range cursor.Definitions() {
		if location := l.location(at); location.URI != "" {
			locations = append(locations, location)
		}
	}
	return locations
}

var completionKinds = [...]protocol.CompletionItemKind{
	assist.Key:    protocol.CompletionItemKindProperty,
	assist.Word:   protocol.CompletionItemKindEnumMember,
	assist.Action: protocol.CompletionItemKindFunction,
	assist.Skill:  protocol.CompletionItemKindModule,
	assist.Agent:  protocol.CompletionItemKindClass,
}

func (s *server) completion(params *protocol.CompletionParams) *protocol.CompletionList {
	list := &protocol.CompletionList{Items: []protocol.CompletionItem{}}
	cursor, lines := s.cursorAt(params.TextDocumentPositionParams)
	if cursor == nil {
		return list
	}
	completion := cursor.Complete()
	replaced := lines.rangeOf(completion.Start, completion.End)
	for _, choice := range completion.Choices {
		list.Items = append(list.Items, protocol.CompletionItem{
			Label:    shown(choice.Label),
			Kind:     completionKinds[choice.Kind],
			TextEdit: &protocol.TextEdit{Range: replaced, NewText: strings.ToValidUTF8(choice.Text, "\ufffd")},
		})
	}
	return list
}
