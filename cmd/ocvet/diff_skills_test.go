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
		"project/opencode.json": `{"permissions": [{"action": "skill", "resource": "s7", "effect": "deny"}]}`,
	}
	for i := range 120 {
		const text = "---\nname: s%[1]d\ndescription: Number %[1]d.\n---\nOpen %[1]d.\nRead %[1]d.\nClose %[1]d.\n"
		files[fmt.Sprintf("project/.opencode/skills/s%d/SKILL.md", i)] = fmt.Sprintf(text, i)
	}
	m := (&hosttest.Case{Files: files, Git: []string{"project"}}).LayOut(t)
	git(t, m, "add", "--all")
	git(t, m, "commit", "--message", "First")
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
	m.Write(t, skills+"copy/SKILL.md", readFile(t, m.Path(skills+"s7/SKILL.md")))
	wantEscape("copied", "diff")
	must(t, os.RemoveAll(m.Path(skills+"s7")))
	wantEscape("renamed", "diff")
	git(t, m, "add", "--all")
	git(t, m, "commit", "--message", "Rename")
	wantEscape("committed", "diff", "HEAD~1", "HEAD")
}
