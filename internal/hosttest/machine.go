package hosttest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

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
	home := filepath.Join(scratch, "home")
	m := Machine{
		Home: home,
		Cwd:  filepath.Join(home, cmp.Or(c.Cwd, "project")),
		Env:  HomeAt(home),
	}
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

// Load returns the live view of the start folder. With a nil generation, the files choose one.
func (m Machine) Load(t testing.TB, generation *opencode.Generation) *opencode.Setup {
	t.Helper()
	tree, search, err := workspace.OpenMachine(m.Cwd, m.Getenv)
	Must(t, err)
	return opencode.NewLoader(tree).Load(search, opencode.Choice{Generation: generation})
}

// HomeAt returns the variables that name the home folder, on any system.
func HomeAt(home string) map[string]string {
	return map[string]string{"HOME": home, "USERPROFILE": home}
}

// NeedUnix skips a test on Windows.
func NeedUnix(t testing.TB, reason string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip(reason)
	}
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
func (m Machine) Fill(text string) string {
	return strings.ReplaceAll(text, HomeMark, filepath.ToSlash(m.Home))
}

// Mark puts the mark in place of the home, also where V1 writes it relative to /.
func (m Machine) Mark(text string) string {
	home := filepath.ToSlash(m.Home)
	return strings.NewReplacer(m.Home, HomeMark, home, HomeMark, home[1:], "."+HomeMark).Replace(text)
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
