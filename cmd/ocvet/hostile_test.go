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
	command := exec.Command("ocvet", "../../examples/dotfiles")
	command.Stdout = writer
	command.Stderr = stderr
	err = command.Run()
	if err == nil || strings.Contains(stderr.String(), "panic") {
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
		"check --notes":               "text json sarif github markdown short",
		"check --live --notes":        "text json sarif",
		"check --diff --unsafe-fixes": "text",
		"diff HEAD":                   "text json markdown sarif github",
		"audit":                       "text json markdown",
		"explain shell x":             "text json",
		"list":                        "text json",
		"inspect pdf":                 "text json",
		"disable pdf --dry-run":       "text json",
		"enable docs --dry-run":       "text json",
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

const configWithSecrets = `{"provider": {"a": {"options": {"apiKey": "` + hidden + `"}}}, "permissions": [` +
	`{"action": "shell", "resource": "curl --token ` + hidden + ` *", "effect": "deny"}, ` +
	`{"action": "shell", "resource": "curl *", "effect": "allow"},` +
	`{"action": "shell", "resource": "{env:HIDDEN}", "effect": "ask"}, ` +
	`{"action": "read", "resource": "{file:~/key}", "effect": "{env:HIDDEN}"},` +
	`{"action": "skill", "resource": "docs", "effect": "deny"} /* skill_management */], ` +
	`"share": "disabled", "share": "disabled"}`

func TestNoOutputShowsASecret(t *testing.T) {
	everyOutput(t, map[string]string{
		global + "opencode.jsonc":       configWithSecrets,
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
	command := regexp.MustCompile(`\x1b|\x{202e}|##\[|(?m)^\s*::error::`)
	codeSpan := regexp.MustCompile("`` .*? ``|`[^`]*`")
	everyOutput(t, map[string]string{
		global + "opencode.jsonc":               `{"permissions": [` + rule + "," + rule + "]} /* " + forged + " */",
		global + "agents/" + name + ".md":       "---\npermission: {bash: deny}\nsteps: 3\ncolour: red\n---\n",
		global + "skills/" + name + "/SKILL.md": "---\nname: x\n---\n",
		global + "skills/pdf/SKILL.md":          "---\ndescription: " + source.Quote("::error::forged") + "\n---\n",
		global + "skills/docs/SKILL.md":         "---\ndescription: d\n---\n",
	}, func(args []string, r result) {
		all := r.out + r.err
		if command.MatchString(all) {
			t.Errorf("%q prints a command:\n%q", args, all)
		}
		format := args[len(args)-1]
		inMarkdown := format == "markdown" && strings.Contains(codeSpan.ReplaceAllString(all, ""), "forged")
		inSARIF := format == "sarif" && strings.Contains(all, "](https")
		if inMarkdown || inSARIF {
			t.Errorf("%q prints a link:\n%s", args, all)
		}
	})
}
