//go:build unix

package main

import (
	"regexp"
	"strings"
	"testing"

	"ocvet/internal/source"
)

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
