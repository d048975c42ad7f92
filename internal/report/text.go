package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// Text writes findings as a compiler would. Without notes, those are only counted.
func (p *Printer) Text(r *check.Result, notes bool) {
	for _, f := range shownOf(r.Findings, notes) {
		p.finding(f, r)
	}
	p.fixed(r, "fixed")
	p.verdicts(r)
	p.Summary(r, notes)
}

// Short writes each finding on one line and nothing else, for editors and scripts.
func (p *Printer) Short(r *check.Result, notes bool) {
	for _, f := range shownOf(r.Findings, notes) {
		p.headline(f, r, message(f))
	}
}

// Planned lists the fixes that were worked out but not made, and sums up the findings as they are.
func (p *Printer) Planned(r *check.Result) {
	p.fixed(r, "would fix")
	unfixed := *r
	unfixed.Fixed = nil
	p.Summary(&unfixed, false)
}

func position(at source.Span, r *check.Result) string {
	start := at.Position()
	return fmt.Sprintf("%s:%d:%d", r.Shown(at.File.Path), start.Line, start.Column)
}

func levelStyle(level finding.Level) string {
	switch level {
	case finding.Error:
		return bold + red
	case finding.Warning:
		return bold + yellow
	default:
		return bold + cyan
	}
}

// headline writes the line that starts a finding.
func (p *Printer) headline(f *finding.Finding, r *check.Result, text string) {
	p.line(bold+"%s:"+plain+" "+levelStyle(f.Level)+"%s:"+plain+" %s "+faint+"[%s]"+plain,
		position(f.At, r), f.Level.String(), text, f.Rule)
}

func (p *Printer) finding(f *finding.Finding, r *check.Result) {
	p.headline(f, r, secrets.Mask(f.Message))
	p.excerpt(f.At, levelStyle(f.Level), "^")
	p.related(f.Related, r)
	if f.Advice != "" {
		p.line("  "+bold+"help:"+plain+" %s", secrets.Mask(f.Advice))
	}
	if f.Fix != nil {
		p.line("  "+bold+"fix:"+plain+" %s", describeFix(f))
	}
	p.line("")
}

// How many of a finding's related places are shown with their text, and how many at all.
const (
	mostExcerpts = 2
	mostPlaces   = 6
)

func (p *Printer) related(places []finding.Related, r *check.Result) {
	for i, place := range places[:min(len(places), mostPlaces)] {
		p.line("  %s: %s", position(place.At, r), secrets.Mask(place.Message))
		if i < mostExcerpts {
			p.excerpt(place.At, cyan, "-")
		}
	}
	if len(places) > mostPlaces {
		p.line("  and %s", words.Count(len(places)-mostPlaces, "more place"))
	}
}

func describeFix(f *finding.Finding) string {
	if f.Fix.Title == f.Advice {
		return fixFlag(f.Fix) + " does this"
	}
	return fmt.Sprintf("%s (%s)", secrets.Mask(f.Fix.Title), fixFlag(f.Fix))
}

func fixFlag(fix *finding.Fix) string {
	if fix.Safe {
		return "--fix"
	}
	return "--unsafe-fixes"
}

// fixed lists the fixes, and what they change for agents.
func (p *Printer) fixed(r *check.Result, verb string) {
	for _, f := range r.Fixed {
		p.line(green+"%s"+plain+" %s: %s "+faint+"[%s]"+plain,
			verb, position(f.At, r), secrets.Mask(f.Fix.Title), f.Rule)
	}
	p.changeLines(r.Access)
	for _, backup := range r.Backups {
		p.line("backup: %s", backup)
	}
	if len(r.Fixed) > 0 {
		p.line("")
	}
}

// WaysOn says what can be done about findings that fail a run.
func (p *Printer) WaysOn(r *check.Result) {
	problems := shownOf(r.Findings, false)
	enforced := slices.ContainsFunc(r.Findings, func(f *finding.Finding) bool { return f.Enforced })
	suppressible := slices.ContainsFunc(problems, func(f *finding.Finding) bool { return !f.Enforced })
	if suppressible || !enforced {
		p.line(`Fix them%s, suppress one with "// ocvet:ignore RULE REASON", or accept all with --write-baseline FILE.`,
			countFixable(problems))
	}
	if enforced {
		p.line("What fails the policy must be fixed: no comment, setting or baseline can switch a policy off.")
	}
}

// countFixable says in brackets how many findings each flag would fix, if any.
func countFixable(findings []*finding.Finding) string {
	fixable := map[string]int{}
	for _, f := range findings {
		if f.Fix != nil {
			fixable[fixFlag(f.Fix)]++
		}
	}
	if len(fixable) == 0 {
		return ""
	}
	var parts []string
	for _, flag := range slices.Sorted(maps.Keys(fixable)) {
		parts = append(parts, fmt.Sprintf("%d with %s", fixable[flag], flag))
	}
	return " (" + strings.Join(parts, ", ") + ")"
}
