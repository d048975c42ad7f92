package report

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v2/sarif"

	"ocvet/internal/finding"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Code scanning rejects a run with more results, or a longer description.
const (
	mostResults        = 25_000
	longestDescription = 1024
)

// SARIF writes findings for code scanning. Paths start from top.
func (p *Printer) SARIF(findings []*finding.Finding, rules []finding.Rule, top, version string) error {
	log, err := sarif.New(sarif.Version210)
	if err != nil {
		return err
	}
	driver := &sarif.ToolComponent{Name: "ocvet", Version: &version}
	run := sarif.NewRun(sarif.Tool{Driver: driver})
	run.ColumnKind = "unicodeCodePoints"
	indexes := map[string]uint{}
	for i, rule := range rules {
		indexes[rule.ID], driver.Rules = uint(i), append(driver.Rules, sarifRule(rule))
	}
	if len(findings) > mostResults {
		findings = worstFirst(findings)[:mostResults]
	}
	seen := map[string]int{}
	for _, f := range findings {
		fingerprint := p.quoter.Fingerprint(f, workspace.FromTop(top, f.At.File))
		seen[fingerprint]++
		result := sarif.NewRuleResult(f.Rule).WithLevel(f.Level.String())
		result.RuleIndex, result.Locations = new(indexes[f.Rule]), []*sarif.Location{sarifLocation(f.At, top)}
		result.PartialFingerprints = sarif.Properties{"primaryLocationLineHash": fmt.Sprintf("%s:%d", fingerprint, seen[fingerprint])}
		text := strings.ReplaceAll(message(f), "](", "] (") // or a pattern could forge a link
		for i, related := range f.Related {
			text += fmt.Sprintf(" ([%s](%d))", related.Message, i+1)
			result.AddRelatedLocation(sarifLocation(related.At, top).WithId(i + 1).WithMessage(sarif.NewTextMessage(related.Message)))
		}
		result.Message, result.Fixes = *sarif.NewTextMessage(text), sarifFixes(f.Fix, top)
		run.Results = append(run.Results, result)
	}
	log.AddRun(run)
	return JSON(p, log)
}

func worstFirst(findings []*finding.Finding) []*finding.Finding {
	return slices.SortedStableFunc(slices.Values(findings), func(a, b *finding.Finding) int { return cmp.Compare(b.Level, a.Level) })
}

func sarifRule(rule finding.Rule) *sarif.ReportingDescriptor {
	first, _, _ := strings.Cut(rule.Doc, "\n\n")
	full := rule.Summary + " " + first
	descriptor := sarif.NewRule(rule.ID).
		WithShortDescription(sarif.NewMultiformatMessageString(rule.Summary)).
		WithFullDescription(sarif.NewMultiformatMessageString(full[:min(len(full), longestDescription)])).
		WithHelp(sarif.NewMultiformatMessageString(rule.Doc).WithMarkdown(rule.Doc)).
		WithDefaultConfiguration(sarif.NewReportingConfiguration().WithLevel(rule.Level.String()))
	if severity := map[finding.Level]string{finding.Error: "7.5", finding.Warning: "5.0"}[rule.Level]; rule.Security && severity != "" {
		descriptor.Properties = sarif.Properties{"security-severity": severity, "tags": []string{"security"}}
	}
	return descriptor
}

func sarifArtifact(file *source.File, top string) *sarif.ArtifactLocation {
	path := workspace.FromTop(top, file)
	uri := strings.ReplaceAll((&url.URL{Path: path}).EscapedPath(), ":", "%3A")
	if filepath.IsAbs(filepath.FromSlash(path)) {
		uri = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(path, "/")}).String()
	}
	return sarif.NewSimpleArtifactLocation(uri)
}

func sarifRegion(at source.Span) *sarif.Region {
	start, end := at.Position(), at.File.Position(at.End)
	return &sarif.Region{StartLine: &start.Line, StartColumn: &start.Column, EndLine: &end.Line, EndColumn: &end.Column}
}

func sarifLocation(at source.Span, top string) *sarif.Location {
	if at.Start == at.End {
		at.End = max(at.End, at.File.LineAt(at.Start).End)
	}
	return sarif.NewLocationWithPhysicalLocation(sarif.NewPhysicalLocation().WithArtifactLocation(sarifArtifact(at.File, top)).WithRegion(sarifRegion(at)))
}

func sarifFixes(fix *finding.Fix, top string) []*sarif.Fix {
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
			changes[edit.File] = sarif.NewArtifactChange(sarifArtifact(edit.File, top))
			out.ArtifactChanges = append(out.ArtifactChanges, changes[edit.File])
		}
		changes[edit.File].WithReplacement(sarif.NewReplacement(sarifRegion(edit.Span)).WithInsertedContent(sarif.NewArtifactContent().WithText(edit.New)))
	}
	return []*sarif.Fix{out}
}
