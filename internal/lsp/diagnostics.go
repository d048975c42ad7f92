package lsp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"ocvet/internal/finding"
	"ocvet/internal/secrets"
)

// settingsMistake is the code of the one diagnostic that comes from no rule.
const settingsMistake = "settings"

var severities = [...]protocol.DiagnosticSeverity{
	finding.Error:   protocol.DiagnosticSeverityError,
	finding.Warning: protocol.DiagnosticSeverityWarning,
	finding.Note:    protocol.DiagnosticSeverityInformation,
}

// publishUnlessOvertaken sends nothing if a message comes during the check, since it may be another edit.
func (s *server) publishUnlessOvertaken() {
	for _, p := range s.projects {
		if s.phase == running && len(s.inbox) == 0 {
			s.bringUpToDate(p)
		}
	}
	if len(s.inbox) == 0 {
		s.publish()
	}
}

// findings checks what has changed, and returns what is found in all projects.
func (s *server) findings() []*finding.Finding {
	var findings []*finding.Finding
	byRoot := func(a, b *project) int { return strings.Compare(a.root, b.root) }
	for _, p := range slices.SortedFunc(maps.Values(s.projects), byRoot) {
		s.bringUpToDate(p)
		findings = append(findings, p.findings...)
		if m := p.mistake; m != nil {
			mistake := finding.Finding{Rule: settingsMistake, Level: finding.Error, At: m.At, Message: m.Cause}
			findings = append(findings, &mistake)
		}
	}
	return finding.Sorted(findings)
}

// publish sends the diagnostics that are new to the client.
func (s *server) publish() {
	if !s.unpublished || s.phase != running {
		return
	}
	s.unpublished = false
	byFile := s.newLocator().diagnostics(s.findings())
	for _, name := range slices.Sorted(maps.Keys(s.published)) {
		if byFile[name] == nil {
			s.publishFor(name, nil)
		}
	}
	for name, doc := range s.documents {
		if doc.awaited && byFile[name] == nil {
			s.publishFor(name, nil)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		s.publishFor(name, byFile[name])
	}
}

// publishFor sends a file's diagnostics, unless the client has them and does not wait.
func (s *server) publishFor(name uri.URI, diagnostics []protocol.Diagnostic) {
	params := protocol.PublishDiagnosticsParams{URI: name, Diagnostics: append([]protocol.Diagnostic{}, diagnostics...)}
	encoded, err := protocol.Marshal(params.Diagnostics)
	s.failIf(err)
	doc := cmp.Or(s.documents[name], &document{})
	if s.published[name] == string(encoded) && !doc.awaited {
		return
	}
	doc.awaited = false
	if doc.uri == name {
		params.Version = protocol.NewOptional(doc.version)
	}
	s.published[name] = string(encoded)
	if len(diagnostics) == 0 {
		delete(s.published, name)
	}
	notify(s, protocol.MethodTextDocumentPublishDiagnostics, &params)
}

func (l *locator) diagnostics(findings []*finding.Finding) map[uri.URI][]protocol.Diagnostic {
	byFile := map[uri.URI][]protocol.Diagnostic{}
	for _, f := range findings {
		for _, name := range l.names(f.At.File) {
			byFile[name] = append(byFile[name], l.diagnostic(f))
		}
	}
	return byFile
}

func (l *locator) diagnostic(f *finding.Finding) protocol.Diagnostic {
	d := protocol.Diagnostic{
		Range:    l.rangeOf(f.At),
		Severity: severities[f.Level],
		Code:     protocol.String(f.Rule),
		Source:   protocol.NewOptional("ocvet"),
		Message:  protocol.String(shown(f.Text())),
	}
	for _, related := range f.Related {
		if location := l.location(related.At); location.URI != "" {
			information := protocol.DiagnosticRelatedInformation{Location: location, Message: shown(related.Message)}
			d.RelatedInformation = append(d.RelatedInformation, information)
		}
	}
	return d
}

// shown masks a text's secrets, and the bytes that JSON cannot hold.
func shown(text string) string { return strings.ToValidUTF8(secrets.Mask(text), "\ufffd") }
