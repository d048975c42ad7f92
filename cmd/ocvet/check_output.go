package main

import (
	"cmp"
	"fmt"
	"os"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/report"
)

func (r *checkRun) printFindings(result *check.Result) error {
	notes := r.notes || r.failOn == "note"
	return r.print(func(p *report.Printer) error {
		switch r.format {
		case "json":
			return p.FindingsJSON(result)
		case "sarif":
			return p.SARIF(result.Findings, analyzers.Rules(), result.Top, currentVersion())
		case "github":
			p.Annotations(result.Findings, result.Top, notes)
			p.Summary(result, notes)
		case "markdown":
			p.FindingsMarkdown(result, notes)
		case "short":
			p.Short(result, notes)
		default:
			p.Text(result, notes)
			if r.exit == exitFindings {
				p.WaysOn(result)
			}
		}
		return nil
	})
}

// printPatch keeps standard output to the diff, so that it can be piped.
func (r *checkRun) printPatch(result *check.Result) error {
	patchErr := r.printChanges(result.Changes, result.Top)
	summaryErr := printOn(os.Stderr, func(p *report.Printer) error {
		p.Planned(result)
		return nil
	})
	return cmp.Or(patchErr, summaryErr)
}

// showProgress keeps one line of the terminal up to date, and clears it at the end.
func showProgress(stage string, done, total int) {
	const clearLine = "\r\x1b[K"
	fmt.Fprint(os.Stderr, clearLine)
	if done < total {
		fmt.Fprintf(os.Stderr, "%s repositories: %d of %d", stage, done, total)
	}
}
