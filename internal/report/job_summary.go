package report

import (
	"ocvet/analyzers"
	"ocvet/internal/access"
	"ocvet/internal/check"
	"ocvet/internal/finding"
)

// Review is how a pull request differs from its base. The zero value is for a job with no pull request.
type Review struct {
	Diff *access.Diff
	// Err is why there is no diff.
	Err error
}

// MayWiden reports whether access widened, or may have for all that is known.
func (r Review) MayWiden() bool { return r.Err != nil || r.Diff != nil && r.Diff.Widened() }

// JobSummary writes the review of a pull request, if there is one, then the
// errors and warnings of a result.
func (p *Printer) JobSummary(r *check.Result, review Review) {
	if review.Err != nil {
		p.line("## Access changes\n\nThey are not known: %s\n", code(review.Err.Error()))
	} else if review.Diff != nil {
		p.DiffMarkdown(review.Diff)
		p.line("")
	}
	p.findingsMarkdown(r)
}

func (p *Printer) findingsMarkdown(r *check.Result) {
	p.line("## Findings\n")
	if r.Empty() {
		p.line("There is nothing to check.")
		return
	}
	c := count(r)
	p.line("Checked %s: **%s**.\n", code(checked(r, c)), c.tally(true))
	for i, f := range worstFirst(r.Findings) {
		if f.Level == finding.Note && !analyzers.LeavesGap(f) {
			continue
		}
		if i >= mostListed {
			p.line("- … and more, which `ocvet check` lists.")
			break
		}
		p.line("- **%s** %s at %s: %s", f.Level.String(), f.Rule, code(lineFromTop(r.Top, f.At)), code(message(f)))
	}
}
