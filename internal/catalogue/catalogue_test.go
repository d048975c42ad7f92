package catalogue

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"ocvet/internal/policy"
)

func TestEntriesAreWellFormed(t *testing.T) {
	programs := map[string]bool{}
	for _, entry := range Entries() {
		if load().byCommand[entry.Command] != entry {
			t.Errorf("%q has two entries", entry.Command)
		}
		if entry.length() > deepestCommand {
			t.Errorf("%q has too many words to be found", entry.Command)
		}
		programs[strings.Fields(entry.Command)[0]] = true
		for _, form := range entry.Forms {
			if problem := problemOf(&form); problem != "" {
				t.Errorf("%s: %s", form.Line, problem)
			}
		}
	}
	t.Logf("%d programs, %d commands", len(programs), len(Entries()))
	if len(programs) < 150 {
		t.Errorf("only %d programs", len(programs))
	}
}

func problemOf(form *Form) string {
	slots := map[Effect][]string{
		Read:       {FileSlot},
		Expose:     {FileSlot},
		Write:      {FileSlot},
		Fetch:      {urlSlot},
		Run:        {CommandSlot, lineSlot},
		RunProject: {""},
	}
	file := "a" + strings.Join(form.Endings, "")
	line, filled := form.Fill(Operands{File: file, Text: "x", URL: "https://example.com", Command: "pwd"})
	switch {
	case !strings.HasPrefix(form.Line+" ", form.Command+" "):
		return "does not start with its command"
	case !slices.ContainsFunc(slots[form.Effect], func(slot string) bool { return strings.Contains(form.Line, slot) }):
		return "lacks the slot of its effect"
	case (form.Effect == RunProject) != (len(form.Code) > 0):
		return "needs in= exactly if it runs project code"
	case !strings.HasSuffix(form.Line, form.Name):
		return "does not end with its name"
	case !filled:
		return "takes no plain operands"
	case form.Flag != "" && !policy.Compile(form.Guard()).Match(line):
		return "gets past its guard " + form.Guard()
	}
	return ""
}

func TestPlainFormsComeFirst(t *testing.T) {
	for _, effect := range []Effect{Read, Write, Fetch, Run} {
		forms := Forms(effect)
		firstRare := slices.IndexFunc(forms, func(form *Form) bool { return form.Rare })
		if firstRare < 1 || slices.ContainsFunc(forms[firstRare:], func(form *Form) bool { return !form.Rare }) {
			t.Errorf("the forms that %s are out of order", effect)
		}
	}
}

func TestHarmlessCommandsHaveNoForms(t *testing.T) {
	for _, line := range []string{"git status", "ls -la", "pwd", "gh pr view 1", "which go"} {
		if entry := Lookup(line); entry == nil || !entry.Harmless || len(entry.Forms) > 0 {
			t.Errorf("%s: %+v", line, entry)
		}
	}
}

func TestFormForOneKindOfFileTakesNoOther(t *testing.T) {
	form, err := parseForm("pretty", "read for=.json,.yaml", "pretty {file}")
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]bool{"secrets.json": true, "a/b.yaml": true, ".env": false, "a.json/b": false} {
		if _, got := form.Fill(Operands{File: file}); got != want {
			t.Errorf("%s: filled is %t", file, got)
		}
	}
}

func TestJudges(t *testing.T) {
	for pattern, want := range map[string]bool{
		"git status*":       true,
		"*git log*":         true,
		"git *":             true,
		"git -C *":          true,
		"git branch main":   true,
		"cargo --version":   true,
		"npm run lint*":     true,
		"pnpm lint":         true,
		"./scripts/ci.sh":   true,
		"git frobnicate *":  false,
		"frobnicate *":      false,
		"docker run *":      false,
		"docker *":          false,
		"kubectl *":         false,
		"go *":              true,
		"git merge *":       false,
		"git merge --abort": true,
		"git stash list*":   true,
		"black --version*":  true,
		"gh *":              true,
		"":                  false,
	} {
		if got := Judges(pattern); got != want {
			t.Errorf("Judges(%q) = %t", pattern, got)
		}
	}
}

func TestProjectForms(t *testing.T) {
	for pattern, want := range map[string]string{
		"npm run lint*":        "npm run lint in package.json",
		"make check *":         "make check in Makefile",
		"python3 tools/gen.py": "python3 tools/gen.py in tools/gen.py",
		"bash scripts/*":       "bash scripts/script.sh in scripts/script.sh",
		"./ci/run *":           "./ci/run in ci/run",
		"bash ./ci.sh":         "bash ./ci.sh in ci.sh",
		"npx eslint*":          "npx eslint in node_modules/.bin/eslint",
		"make -n *":            "",
		"pnpm list*":           "",
		"python3 ../x.py":      "",
		"python3 --version":    "",
	} {
		var got []string
		for _, form := range ProjectForms(pattern) {
			got = append(got, form.Line+" in "+strings.Join(form.Code, ","))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestParseNamesTheBadLine(t *testing.T) {
	for text, want := range map[string]string{
		"  harmless":                    "programs/a.txt:1: an indented line must follow a command",
		"cat\n  shows: cat {file}":      `programs/a.txt:2: unknown fact "shows"`,
		"cat\n\n  read":                 `programs/a.txt:3: "read" needs a colon and a line`,
		"cat\r\n  read odd: cat {file}": `programs/a.txt:2: unknown mark "odd"`,
	} {
		_, err := parseFiles(fstest.MapFS{"programs/a.txt": {Data: []byte(text)}})
		if err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		entries, err := parseFiles(files)
		if err != nil {
			b.Fatal(err)
		}
		index(entries)
	}
}
