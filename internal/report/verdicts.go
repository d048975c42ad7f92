package report

import (
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/check"
	"ocvet/internal/finding"
)

// verdict is how one of several repositories fared.
type verdict string

const (
	passes     verdict = "pass"
	fails      verdict = "fail"
	incomplete verdict = "incomplete"
	empty      verdict = "empty"
	troubled   verdict = "error"
)

func verdictOf(repository *check.Repository) verdict {
	switch {
	case repository.Err != nil:
		return troubled
	case repository.Empty():
		return empty
	case repository.Fails():
		return fails
	case !isComplete(repository.Result):
		return incomplete
	default:
		return passes
	}
}

// policyVerdict is empty if no policy was judged.
func policyVerdict(repository *check.Repository, r *check.Result) verdict {
	switch {
	case !r.HasPolicy || repository.Err != nil:
		return ""
	case slices.ContainsFunc(repository.Findings, func(f *finding.Finding) bool { return f.Enforced }):
		return fails
	default:
		return passes
	}
}

// verdictRows returns a heading, and a row for each repository.
func verdictRows(r *check.Result) [][]string {
	const policyColumn = 2
	rows := [][]string{{"Repository", "Verdict", "Policy", "Errors", "Warnings", "Notes"}}
	for _, repository := range r.Repositories {
		row := []string{repository.Name, string(verdictOf(repository)), string(policyVerdict(repository, r))}
		for _, level := range []finding.Level{finding.Error, finding.Warning, finding.Note} {
			row = append(row, strconv.Itoa(finding.Count(repository.Findings, level)))
		}
		rows = append(rows, row)
	}
	if !r.HasPolicy {
		for i, row := range rows {
			rows[i] = slices.Delete(row, policyColumn, policyColumn+1)
		}
	}
	return rows
}

func (p *Printer) verdicts(r *check.Result) {
	if len(r.Repositories) > 0 {
		p.table("", verdictRows(r))
		p.line("")
	}
}

func (p *Printer) verdictsMarkdown(r *check.Result) {
	if len(r.Repositories) == 0 {
		return
	}
	rows := verdictRows(r)
	p.line("| %s |", strings.Join(rows[0], " | "))
	p.line("|%s", strings.Repeat("---|", len(rows[0])))
	for _, row := range rows[1:] {
		row[0] = strings.ReplaceAll(code(row[0]), "|", `\|`)
		p.line("| %s |", strings.Join(row, " | "))
	}
	p.line("")
}

// repositoryNames returns the name of the repository that each finding and fix belongs to.
func repositoryNames(r *check.Result) map[*finding.Finding]string {
	names := map[*finding.Finding]string{}
	for _, repository := range r.Repositories {
		for _, f := range slices.Concat(repository.Findings, repository.Fixed) {
			names[f] = repository.Name
		}
	}
	return names
}
