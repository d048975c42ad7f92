package main

import (
	"cmp"
	"os"
	"path/filepath"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/report"
	"ocvet/internal/workspace"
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
	top := patchTop(result)
	if top != result.Top {
		complain("the diff reaches outside this repository, so apply it in " + top)
	}
	patchErr := r.print(func(p *report.Printer) error {
		applies := p.Patch(result.Changes, top)
		if !applies {
			complain("the diff masks a secret or a control character, so it will not apply")
		}
		return nil
	})
	summaryErr := printOn(os.Stderr, func(p *report.Printer) error {
		p.Planned(result)
		return nil
	})
	return cmp.Or(patchErr, summaryErr)
}

// patchTop returns the result's top or, if a changed file lies outside it, the nearest folder that holds all.
func patchTop(result *check.Result) string {
	top := result.Top
	for _, change := range result.Changes {
		for !workspace.Holds(top, change.Old.Real) && top != filepath.Dir(top) {
			top = filepath.Dir(top)
		}
	}
	return top
}
