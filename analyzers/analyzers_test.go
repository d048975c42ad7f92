package analyzers_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/hosttest"
	"ocvet/internal/session"
)

// reported is a finding as tests see it.
type reported struct {
	*finding.Finding
	// label is "FILE:LINE LEVEL RULE", then "fix" or "unsafe-fix" if there is one.
	label string
}

func (r reported) String() string { return r.label + ": " + r.Text() }

// lint checks a repository, given as the text of each file. It returns each place's own finding.
func lint(t *testing.T, files map[string]string) []reported {
	t.Helper()
	merged, home := checkFiles(t, files)
	return labelled(finding.Unmerged(merged), home)
}

// checkFiles returns the findings as people see them, and the folder that holds the files.
func checkFiles(t *testing.T, files map[string]string) ([]*finding.Finding, string) {
	t.Helper()
	home := (&hosttest.Case{Files: files, Cwd: "."}).LayOut(t).Home
	result, err := check.Run(check.Options{Opener: session.Opener{RuleIDs: analyzers.IDs()}, Paths: []string{home}})
	hosttest.Must(t, err)
	return result.Findings, home
}

func labelled(findings []*finding.Finding, home string) []reported {
	var all []reported
	for _, f := range findings {
		path := filepath.ToSlash(strings.TrimPrefix(f.At.File.Path, home+string(filepath.Separator)))
		label := fmt.Sprintf("%s:%d %s %s%s", path, f.At.Line(), f.Level, f.Rule, fixLabel(f.Fix))
		all = append(all, reported{Finding: f, label: label})
	}
	return all
}

func fixLabel(fix *finding.Fix) string {
	switch {
	case fix == nil:
		return ""
	case fix.Safe:
		return " fix"
	default:
		return " unsafe-fix"
	}
}

func TestExamples(t *testing.T) {
	for _, a := range analyzers.All() {
		t.Run(a.ID, func(t *testing.T) {
			bad := lint(t, a.Bad.Files())
			if !a.NeedsHistory && !slices.ContainsFunc(bad, func(f reported) bool { return f.Rule == a.ID }) {
				t.Errorf("the bad example gives %q", bad)
			}
			for _, f := range lint(t, a.Good.Files()) {
				if f.Level != finding.Note || f.Rule == a.ID {
					t.Errorf("the good example gives %s", f)
				}
			}
			for _, id := range a.YieldsTo {
				if analyzers.ByID(id) == nil {
					t.Errorf("it yields to %q, which is no rule", id)
				}
			}
		})
	}
}
