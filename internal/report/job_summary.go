package report

import (
	"ocvet/internal/access"
	"ocvet/internal/check"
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
	p.findingsMarkdown(r, worthListing(r, false), mostListed)
}
