//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/registry"
)

const global = ".config/opencode/"

func repository(t *testing.T, files map[string]string) hosttest.Machine {
	return (&hosttest.Case{Files: files, Cwd: ".", Git: []string{"."}}).LayOut(t)
}

func TestManyDisablesAtOnce(t *testing.T) {
	const processes = 64
	m := repository(t, nil)
	for i := range processes {
		m.Write(t, fmt.Sprintf("%sskills/s%d/SKILL.md", global, i), "---\ndescription: d\n---\n")
	}
	var all sync.WaitGroup
	for i := range processes {
		all.Go(func() {
			r := execute(t, m, "ocvet", "disable", fmt.Sprint("s", i), "--host", "v2")
			if r.exit != 0 {
				t.Errorf("s%d: %+v", i, r)
			}
		})
	}
	all.Wait()
	rules := strings.Count(readFile(t, m.Path(global+"opencode.jsonc")), registry.Marker)
	records := strings.Count(readFile(t, m.Path(global+registry.SidecarName)), `"id"`)
	if rules != processes || records != processes {
		t.Errorf("%d rules and %d records, want %d", rules, records, processes)
	}
}

// Each kind of bad input gives a finding for its file, and the rest is still checked.
func TestBadInput(t *testing.T) {
	const config = global + "opencode.jsonc"
	const agent = global + "agents/a.md"
	text := func(name, text string) func(*testing.T, hosttest.Machine) {
		return func(t *testing.T, m hosttest.Machine) { m.Write(t, name, text) }
	}
	link := func(target string) func(*testing.T, hosttest.Machine) {
		return func(t *testing.T, m hosttest.Machine) { must(t, os.Symlink(target, m.Path(config))) }
	}
	aliases := "---\na: &a [x, x, x, x, x, x, x, x, x]\n"
	for c := 'b'; c < 'k'; c++ {
		aliases += fmt.Sprintf("%c: &%[1]c [%s]\n", c, strings.Repeat(fmt.Sprintf("*%c, ", c-1), 9))
	}
	agents := ""
	for i := range 5000 {
		agents += fmt.Sprintf(`"a%d": {},`, i)
	}
	denying := func(pattern string, times int) string {
		rule := `{"action": "shell", "resource": "` + pattern + `", "effect": "deny"},`
		return `{"permissions": [` + strings.Repeat(rule, times) + "]}"
	}
	pipe := func(t *testing.T, m hosttest.Machine) { must(t, syscall.Mkfifo(m.Path(config), 0o644)) }
	for want, spoil := range map[string]func(*testing.T, hosttest.Machine){
		"nests more than":       text(config, strings.Repeat("[", 3_000_000)),
		"aliases expanded":      text(agent, aliases+"---\n"),
		"more than 20000 rules": text(config, denying("a", 20_001)),
		"pattern longer than":   text(config, denying(strings.Repeat("a", 5000), 1)),
		"more than 1000 agents": text(config, `{"agents": {`+agents+"}}"),
		"saved as UTF-16":       text(config, "\xff\xfe{\x00}\x00"),
		"not saved as UTF-8":    text(config, "{\xff}"),
		"loop of links":         link("opencode.jsonc"),
		"leads outside":         link("/etc/hosts"),
		"a pipe":                pipe,
		"larger than 4 MiB": func(t *testing.T, m hosttest.Machine) {
			m.Write(t, config, "{")
			must(t, os.Truncate(m.Path(config), 200<<20))
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := repository(t, map[string]string{global + "skills/empty/SKILL.md": ""})
			spoil(t, m)
			r := execute(t, m, "ocvet", "--notes")
			reportsBoth := strings.Contains(r.out, want) && strings.Contains(r.out, "skill-not-loaded")
			if r.exit != 1 || !reportsBoth || len(r.out) > 4000 {
				t.Errorf("%.2000v", r)
			}
		})
	}
}

func TestClosedOutput(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, cmp.Or(err, reader.Close()))
	stderr := &strings.Builder{}
	// The example's findings must not be what makes the command fail.
	command := exec.Command("ocvet", "../../examples/dotfiles", "--fail-on", "never")
	command.Stdout = writer
	command.Stderr = stderr
	must(t, command.Start())
	err = command.Wait()
	if err == nil || strings.Contains(stderr.String(), "panic") {
		t.Errorf("it reported success, or panicked: %s", stderr)
	}
}
