package analyzers_test

import (
	"path/filepath"
	"testing"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/hosttest"
	"ocvet/internal/session"
)

var withBrokenExample = map[string]string{
	"opencode.json":            `{ "permission": { "webfetch": "ask" } }`,
	"examples/a/opencode.json": `{ "permision": { "edit": "deny" } }`,
}

func TestASampleThatIsNamedIsCheckedInFull(t *testing.T) {
	home := (&hosttest.Case{Files: withBrokenExample, Cwd: ".", Git: []string{"."}}).LayOut(t).Home
	for path, want := range map[string]int{".": 0, "examples/a": 1, "examples/a/opencode.json": 1} {
		opener := session.Opener{RuleIDs: analyzers.IDs()}
		result, err := check.Run(check.Options{Opener: opener, Paths: []string{filepath.Join(home, path)}})
		hosttest.Must(t, err)
		if got := finding.Count(result.Findings, finding.Error); got != want {
			t.Errorf("%s has %d errors, want %d", path, got, want)
		}
	}
}

func TestAnAssertionHoldsForSamplesToo(t *testing.T) {
	got := lint(t, map[string]string{
		".ocvet.jsonc": `{ "accept": "all",
			"assert": [{ "action": "webfetch", "resource": "*", "effect": "deny" }] }`,
		"opencode.json":            `{ "permission": { "webfetch": "deny" } }`,
		"examples/a/opencode.json": `{ "permission": { "webfetch": "allow" } }`,
	})
	compareFindings(t, relevant("", got), []wanted{
		{label: "examples/a/opencode.json:1 error assertion-failed"},
		{label: "examples/a/opencode.json:1 note reopened-deny"},
	})
}

func TestSkillsThatASampleSharesAreStillJudged(t *testing.T) {
	compareFindings(t, lint(t, map[string]string{
		"archive/opencode.json":                  "{}",
		"xdg/.config/opencode/opencode.json":     `{ "permission": { "question": "ask" } }`,
		"xdg/.config/opencode/skills/a/SKILL.md": "",
	}), []wanted{{label: "xdg/.config/opencode/skills/a/SKILL.md:1 error skill-not-loaded"}})
}
