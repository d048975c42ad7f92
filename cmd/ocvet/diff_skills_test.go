package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
)

// manySkills lays out a repository with so many skills that diff asks git which are unchanged.
func manySkills(t *testing.T) hosttest.Machine {
	t.Helper()
	files := map[string]string{
		"project/opencode.json": `{"permission": {"skill": {"s7": "deny"}}}`,
	}
	for i := range 120 {
		const text = "---\nname: s%[1]d\ndescription: Number %[1]d.\n---\nOpen %[1]d.\nRead %[1]d.\nClose %[1]d.\n"
		files[fmt.Sprintf("project/.opencode/skills/s%d/SKILL.md", i)] = fmt.Sprintf(text, i)
	}
	m := (&hosttest.Case{Files: files, Git: []string{"project"}}).LayOut(t)
	commitAll(t, m)
	return m
}

func TestDiffFollowsADeniedSkillAmongUnchangedOnes(t *testing.T) {
	t.Parallel()
	const skills = "project/.opencode/skills/"
	m := manySkills(t)
	wantEscape := func(step string, args ...string) {
		t.Helper()
		r := execute(t, m, "ocvet", args...)
		if r.exit != 1 || !strings.Contains(r.out, `the skill "s7" under another id`) {
			t.Errorf("%s: exit %d\n%s%s", step, r.exit, r.out, r.err)
		}
	}
	if r := execute(t, m, "ocvet", "diff"); r.exit != 0 {
		t.Errorf("no change: exit %d\n%s%s", r.exit, r.out, r.err)
	}
	original := readFile(t, m.Path(skills+"s7/SKILL.md"))
	m.Write(t, skills+"copy/SKILL.md", strings.Replace(original, "name: s7", "name: copy", 1))
	wantEscape("copied", "diff")
	wantEscape("copied, on V2", "diff", "--host", "v2")
	must(t, os.RemoveAll(m.Path(skills+"s7")))
	wantEscape("renamed", "diff")
	commitAll(t, m)
	wantEscape("committed", "diff", "HEAD~1", "HEAD")
}

func TestDiffSeesANewScriptAmongUnchangedSkills(t *testing.T) {
	t.Parallel()
	m := manySkills(t)
	m.Write(t, "project/.opencode/skills/s9/scripts/run.sh", "echo\n")
	r := execute(t, m, "ocvet", "diff")
	if r.exit != 1 || !strings.Contains(r.out, `"s9/scripts/run.sh" is added`) {
		t.Errorf("exit %d\n%s%s", r.exit, r.out, r.err)
	}
}

func TestDiffReadsASkillThatGitIsToldToOverlook(t *testing.T) {
	t.Parallel()
	for _, mark := range []string{"--assume-unchanged", "--skip-worktree"} {
		t.Run(mark, func(t *testing.T) {
			t.Parallel()
			const script = ".opencode/skills/s9/scripts/run.sh"
			m := manySkills(t)
			m.Write(t, "project/"+script, "echo\n")
			commitAll(t, m)
			git(t, m, "update-index", mark, script)
			if r := execute(t, m, "ocvet", "diff"); r.exit != 0 {
				t.Errorf("no change: exit %d\n%s%s", r.exit, r.out, r.err)
			}
			m.Write(t, "project/"+script, "echo more\n")
			r := execute(t, m, "ocvet", "diff")
			if r.exit != 1 || !strings.Contains(r.out, `"s9/scripts/run.sh" is changed`) {
				t.Errorf("exit %d\n%s%s", r.exit, r.out, r.err)
			}
		})
	}
}

func TestDiffDoubtsTheBumpOfASubmoduleAboveTheSkills(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"project/opencode.json": "{}",
		"project/.gitmodules":   "[submodule \"shared\"]\n\tpath = .claude\n\turl = ./shared\n",
	}
	m := (&hosttest.Case{Files: files, Git: []string{"project"}}).LayOut(t)
	pointAt := func(digit string) {
		git(t, m, "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat(digit, 40)+",.claude")
	}
	git(t, m, "add", "--all")
	must(t, os.Mkdir(m.Path("project/.claude"), 0o755))
	pointAt("1")
	git(t, m, "commit", "--message", "First")
	if r := execute(t, m, "ocvet", "diff"); r.exit != 0 {
		t.Errorf("no change: exit %d\n%s%s", r.exit, r.out, r.err)
	}
	pointAt("2")
	r := execute(t, m, "ocvet", "diff")
	if r.exit != 1 || !strings.Contains(r.out, ".claude/skills:1: undecided") {
		t.Errorf("bumped: exit %d\n%s%s", r.exit, r.out, r.err)
	}
}

func TestARenamedSkillHidesNoChangeToOtherSkills(t *testing.T) {
	t.Parallel()
	const skill = "---\nname: %s\ndescription: Ships it.\n---\nShip it.\n"
	for _, test := range []struct {
		before, after string
		exit          int
	}{
		{before: `"*": "deny", "old": "allow"`, after: `"*": "deny", "new": "allow"`, exit: 0},
		{before: `"old": "deny"`, after: `"new": "deny"`, exit: 0},
		{before: `"*": "deny", "old": "allow"`, after: `"*": "deny", "new*": "allow"`, exit: 1},
		{before: `"new*": "deny"`, after: ``, exit: 1},
		{before: `"old*": "deny"`, after: `"new": "deny"`, exit: 1},
	} {
		files := map[string]string{}
		for id, rules := range map[string]string{"old": test.before, "new": test.after} {
			files["project/"+id+"/opencode.json"] = `{"permission": {"skill": {` + rules + `}}}`
			files["project/"+id+"/.opencode/skills/"+id+"/SKILL.md"] = fmt.Sprintf(skill, id)
		}
		m := (&hosttest.Case{Files: files}).LayOut(t)
		if r := execute(t, m, "ocvet", "diff", "./old", "./new"); r.exit != test.exit {
			t.Errorf("%s to %s: exit %d\n%s%s", test.before, test.after, r.exit, r.out, r.err)
		}
	}
}
