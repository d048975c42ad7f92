package lsp

import (
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ocvet/internal/assist"
	"ocvet/internal/finding"
	"ocvet/internal/source"
)

const fixAllKind protocol.CodeActionKind = "source.fixAll.ocvet"

// mostSuppressions bounds the trials for one request, as a selection can hold any number of findings.
const mostSuppressions = 10

// codeActions offers edits for the client to apply.
func (s *server) codeActions(params *protocol.CodeActionParams) []*protocol.CodeAction {
	actions := []*protocol.CodeAction{}
	doc, p := s.current(params.TextDocument)
	if p == nil {
		return actions
	}
	l := s.newLocator()
	isElsewhere := func(f *finding.Finding) bool { return f.At.File.Real != doc.path }
	inFile := slices.DeleteFunc(slices.Clone(finding.Unmerged(p.findings)), isElsewhere)
	if isWanted(params.Context.Only, protocol.CodeActionKindQuickFix) {
		selected := slices.DeleteFunc(slices.Clone(inFile), func(f *finding.Finding) bool {
			at := l.rangeOf(f.At)
			return at.End.Line < params.Range.Start.Line || at.Start.Line > params.Range.End.Line
		})
		actions = slices.Concat(actions, l.fixes(selected), l.suppressions(p.openFile(doc), selected))
	}
	hasSafeFix := func(f *finding.Finding) bool { return f.Fix != nil && f.Fix.Safe }
	if isWanted(params.Context.Only, fixAllKind) && slices.ContainsFunc(inFile, hasSafeFix) {
		if edits := p.openFile(doc).SafeFixes(); len(edits) > 0 {
			actions = append(actions, l.action("Fix all that ocvet can safely fix", fixAllKind, edits))
		}
	}
	return append([]*protocol.CodeAction{}, actions...)
}

// isWanted reports whether the client asks for a kind: by its name, by one above it, or by asking for all.
func isWanted(only []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(wanted protocol.CodeActionKind) bool {
		return strings.HasPrefix(string(kind)+".", string(wanted)+".")
	})
}

func (l *locator) fixes(findings []*finding.Finding) []*protocol.CodeAction {
	var actions []*protocol.CodeAction
	for _, f := range findings {
		if f.Fix == nil {
			continue
		}
		title := "Fix: " + f.Fix.Title
		if !f.Fix.Safe {
			title += " (unsafe: review it)"
		}
		action := l.action(title, protocol.CodeActionKindQuickFix, f.Fix.Edits)
		action.Diagnostics = []protocol.Diagnostic{l.diagnostic(f)}
		action.IsPreferred = new(f.Fix.Safe)
		actions = append(actions, action)
	}
	return actions
}

// suppressions offers one comment for each rule and line, since that hides all its findings there.
func (l *locator) suppressions(file *assist.Cursor, findings []*finding.Finding) []*protocol.CodeAction {
	var actions []*protocol.CodeAction
	// byTitle holds nil for a comment that would not work.
	byTitle := map[string]*protocol.CodeAction{}
	for _, f := range findings {
		title := fmt.Sprintf("Suppress %s on line %d, with a reason", f.Rule, f.At.Line())
		if _, tried := byTitle[title]; !tried && len(byTitle) < mostSuppressions {
			byTitle[title] = l.suppression(title, file, f)
			actions = append(actions, byTitle[title])
		}
		if action := byTitle[title]; action != nil {
			action.Diagnostics = append(action.Diagnostics, l.diagnostic(f))
		}
	}
	return slices.DeleteFunc(actions, func(action *protocol.CodeAction) bool { return action == nil })
}

func (l *locator) suppression(title string, file *assist.Cursor, f *finding.Finding) *protocol.CodeAction {
	edit, possible := file.Suppression(f)
	if !possible {
		return nil
	}
	return l.action(title, protocol.CodeActionKindQuickFix, []source.Edit{edit})
}

func (l *locator) action(title string, kind protocol.CodeActionKind, edits []source.Edit) *protocol.CodeAction {
	byFile := map[*source.File][]source.Edit{}
	for _, edit := range edits {
		byFile[edit.File] = append(byFile[edit.File], edit)
	}
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, own := range byFile {
		for _, edit := range source.Joined(own) {
			at := l.location(edit.Span)
			changes[at.URI] = append(changes[at.URI], protocol.TextEdit{Range: at.Range, NewText: edit.New})
		}
	}
	return &protocol.CodeAction{Title: shown(title), Kind: &kind, Edit: &protocol.WorkspaceEdit{Changes: changes}}
}
