package report

import (
	"fmt"
	"slices"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/finding"
)

// FindingsMarkdown writes a result as a page. Without notes, those are only counted.
func (p *Printer) FindingsMarkdown(r *check.Result, notes bool) {
	p.findingsMarkdown(r, worthListing(r, notes), len(r.Findings))
}

// worthListing returns the findings, the worst first. A note that something was not checked always stays.
func worthListing(r *check.Result, notes bool) []*finding.Finding {
	return slices.DeleteFunc(worstFirst(r.Findings), func(f *finding.Finding) bool {
		return !notes && f.Level == finding.Note && !analyzers.LeavesGap(f)
	})
}

func (p *Printer) findingsMarkdown(r *check.Result, findings []*finding.Finding, most int) {
	p.line("## Findings\n")
	if r.Empty() {
		p.line("There is nothing to check.")
		return
	}
	c := count(r)
	p.line("Checked %s: **%s**%s.\n", code(checked(r, c)), c.tally(true), c.routes())
	p.verdictsMarkdown(r)
	for _, f := range findings[:min(len(findings), most)] {
		p.line("- **%s** %s at %s: %s", f.Level.String(), f.Rule, code(markdownPlace(f, r)), code(message(f)))
	}
	if len(findings) > most {
		p.line("- … and more, which `ocvet check` lists.")
	}
}

// markdownPlace gives a path from the top of the repository or, with several, from the working folder.
func markdownPlace(f *finding.Finding, r *check.Result) string {
	if len(r.Repositories) > 0 {
		return fmt.Sprintf("%s:%d", r.Shown(f.At.File.Path), f.At.Line())
	}
	return lineFromTop(r.Top, f.At)
}
