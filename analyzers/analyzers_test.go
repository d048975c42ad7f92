package analyzers_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/hosttest"
	"ocvet/internal/session"
)

// lint checks a repository and returns "FILE:LINE LEVEL RULE" for each finding,
// with "fix" or "unsafe-fix" after one that has a fix.
func lint(t *testing.T, files map[string]string) []string {
	t.Helper()
	home := (&hosttest.Case{Files: files, Cwd: "."}).LayOut(t).Home
	result, err := check.Run(check.Options{Opener: session.Opener{RuleIDs: analyzers.IDs()}, Paths: []string{home}})
	hosttest.Must(t, err)
	var lines []string
	for _, f := range result.Findings {
		line := fmt.Sprintf("%s:%d %s %s", strings.TrimPrefix(f.At.File.Path, home+"/"), f.At.Line(), f.Level, f.Rule)
		if f.Fix != nil {
			line += map[bool]string{true: " fix", false: " unsafe-fix"}[f.Fix.Safe]
		}
		t.Log(line, f.Text())
		lines = append(lines, line)
	}
	return slices.Sorted(slices.Values(lines))
}

func TestExamples(t *testing.T) {
	for _, a := range analyzers.All() {
		t.Run(a.ID, func(t *testing.T) {
			bad := lint(t, a.Bad)
			if !slices.ContainsFunc(bad, func(line string) bool { return strings.Fields(line)[2] == a.ID }) {
				t.Errorf("the bad example gives %q", bad)
			}
			for _, line := range lint(t, a.Good) {
				if fields := strings.Fields(line); fields[1] != finding.Note.String() || fields[2] == a.ID {
					t.Errorf("the good example gives %s", line)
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

// A fixture names each finding in a comment on its line, as "want LEVEL RULE",
// or on a line of the archive's own comment, with its file and line.
var want = regexp.MustCompile(`(?://|#) want (.*)`)

var savedAs = map[string]func(name, text string) string{
	"clean":            func(_, text string) string { return text },
	"BOM":              func(_, text string) string { return "\ufeff" + text },
	"CRLF":             func(_, text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"no final newline": func(_, text string) string { return strings.TrimSuffix(text, "\n") },
	"tabs": func(name, text string) string {
		if strings.Contains(name, ".json") {
			return strings.ReplaceAll(text, "  ", "\t")
		}
		return text
	},
}

func TestFixtures(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	hosttest.Must(t, err)
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		hosttest.Must(t, err)
		var expected []string
		for line := range strings.Lines(string(archive.Comment)) {
			if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "want "); ok {
				expected = append(expected, rest)
			}
		}
		for _, file := range archive.Files {
			for i, line := range strings.Split(string(file.Data), "\n") {
				for _, match := range want.FindAllStringSubmatch(line, 1) {
					for one := range strings.SplitSeq(match[1], ", ") {
						expected = append(expected, fmt.Sprintf("%s:%d %s", file.Name, i+1, one))
					}
				}
			}
		}
		slices.Sort(expected)
		for _, variant := range slices.Sorted(maps.Keys(savedAs)) {
			t.Run(filepath.Base(path)+"/"+variant, func(t *testing.T) {
				files := map[string]string{}
				for _, file := range archive.Files {
					files[file.Name] = savedAs[variant](file.Name, string(file.Data))
				}
				got := lint(t, files)
				for _, line := range got {
					if !slices.Contains(expected, line) {
						t.Errorf("unexpected: %s", line)
					}
				}
				for _, line := range expected {
					if !slices.Contains(got, line) {
						t.Errorf("missing: %s", line)
					}
				}
			})
		}
	}
}
