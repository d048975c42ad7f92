package report

import (
	"fmt"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/access"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// mostListed keeps a page well under the 1 MiB that a job summary may have.
const (
	mostListed  = 100
	longestCode = 1000
)

// code puts text in a code span, where Markdown and HTML, links and mentions
// are all plain text.
func code(text string) string {
	if len(text) > longestCode {
		text = strings.ToValidUTF8(text[:longestCode], "") + "…"
	}
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text == "" || len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codes(texts []string) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = code(text)
	}
	return words.List(spans)
}

// JobSummary writes the access diff of a pull request, if there is one, then
// the errors and warnings of a result.
func (p *Printer) JobSummary(r *check.Result, changes *access.Diff, diffErr error) {
	if diffErr != nil {
		p.line("## Access changes\n\nThey are not known: %s\n", code(diffErr.Error()))
	} else if changes != nil {
		p.DiffMarkdown(changes)
		p.line("")
	}
	if r.Empty() {
		p.line("## Findings\n\nThere is nothing to check.")
		return
	}
	c := count(r)
	p.line("## Findings\n\nChecked %s: **%s**.\n", code(checked(r, c)), c.tally(true))
	for i, f := range worstFirst(r.Findings) {
		if f.Level == finding.Note && !analyzers.LeavesGap(f) {
			continue
		}
		if i >= mostListed {
			p.line("- … and more, which `ocvet check` lists.")
			break
		}
		p.line("- **%s** %s at %s: %s", f.Level.String(), f.Rule, code(fmt.Sprintf("%s:%d", workspace.FromTop(r.Top, f.At.File), f.At.Line())), code(message(f)))
	}
}
