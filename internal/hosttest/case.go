// Package hosttest compares ocvet's model with the real OpenCode: through
// recorded cases in every test run, and through random trees on request.
package hosttest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// HomeMark stands for the scratch home in a case.
const HomeMark = "<home>"

// Case is a tree, and what OpenCode made of it. testdata/cases describes it.
type Case struct {
	About  string               `json:"about"`
	Host   string               `json:"host"`
	Files  map[string]string    `json:"files"`
	Links  map[string]string    `json:"links,omitempty"`
	Cwd    string               `json:"cwd,omitempty"`
	Git    []string             `json:"git,omitempty"`
	Env    map[string]string    `json:"env,omitempty"`
	Probes [][3]string          `json:"probes,omitempty"`
	Calls  [][3]json.RawMessage `json:"calls,omitempty"`
	Plays  []Play               `json:"plays,omitempty"`
	Expect *Expectation         `json:"expect,omitempty"`
	Says   Answer               `json:"host_says"`
}

// Expectation is where ocvet must point in a case from a user.
type Expectation struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Rules   []string `json:"rules"`
	Problem string   `json:"problem"`
	// Level is "note" if a note is enough.
	Level string `json:"level,omitempty"`
}

// Answer is what OpenCode said.
type Answer struct {
	Version   string                 `json:"version"`
	Fatal     string                 `json:"fatal,omitempty"`
	Agents    map[string][][3]string `json:"agents,omitempty"`
	Skills    map[string]Skill       `json:"skills,omitempty"`
	Decisions []string               `json:"decisions,omitempty"`
	Calls     []string               `json:"calls,omitempty"`
	Logged    [][3]string            `json:"logged,omitempty"`
	Plays     []Played               `json:"plays,omitempty"`
}

// Skill is a skill that loaded.
type Skill struct {
	Name       string `json:"name,omitempty"`
	Path       string `json:"path"`
	Autoinvoke *bool  `json:"autoinvoke,omitempty"`
}

// Each runs a test for every case in the files that match a pattern.
func Each(t *testing.T, pattern string, test func(t *testing.T, path string, c *Case)) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases match %s: %v", pattern, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(filepath.Dir(path))+"/"+filepath.Base(path), func(t *testing.T) {
			c := &Case{}
			data, err := os.ReadFile(path)
			Must(t, err)
			Must(t, json.Unmarshal(data, c))
			test(t, path, c)
		})
	}
}

// Must stops the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// NeedGit skips the test on a machine without git.
func NeedGit(t testing.TB) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it needs git")
	}
}

// Comparable returns rules as text, with each run of V1's external_directory
// allows, which come in no fixed order, sorted.
func Comparable(rules [][3]string) []string {
	var lines []string
	for _, rule := range rules {
		line := strings.Join(rule[:], " | ")
		at := len(lines)
		for isFolderAllow(line) && at > 0 && isFolderAllow(lines[at-1]) && lines[at-1] > line {
			at--
		}
		lines = slices.Insert(lines, at, line)
	}
	return lines
}

func isFolderAllow(line string) bool {
	return strings.HasPrefix(line, "external_directory | ") && strings.HasSuffix(line, " | allow")
}

// BlockAfter returns the first fenced block after a text in a page of the manual.
func BlockAfter(t testing.TB, page, text string) string {
	t.Helper()
	data, err := os.ReadFile(page)
	Must(t, err)
	_, rest, _ := strings.Cut(string(data), text)
	_, rest, _ = strings.Cut(rest, "```jsonc\n")
	block, _, found := strings.Cut(rest, "```")
	if !found {
		t.Fatalf("%s has no block after %q", page, text)
	}
	return block
}
