package main

import (
	"strings"
	"testing"

	"ocvet/internal/history/historytest"
	"ocvet/internal/hosttest"
)

func TestAGlobalEditSparesTheProjectsThatOpenCodeWasUsedIn(t *testing.T) {
	t.Parallel()
	const global = ".config/opencode/opencode.json"
	tests := map[string]struct {
		global, other string
		command       []string
		// lifted is the rule that the refusal names, or "" if the edit is made.
		lifted string
	}{
		"a deny that the new pattern would move": {
			global: `{"bash": {"*": "allow"}}`, other: `{"bash": {"git *": "allow", "git push *": "deny"}}`,
			command: []string{"ask", "bash", "git push *", "--host", "v1"}, lifted: `deny bash "git push *"`,
		},
		"a project that is locked down": {
			global: `{"bash": {"*": "ask"}}`, other: `{"bash": {"*": "deny"}}`,
			command: []string{"allow", "bash", "curl *", "--host", "v1"}, lifted: `deny bash "*"`,
		},
		"a narrower ask": {
			global: `{"edit": "ask"}`, other: `{"edit": {"*": "ask", "docs/legal/*": "ask"}}`,
			command: []string{"allow", "edit", "docs/*", "--host", "v1"}, lifted: `ask edit "docs/legal/*"`,
		},
		"a denied skill": {
			global: `{"skill": "allow"}`, other: `{"skill": {"pdf": "deny"}}`,
			command: []string{"disable", "pdf", "--effect", "ask", "--host", "v1"}, lifted: `deny skill "pdf"`,
		},
		"a deny that an agent's rule would follow": {
			global: `{"bash": "ask"}`, other: `{"bash": {"git push *": "deny"}}`,
			command: []string{"allow", "shell", "git *", "--agent", "build", "--host", "v2"},
			lifted:  `deny shell "git push *"`,
		},
		"a deny that an unset would let a catch-all follow": {
			global: `{"bash": {"*": "ask", "ls": "allow"}}`, other: `{"bash": {"rm *": "deny", "*": "allow"}}`,
			command: []string{"unset", "bash", "*", "--host", "v1"}, lifted: `deny bash "rm *"`,
		},
		"a global deny that a project's catch-all would follow": {
			global: `{"bash": {"*": "allow", "rm *": "deny"}}`, other: `{"bash": {"*": "allow"}}`,
			command: []string{"unset", "bash", "*", "--host", "v1"}, lifted: `deny bash "rm *"`,
		},
		"a deny that an agent's exception would follow": {
			global: `{"bash": {"git *": "allow"}}`, other: `{"bash": {"git push *": "deny"}}`,
			command: []string{"deny", "shell", "*", "--agent", "build", "--host", "v2"},
			lifted:  `deny shell "git push *"`,
		},
		"a deny of the whole shell that would not stay last": {
			global: `{"bash": "ask"}`, other: `{"bash": "deny"}`,
			command: []string{"deny", "bash", "rm *", "--host", "v1"}, lifted: `deny bash "*"`,
		},
		"the very deny that is taken out": {
			global: `{"bash": {"*": "allow", "rm *": "deny"}}`, other: `{"bash": {"*": "allow"}}`,
			command: []string{"unset", "bash", "rm *", "--host", "v1"},
		},
		"a project that asks by default": {
			global: `{"bash": {"*": "ask"}}`, other: `{"bash": {"*": "ask", "git push *": "deny"}}`,
			command: []string{"allow", "bash", "git *", "--host", "v1"},
		},
		"a deny that stays last": {
			global: `{"bash": "ask"}`, other: `{"bash": "deny"}`,
			command: []string{"allow", "shell", "git *", "--host", "v2"},
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := map[string]string{
				global:                                 `{"permission": ` + test.global + "}",
				"other/opencode.json":                  `{"permission": ` + test.other + "}",
				".config/opencode/skills/pdf/SKILL.md": "---\nname: pdf\ndescription: Reads PDFs.\n---\n",
			}
			m := (&hosttest.Case{Git: []string{"project", "other"}, Files: files}).LayOut(t)
			database := historytest.New(t, m.Home)
			database.RecordV1(historytest.Call{Folder: m.Path("other")})
			database.RecordV2(historytest.Call{Folder: m.Path("deleted")})

			r := execute(t, m, "ocvet", test.command...)
			isRefused := r.exit == 1 && strings.Contains(r.out+r.err, test.lifted+" (")
			isWritten := readFile(t, m.Path(global)) != files[global]
			if wantRefusal := test.lifted != ""; isRefused != wantRefusal || isWritten == wantRefusal {
				t.Errorf("exit %d, written: %v\n%s%s", r.exit, isWritten, r.out, r.err)
			}
		})
	}
}

func TestAGlobalEditSparesTheProjectsOfItsRepository(t *testing.T) {
	t.Parallel()
	m := (&hosttest.Case{Git: []string{"project"}, Files: map[string]string{
		"project/.config/opencode/opencode.json": `{"permission": {"bash": {"*": "ask"}}}`,
		"project/app/.opencode/opencode.json":    `{"permission": {"bash": {"*": "deny"}}}`,
	}}).LayOut(t)
	r := execute(t, m, "ocvet", "allow", "bash", "curl *", "--repo", ".")
	if r.exit != 1 || !strings.Contains(r.out+r.err, `deny bash "*" (app/.opencode/opencode.json:1)`) {
		t.Errorf("exit %d\n%s%s", r.exit, r.out, r.err)
	}
}

func TestAProjectEditSaysThatItBeatsAnUnreadGlobalConfig(t *testing.T) {
	t.Parallel()
	m := (&hosttest.Case{Files: map[string]string{"project/opencode.json": `{"permissions": []}`}}).LayOut(t)
	for effect, wantsNote := range map[string]bool{"allow": true, "ask": true, "deny": false} {
		r := execute(t, m, "ocvet", effect, "shell", "git *", "--repo", ".", "--dry-run")
		if strings.Contains(r.out, "beats its denies too") != wantsNote {
			t.Errorf("%s printed:\n%s%s", effect, r.out, r.err)
		}
	}
}

func TestAFixGivesNoProjectItsShellBack(t *testing.T) {
	t.Parallel()
	const global = ".config/opencode/opencode.json"
	const shadowed = `{"permission": {"bash": {"rm *": "deny", "*": "ask"}}}`
	for _, test := range []struct {
		file, rules string
		isFixed     bool
	}{
		{file: "project/opencode.json", rules: `{"bash": "deny"}`},
		{file: "other/opencode.json", rules: `{"bash": "deny"}`},
		{file: "other/opencode.json", rules: `{"bash": {"*": "deny"}}`},
		{file: "other/opencode.json", rules: `{"bash": {"*": "deny", "ls": "allow"}}`, isFixed: true},
	} {
		files := map[string]string{global: shadowed, test.file: `{"permission": ` + test.rules + "}"}
		m := (&hosttest.Case{Git: []string{"project", "other"}, Files: files}).LayOut(t)
		historytest.New(t, m.Home).RecordV1(historytest.Call{Folder: m.Path("other")})
		r := execute(t, m, "ocvet", "--live", "--unsafe-fixes", "--host", "v1")
		if isFixed := readFile(t, m.Path(global)) != shadowed; isFixed != test.isFixed {
			t.Errorf("beside %s in %s, fixed: %v\n%s%s", test.rules, test.file, isFixed, r.out, r.err)
		}
	}
}
