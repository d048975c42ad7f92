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

	"ocvet/internal/hosttest"
)

// A fixture is a small repository in testdata, which names each of its findings
// in a comment on that line. Commas part several findings.
//
//	// want LEVEL RULE [fix|unsafe-fix] [`part of the message or advice`]...
//
// The archive's own comment can do the same with "want FILE:LINE LEVEL RULE".
// In both places, a next line that holds only quoted parts adds to the last finding.
var (
	wantComment = regexp.MustCompile(`(?://|#) want (.*)`)
	wantItem    = regexp.MustCompile("([^,`]+)((?:`[^`]*` *)*)")
	quotedPart  = regexp.MustCompile("`([^`]*)`")
	onlyParts   = regexp.MustCompile("^\\s*(?://|#)? *`.*`$")
)

// wanted is a finding that a fixture expects.
type wanted struct {
	label string
	says  []string
}

func (w wanted) matches(f reported) bool {
	isMissing := func(part string) bool { return !strings.Contains(f.Text(), part) }
	return w.label == f.label && !slices.ContainsFunc(w.says, isMissing)
}

func quotedParts(text string) []string {
	var parts []string
	for _, match := range quotedPart.FindAllStringSubmatch(text, -1) {
		parts = append(parts, match[1])
	}
	return parts
}

// parseWanted reads the expectations of a text. listIn returns the list that a
// line holds, if any, and the place to put before each of its items.
func parseWanted(text []byte, listIn func(line string, number int) (list, place string)) []wanted {
	var all []wanted
	continues := false
	for i, line := range strings.Split(string(text), "\n") {
		if continues && onlyParts.MatchString(line) {
			last := &all[len(all)-1]
			last.says = append(last.says, quotedParts(line)...)
			continue
		}
		list, place := listIn(line, i+1)
		for _, item := range wantItem.FindAllStringSubmatch(list, -1) {
			all = append(all, wanted{label: place + strings.TrimSpace(item[1]), says: quotedParts(item[2])})
		}
		continues = list != ""
	}
	return all
}

func wantedBy(archive *txtar.Archive) []wanted {
	all := parseWanted(archive.Comment, func(line string, _ int) (list, place string) {
		if rest, found := strings.CutPrefix(line, "want "); found {
			return rest, ""
		}
		return "", ""
	})
	for _, file := range archive.Files {
		all = append(all, parseWanted(file.Data, func(line string, number int) (list, place string) {
			if match := wantComment.FindStringSubmatch(line); match != nil {
				return match[1], fmt.Sprintf("%s:%d ", file.Name, number)
			}
			return "", ""
		})...)
	}
	return all
}

// savedAs are ways to save a file that must not change its findings.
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
		for _, variant := range slices.Sorted(maps.Keys(savedAs)) {
			t.Run(filepath.Base(path)+"/"+variant, func(t *testing.T) {
				files := map[string]string{}
				for _, file := range archive.Files {
					files[file.Name] = savedAs[variant](file.Name, string(file.Data))
				}
				compareFindings(t, relevant(path, lint(t, files)), wantedBy(archive))
			})
		}
	}
}

// relevant leaves routes to the fixtures about them, as nearly any restriction beside an open shell has one.
func relevant(fixture string, findings []reported) []reported {
	name := filepath.Base(fixture)
	if strings.HasPrefix(name, "bypassed") || strings.HasPrefix(name, "assertion") {
		return findings
	}
	return slices.DeleteFunc(findings, func(f reported) bool { return f.Rule == "bypassed-rule" })
}

func compareFindings(t *testing.T, got []reported, expected []wanted) {
	t.Helper()
	for _, f := range got {
		if !slices.ContainsFunc(expected, func(w wanted) bool { return w.matches(f) }) {
			t.Errorf("unexpected: %s", f)
		}
	}
	for _, w := range expected {
		if !slices.ContainsFunc(got, w.matches) {
			t.Errorf("missing: %s %q", w.label, w.says)
		}
	}
}
