// Package hosttest compares ocvet's model with the real OpenCode: through
// recorded cases in every test run, and through random trees on request.
package hosttest

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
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
	Expect *Expectation         `json:"expect,omitempty"`
	Says   Answer               `json:"host_says"`
}

// Expectation is where ocvet must point in a case from a user.
type Expectation struct {
	File    string   `json:"file"`
	Line    int      `json:"line"`
	Rules   []string `json:"rules"`
	Problem string   `json:"problem"`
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

// Machine is a case laid out on disk.
type Machine struct {
	Home, Cwd string
	Env       map[string]string
}

// LayOut writes the case's tree under a new scratch home.
func (c *Case) LayOut(t testing.TB) Machine {
	t.Helper()
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	Must(t, err)
	m := Machine{Home: filepath.Join(scratch, "home")}
	m.Cwd, m.Env = filepath.Join(m.Home, cmp.Or(c.Cwd, "project")), map[string]string{"HOME": m.Home}
	Must(t, os.MkdirAll(m.Cwd, 0o755))
	for name, text := range c.Files {
		m.Write(t, name, m.Fill(text))
	}
	for name, target := range c.Links {
		Must(t, os.MkdirAll(filepath.Dir(m.Path(name)), 0o755))
		Must(t, os.Symlink(target, m.Path(name)))
	}
	for _, repo := range c.Git {
		NeedGit(t)
		Must(t, exec.Command("git", "init", "-q", m.Path(repo)).Run())
	}
	for name, value := range c.Env {
		m.Env[name] = m.Fill(value)
	}
	return m
}

// Path returns the full path of a name under the home.
func (m Machine) Path(name string) string { return filepath.Join(m.Home, name) }

// Write makes a file under the home, with its folders.
func (m Machine) Write(t testing.TB, name, text string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(m.Path(name)), 0o755))
	Must(t, os.WriteFile(m.Path(name), []byte(text), 0o644))
}

// Fill puts the home in place of its mark.
func (m Machine) Fill(text string) string { return strings.ReplaceAll(text, HomeMark, m.Home) }

// Mark puts the mark in place of the home, also where V1 writes it relative to /.
func (m Machine) Mark(text string) string {
	return strings.NewReplacer(m.Home, HomeMark, m.Home[1:], "."+HomeMark).Replace(text)
}

// Getenv reads the machine's environment.
func (m Machine) Getenv(name string) string { return m.Env[name] }

// Environ returns the machine's environment, for a process.
func (m Machine) Environ() []string {
	var variables []string
	for name, value := range m.Env {
		variables = append(variables, name+"="+value)
	}
	return variables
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
		lines = append(lines[:at], append([]string{line}, lines[at:]...)...)
	}
	return lines
}

func isFolderAllow(line string) bool {
	return strings.HasPrefix(line, "external_directory | ") && strings.HasSuffix(line, " | allow")
}
