package migrate_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"ocvet/internal/hosttest"
	"ocvet/internal/migrate"
	"ocvet/internal/opencode"
	"ocvet/internal/report"
	"ocvet/internal/session"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

var (
	update = flag.Bool("update", false, "rewrite what the fixtures expect")
	must   = hosttest.Must
)

// A fixture holds the files under a home, and below want/ what a migration makes of
// them: the report, the report of --check, and each changed file. A line "live in
// FOLDER" in its comment starts OpenCode there; without one, the home is a repository.
// A line "with NAME=VALUE" sets a variable.
type fixture struct {
	archive *txtar.Archive
	start   string
	env     map[string]string
	files   map[string]string
	want    map[string]string
}

const (
	wantPrefix = "want/"
	deleted    = "(deleted)\n"
)

func readFixture(t testing.TB, path string) fixture {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	must(t, err)
	f := fixture{archive: archive, files: map[string]string{}, want: map[string]string{}}
	for line := range strings.Lines(string(archive.Comment)) {
		if start, isLive := strings.CutPrefix(line, "live in "); isLive {
			f.start = strings.TrimSpace(start)
		}
		if setting, isVariable := strings.CutPrefix(line, "with "); isVariable {
			name, value, _ := strings.Cut(strings.TrimSpace(setting), "=")
			f.env = map[string]string{name: value}
		}
	}
	for _, file := range archive.Files {
		if name, isWanted := strings.CutPrefix(file.Name, wantPrefix); isWanted {
			f.want[name] = string(file.Data)
		} else {
			f.files[file.Name] = string(file.Data)
		}
	}
	return f
}

func eachFixture(t *testing.T, test func(t *testing.T, path string, f fixture)) {
	paths, err := filepath.Glob("testdata/*.txtar")
	must(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path, readFixture(t, path)) })
	}
}

// home is a fixture on the disk.
type home struct {
	hosttest.Machine
	live bool
}

func (f fixture) layOut(t testing.TB) home {
	c := &hosttest.Case{Files: f.files, Cwd: ".", Env: f.env}
	if f.start != "" {
		c.Cwd, c.Git = f.start, []string{"project"}
	}
	return home{Machine: c.LayOut(t), live: f.start != ""}
}

func (h home) run(t testing.TB, mode migrate.Mode) *migrate.Result {
	t.Helper()
	opener := session.Opener{Environment: workspace.Environment{Dir: h.Cwd, Variables: h.Getenv}, Host: opencode.V1}
	opened, err := opener.Open(session.Target{Root: h.Cwd, Live: h.live})
	must(t, err)
	result, err := migrate.Run(opened, mode)
	must(t, err)
	return result
}

func (h home) printed(t testing.TB, result *migrate.Result) string {
	t.Helper()
	var out strings.Builder
	printer := report.New(&out, false)
	printer.Migration(result)
	must(t, printer.Flush())
	return h.Mark(out.String())
}

// apply writes a plan, and returns the new text of each changed file.
func (h home) apply(t testing.TB, result *migrate.Result) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, change := range result.Changes {
		name, _ := workspace.Relative(h.Home, change.Old.Real)
		name = filepath.ToSlash(name)
		if change.Deleted {
			texts[name] = deleted
			must(t, os.Remove(change.Old.Real))
		} else {
			texts[name] = h.Mark(change.New)
			h.Write(t, name, change.New)
		}
	}
	return texts
}

func TestFixtures(t *testing.T) {
	eachFixture(t, func(t *testing.T, path string, f fixture) {
		h := f.layOut(t)
		checked := h.printed(t, h.run(t, migrate.Check))
		result := h.run(t, migrate.Preview)
		got := h.apply(t, result)
		got["report"] = h.printed(t, result)
		if _, wanted := f.want["check"]; wanted {
			got["check"] = checked
		}
		if *update {
			f.save(t, path, got)
			return
		}
		for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(f.want))) {
			if got[name] != f.want[name] {
				t.Fatalf("%s is\n%s\nwant\n%s", name, got[name], f.want[name])
			}
		}
		if again := h.run(t, migrate.Preview); len(again.Changes) > 0 {
			t.Errorf("a second run changes %+v", again.Files)
		}
	})
}

func (f fixture) save(t *testing.T, path string, got map[string]string) {
	isWanted := func(file txtar.File) bool { return strings.HasPrefix(file.Name, wantPrefix) }
	f.archive.Files = slices.DeleteFunc(f.archive.Files, isWanted)
	for _, name := range slices.Sorted(maps.Keys(got)) {
		f.archive.Files = append(f.archive.Files, txtar.File{Name: wantPrefix + name, Data: []byte(got[name])})
	}
	must(t, os.WriteFile(path, txtar.Format(f.archive), 0o644))
}

// TestFilesAsPeopleSaveThem checks that a file comes out as a clean one does, and keeps its own style.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	styles := map[string]func(name, text string) string{
		"CRLF": func(_, text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"BOM":  func(_, text string) string { return source.BOM + text },
		"tabs": withTabs,
	}
	eachFixture(t, func(t *testing.T, _ string, clean fixture) {
		for style, restyle := range styles {
			f := clean
			f.files = map[string]string{}
			for name, text := range clean.files {
				f.files[name] = restyle(name, text)
			}
			h := f.layOut(t)
			result := h.run(t, migrate.Preview)
			if got := h.printed(t, result); got != clean.want["report"] {
				t.Errorf("with %s the report is\n%s", style, got)
			}
			for name, got := range h.apply(t, result) {
				// A new file is a clean one.
				isClean := got == clean.want[name] && (clean.files[name] == "" || got == deleted)
				if want := restyle(name, clean.want[name]); got != want && !isClean {
					t.Errorf("with %s, %s is\n%q\nwant\n%q", style, name, got, want)
				}
			}
		}
	})
}

// withTabs indents JSON with tabs, which YAML forbids.
func withTabs(name, text string) string {
	if !strings.Contains(name, ".json") {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		rest := strings.TrimLeft(line, " ")
		out.WriteString(strings.Repeat("\t", (len(line)-len(rest))/2) + rest)
	}
	return out.String()
}

// FuzzRewriting checks that any config and agent are either migrated for good, or refused for a reason of their own.
func FuzzRewriting(f *testing.F) {
	settings, err := os.ReadFile("testdata/settings.jsonc")
	must(f, err)
	f.Add(string(settings), "---\nname: b\ntools: {bash: false} # no\nwhen: a: b\n---\n")
	layout := readFixture(f, "testdata/layout.txtar")
	f.Add(layout.files["opencode/opencode.jsonc"], layout.files["opencode/agents/review.md"])
	f.Fuzz(func(t *testing.T, config, agent string) {
		files := map[string]string{".config/opencode/opencode.json": config, ".config/opencode/agents/a.md": agent}
		h := fixture{files: files}.layOut(t)
		result := h.run(t, migrate.Preview)
		for _, obstacle := range result.Obstacles {
			if obstacle.Kind != migrate.Manual {
				t.Fatalf("the plan was refused: %+v", obstacle)
			}
		}
		h.apply(t, result)
		if again := h.run(t, migrate.Preview); len(again.Changes) > 0 {
			t.Fatalf("a second run changes %+v", again.Changes)
		}
	})
}
