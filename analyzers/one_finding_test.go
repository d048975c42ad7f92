package analyzers_test

import (
	"fmt"
	"strings"
	"testing"

	"ocvet/internal/finding"
)

// shown returns the findings about rules, after those of one mistake have been merged.
func shown(t *testing.T, files map[string]string) []reported {
	t.Helper()
	return relevant("", labelled(checkFiles(t, files)))
}

const catchAllLast = `{ "permission": { "bash": {
  "ls *": "allow",
  "git *": "allow",
  "git push *": "ask",
  "rm *": "deny",
  "*": "ask"%s
} } }`

func TestAMisplacedCatchAllIsOneFinding(t *testing.T) {
	got := shown(t, map[string]string{"opencode.jsonc": fmt.Sprintf(catchAllLast, "")})
	compareFindings(t, got, []wanted{{
		label: "opencode.jsonc:6 warning shadowed-rule unsafe-fix",
		says:  []string{`overrides deny bash "rm *"`, "(and 2 more like it); move it first"},
	}})
	if len(got) == 1 && len(got[0].Related) != 3 {
		t.Errorf("related places: %+v", got[0].Related)
	}
}

func TestACommentAtTheCatchAllHidesAllThatItCauses(t *testing.T) {
	config := fmt.Sprintf(catchAllLast, " // ocvet:ignore shadowed-rule asking for everything this week")
	compareFindings(t, shown(t, map[string]string{"opencode.jsonc": config}), nil)
}

func TestAHabitIsOneNote(t *testing.T) {
	rules := []string{`"*": "ask"`}
	for _, command := range []string{"status", "log", "diff", "show", "branch"} {
		rules = append(rules, fmt.Sprintf(`"git %s": "allow", "git %[1]s *": "allow"`, command))
	}
	config := `{ "permission": { "bash": { ` + strings.Join(rules, ",\n") + ` } } }`
	compareFindings(t, shown(t, map[string]string{"opencode.json": config}), []wanted{
		{label: "opencode.json:2 note redundant-rule", says: []string{"(and 4 more like it)"}},
	})
}

// A shared file is judged once, but each project's rules still meet it.
func TestProjectsOnOneGlobalFolder(t *testing.T) {
	rule := func(effect, pattern string) string {
		return fmt.Sprintf(`{ "permissions": [{ "action": "shell", "resource": %q, "effect": %q }] }`, pattern, effect)
	}
	got := lint(t, map[string]string{
		".config/opencode/opencode.json":  rule("deny", "terraform"),
		".config/opencode/opencode.jsonc": rule("deny", "git push *"),
		"api/opencode.json":               rule("allow", "git *"),
		"docs/opencode.json":              rule("ask", "rm *"),
		"web/opencode.json":               rule("allow", "git*"),
	})
	compareFindings(t, relevant("", got), []wanted{
		{label: ".config/opencode/opencode.json:1 warning unmatchable-pattern unsafe-fix"},
		{label: "api/opencode.json:1 warning reopened-deny unsafe-fix"},
		{label: "web/opencode.json:1 warning reopened-deny unsafe-fix"},
	})
}

func TestACatchAllForEveryActionIsOneFindingToo(t *testing.T) {
	for effect, want := range map[string]string{
		"allow": "opencode.json:2 error shadowed-rule unsafe-fix",
		"deny":  "opencode.json:2 warning shadowed-rule",
	} {
		got := shown(t, map[string]string{
			"opencode.json": `{ "permission": { "bash": { "ls *": "ask", "rm *": "deny" }, "skill": { "pdf": "ask" },
				"*": "` + effect + `" } }`,
			".opencode/skills/pdf/SKILL.md": "---\nname: pdf\ndescription: Reads PDF files.\n---\n",
		})
		compareFindings(t, got, []wanted{{label: want}})
	}
}

func TestAMistakeThatManyEntriesRepeatIsOneFinding(t *testing.T) {
	files := map[string]string{"opencode.json": `{ "formatter": {
		"a": { "command": ["a"] }, "b": { "command": ["b"] }, "c": { "command": ["c"] }, "d": { "command": ["d"] }
	} }`}
	for _, name := range []string{"a", "b", "c", "d"} {
		files[".opencode/agents/"+name+".md"] = "---\ntools:\n  edit: true\n  patch: false\n---\n"
	}
	merged, _ := checkFiles(t, files)
	if got := finding.Count(merged, finding.Warning); got != 2 {
		t.Errorf("got %d warnings, want one for the formatters and one for the agents", got)
	}
}

func TestAWrongKeyIsOneFindingForAllItsPatterns(t *testing.T) {
	config := "{ \"permission\": {\n\"write\": {\n\"*.lock\": \"ask\",\n\"*.sql\": \"ask\" } } }"
	compareFindings(t, shown(t, map[string]string{"opencode.json": config}), []wanted{
		{label: "opencode.json:2 warning unknown-action", says: []string{`(and 1 more like it); write "edit"`}},
	})
}

func TestADenyThatV1MovesIsNotAlsoCalledReopened(t *testing.T) {
	got := shown(t, map[string]string{
		".config/opencode/opencode.json": `{ "permission": { "bash": { "*": "ask", "git push *": "deny" } } }`,
		"app/opencode.json":              `{ "permission": { "bash": { "git *": "allow", "git push *": "deny" } } }`,
	})
	compareFindings(t, got, []wanted{{label: "app/opencode.json:1 error shadowed-rule"}})
}

func TestAnAgentGetsBackAFamilyOfSkills(t *testing.T) {
	got := shown(t, map[string]string{
		"opencode.json": `{ "permission": { "skill": { "notes-work": "deny" } },
			"agent": { "scribe": { "permission": { "skill": { "notes-*": "allow" } } } } }`,
		".opencode/skills/notes-work/SKILL.md": "---\nname: notes-work\ndescription: Takes notes.\n---\n",
	})
	compareFindings(t, got, []wanted{{label: "opencode.json:2 note reopened-deny"}})
}

func TestAgentsDroppedForOneCauseAreOneFinding(t *testing.T) {
	files := map[string]string{"opencode.json": `{ "permission": {} }`}
	for _, name := range []string{"a", "b", "c", "d"} {
		files[".opencode/agents/colour-"+name+".md"] = "---\ncolor: blue\n---\n"
		files[".opencode/agents/star-"+name+".md"] = "---\npermission:\n  *: deny\n---\n"
	}
	compareFindings(t, shown(t, files), []wanted{
		{label: ".opencode/agents/colour-a.md:2 error dropped-agent", says: []string{"(and 3 more like it)"}},
		{label: ".opencode/agents/star-a.md:3 error dropped-agent unsafe-fix", says: []string{"(and 3 more like it)"}},
	})
}
