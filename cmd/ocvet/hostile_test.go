//go:build unix

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/source"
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
			if r := execute(t, m, "ocvet", "disable", fmt.Sprint("s", i), "--host", "v2"); r.exit != 0 {
				t.Errorf("s%d: %+v", i, r)
			}
		})
	}
	all.Wait()
	rules, records := strings.Count(readFile(t, m.Path(global+"opencode.jsonc")), registry.Marker), strings.Count(readFile(t, m.Path(global+registry.SidecarName)), `"id"`)
	if rules != processes || records != processes {
		t.Errorf("%d rules and %d records, want %d", rules, records, processes)
	}
}

// Each kind of bad input gives a finding for its file, and the rest is still checked.
func TestBadInput(t *testing.T) {
	config, agent := global+"opencode.jsonc", global+"agents/a.md"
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
	rule := `{"action": "shell", "resource": "%s", "effect": "deny"},`
	for want, spoil := range map[string]func(*testing.T, hosttest.Machine){
		"nests more than":       text(config, strings.Repeat("[", 3_000_000)),
		"aliases expanded":      text(agent, aliases+"---\n"),
		"more than 20000 rules": text(config, `{"permissions": [`+strings.Repeat(fmt.Sprintf(rule, "a"), 20_001)+"]}"),
		"pattern longer than":   text(config, `{"permissions": [`+fmt.Sprintf(rule, strings.Repeat("a", 5000))+"]}"),
		"more than 1000 agents": text(config, `{"agents": {`+agents+"}}"),
		"saved as UTF-16":       text(config, "\xff\xfe{\x00}\x00"),
		"is not allowed here":   text(config, "{\xff}"),
		"loop of links":         link("opencode.jsonc"),
		"leads outside":         link("/etc/hosts"),
		"a pipe":                func(t *testing.T, m hosttest.Machine) { must(t, syscall.Mkfifo(m.Path(config), 0o644)) },
		"larger than 4 MiB": func(t *testing.T, m hosttest.Machine) {
			m.Write(t, config, "{")
			must(t, os.Truncate(m.Path(config), 200<<20))
		},
	} {
		t.Run(want, func(t *testing.T) {
			m := repository(t, map[string]string{global + "skills/empty/SKILL.md": ""})
			spoil(t, m)
			r := execute(t, m, "ocvet", "--notes")
			if r.exit != 1 || !strings.Contains(r.out, want) || !strings.Contains(r.out, "skill-not-loaded") || len(r.out) > 4000 {
				t.Errorf("%.2000v", r)
			}
		})
	}
}

func TestClosedOutput(t *testing.T) {
	reader, writer, err := os.Pipe()
	must(t, cmp.Or(err, reader.Close()))
	command, stderr := exec.Command("ocvet", "../../examples/dotfiles"), &strings.Builder{}
	command.Stdout, command.Stderr = writer, stderr
	if command.Run() == nil || strings.Contains(stderr.String(), "panic") {
		t.Errorf("it reported success, or panicked: %s", stderr)
	}
}

// everyOutput runs each command in each format on a repository whose files are all new.
func everyOutput(t *testing.T, files map[string]string, check func(args []string, r result)) {
	m := repository(t, nil)
	m.Env["HIDDEN"] = hidden
	git(t, m, "commit", "--allow-empty", "--message", "Empty")
	for name, text := range files {
		m.Write(t, name, text)
	}
	for command, formats := range map[string]string{
		"check --notes": "text json sarif github", "check --live --notes": "text json sarif", "check --diff --unsafe-fixes": "text",
		"diff HEAD": "text json markdown sarif github", "audit": "text json markdown", "explain shell x": "text json",
		"list": "text json", "inspect pdf": "text json", "disable pdf --dry-run": "text json", "enable docs --dry-run": "text json",
	} {
		for format := range strings.FieldsSeq(formats) {
			args := append(strings.Fields(command), "--format", format)
			r := execute(t, m, "ocvet", args...)
			if r.out == "" || r.exit > 1 {
				t.Errorf("%q: %+v", args, r)
			}
			check(args, r)
		}
	}
}

// hidden is built so that scanners do not take this file for a leak.
const hidden = "q7Zr" + "81LmXc40Vb92Kd55Tg63"

func TestNoOutputShowsASecret(t *testing.T) {
	everyOutput(t, map[string]string{
		global + "opencode.jsonc": strings.ReplaceAll(`{"provider": {"a": {"options": {"apiKey": "SECRET"}}}, "permissions": [`+
			`{"action": "shell", "resource": "curl --token SECRET *", "effect": "deny"}, {"action": "shell", "resource": "curl *", "effect": "allow"},`+
			`{"action": "shell", "resource": "{env:HIDDEN}", "effect": "ask"}, {"action": "read", "resource": "{file:~/key}", "effect": "{env:HIDDEN}"},`+
			`{"action": "skill", "resource": "docs", "effect": "deny"} /* skill_management */], "share": "disabled", "share": "disabled"}`, "SECRET", hidden),
		global + "service.json":         `{"password": "` + hidden + `"}`,
		global + "skills/pdf/SKILL.md":  "---\ndescription: Use token=" + hidden + "\n---\n",
		global + "skills/docs/SKILL.md": "---\ndescription: d\n---\n",
		".gitignore":                    "key\n",
		"key":                           hidden,
	}, func(args []string, r result) {
		if strings.Contains(r.out+r.err, hidden[4:14]) {
			t.Errorf("%q shows the secret:\n%s%s", args, r.out, r.err)
		}
		if args[1] == "--diff" && !strings.Contains(r.out, "will not apply") {
			t.Errorf("the masked diff does not say so:\n%s", r.out)
		}
	})
}

func TestCheckedTextStaysText(t *testing.T) {
	const forged = "\n::error::forged ##[error]forged \x1b[31m \u202e `[link](https://forged.test) <img src=x> | x"
	rule := `{"action": "shell", "resource": ` + source.Quote(forged) + `, "effect": "deny"}`
	name := strings.ReplaceAll(forged, "/", "")
	codeSpan := regexp.MustCompile("`` .*? ``|`[^`]*`")
	everyOutput(t, map[string]string{
		global + "opencode.jsonc":               `{"permissions": [` + rule + "," + rule + "]} /* " + forged + " */",
		global + "agents/" + name + ".md":       "---\npermission: {bash: deny}\nsteps: 3\ncolour: red\n---\n",
		global + "skills/" + name + "/SKILL.md": "---\nname: x\n---\n",
		global + "skills/pdf/SKILL.md":          "---\ndescription: " + source.Quote("::error::forged") + "\n---\n",
		global + "skills/docs/SKILL.md":         "---\ndescription: d\n---\n",
	}, func(args []string, r result) {
		all, format := r.out+r.err, args[len(args)-1]
		if strings.ContainsAny(all, "\x1b\u202e") || strings.Contains(all, "##[") || regexp.MustCompile(`(?m)^\s*::error::`).MatchString(all) {
			t.Errorf("%q prints a command:\n%q", args, all)
		}
		if bare := codeSpan.ReplaceAllString(all, ""); format == "markdown" && strings.Contains(bare, "forged") || format == "sarif" && strings.Contains(all, "](https") {
			t.Errorf("%q prints a link:\n%s", args, all)
		}
	})
}
