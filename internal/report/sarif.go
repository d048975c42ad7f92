package report

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"ocvet/internal/finding"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Code scanning rejects a run with more results or related places, or a longer description.
const (
	mostResults        = 25_000
	mostRelated        = 100
	longestDescription = 1024
)

// SARIF writes findings for code scanning. Paths start from top.
func (p *Printer) SARIF(findings []*finding.Finding, rules []finding.Rule, top, version string) error {
	log, err := sarif.New(sarif.Version210)
	if err != nil {
		return err
	}
	driver := &sarif.ToolComponent{Name: "ocvet", Version: &version}
	w := sarifWriter{top: top, quoter: p.quoter, ruleIndexes: map[string]uint{}, fingerprints: map[string]int{}}
	for i, rule := range rules {
		w.ruleIndexes[rule.ID] = uint(i)
		driver.Rules = append(driver.Rules, sarifRule(rule))
	}
	if len(findings) > mostResults {
		findings = worstFirst(findings)[:mostResults]
	}
	run := sarif.NewRun(sarif.Tool{Driver: driver})
	run.ColumnKind = "unicodeCodePoints"
	for _, f := range findings {
		run.Results = append(run.Results, w.result(f))
	}
	log.AddRun(run)
	return JSON(p, log)
}

func sarifRule(rule finding.Rule) *sarif.ReportingDescriptor {
	firstParagraph, _, _ := strings.Cut(rule.Doc, "\n\n")
	full := rule.Summary + " " + firstParagraph
	descriptor := sarif.NewRule(rule.ID).
		WithShortDescription(sarif.NewMultiformatMessageString(rule.Summary)).
		WithFullDescription(sarif.NewMultiformatMessageString(full[:min(len(full), longestDescription)])).
		WithHelp(sarif.NewMultiformatMessageString(rule.Doc).WithMarkdown(rule.Doc)).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(rule.Level.String()))
	if rule.Security && rule.Level > finding.Note {
		descriptor.Properties = sarif.Properties{
			"security-severity": securitySeverity(rule.Level),
			"tags":              []string{"security"},
		}
	}
	return descriptor
}

// securitySeverity is high for an error and medium for a warning, on code scanning's scale.
func securitySeverity(level finding.Level) string {
	if level == finding.Error {
		return "7.5"
	}
	return "5.0"
}

// sarifWriter turns the findings of one run into results.
type sarifWriter struct {
	top         string
	quoter      finding.Quoter
	ruleIndexes map[string]uint
	// fingerprints counts how often each has been given out.
	fingerprints map[string]int
}

func (w sarifWriter) result(f *finding.Finding) *sarif.Result {
	result := sarif.NewRuleResult(f.Rule).WithLevel(f.Level.String())
	result.RuleIndex = new(w.ruleIndexes[f.Rule])
	result.Locations = []*sarif.Location{w.location(f.At)}
	result.PartialFingerprints = sarif.Properties{"primaryLocationLineHash": w.fingerprint(f)}
	text := withoutLinks(message(f))
	for i, related := range f.Related[:min(len(f.Related), mostRelated)] {
		id := i + 1
		about := withoutLinks(secrets.Mask(related.Message))
		if i < mostPlaces {
			text += fmt.Sprintf(" ([%s](%d))", about, id)
		}
		result.AddRelatedLocation(w.location(related.At).WithId(id).WithMessage(sarif.NewTextMessage(about)))
	}
	result.Message = *sarif.NewTextMessage(text)
	result.Fixes = w.fixes(f.Fix)
	return result
}

// withoutLinks keeps a pattern that a message quotes from forging a link.
func withoutLinks(text string) string { return strings.ReplaceAll(text, "](", "] (") }

// fingerprint numbers findings that are alike, so that code scanning keeps them apart.
func (w sarifWriter) fingerprint(f *finding.Finding) string {
	hash := w.quoter.Fingerprint(f, workspace.FromTop(w.top, f.At.File))
	w.fingerprints[hash]++
	return fmt.Sprintf("%s:%d", hash, w.fingerprints[hash])
}

func (w sarifWriter) artifact(file *source.File) *sarif.ArtifactLocation {
	path := workspace.FromTop(w.top, file)
	if filepath.IsAbs(filepath.FromSlash(path)) {
		uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}
		return sarif.NewSimpleArtifactLocation(uri.String())
	}
	// A colon would make the start of a relative path read as a scheme.
	uri := url.URL{Path: path}
	return sarif.NewSimpleArtifactLocation(strings.ReplaceAll(uri.EscapedPath(), ":", "%3A"))
}

func sarifRegion(at source.Span) *sarif.Region {
	start := at.Position()
	end := at.File.Position(at.End)
	return &sarif.Region{StartLine: &start.Line, StartColumn: &start.Column, EndLine: &end.Line, EndColumn: &end.Column}
}

// location widens an empty span to the end of its line, so that there is something to show.
func (w sarifWriter) location(at source.Span) *sarif.Location {
	if at.Start == at.End {
		at.End = max(at.End, at.File.LineAt(at.Start).End)
	}
	physical := sarif.NewPhysicalLocation().WithArtifactLocation(w.artifact(at.File)).WithRegion(sarifRegion(at))
	return sarif.NewLocationWithPhysicalLocation(physical)
}

// fixes returns a fix as SARIF has it, unless its new text holds a secret.
func (w sarifWriter) fixes(fix *finding.Fix) []*sarif.Fix {
	if fix == nil {
		return nil
	}
	title := secrets.Mask(fix.Title)
	if !fix.Safe {
		title += " (unsafe: review it)"
	}
	out := &sarif.Fix{Description: sarif.NewTextMessage(title)}
	changes := map[*source.File]*sarif.ArtifactChange{}
	for _, edit := range source.Joined(fix.Edits) {
		if len(secrets.Find(edit.New)) > 0 {
			return nil
		}
		if changes[edit.File] == nil {
			changes[edit.File] = sarif.NewArtifactChange(w.artifact(edit.File))
			out.ArtifactChanges = append(out.ArtifactChanges, changes[edit.File])
		}
		inserted := sarif.NewArtifactContent().WithText(edit.New)
		changes[edit.File].WithReplacement(sarif.NewReplacement(sarifRegion(edit.Span)).WithInsertedContent(inserted))
	}
	return []*sarif.Fix{out}
}
