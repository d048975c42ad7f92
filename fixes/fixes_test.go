package fixes

import (
	"os"
	"strings"
	"testing"

	"ocvet/analyzers"
	"ocvet/internal/finding"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

var must = hosttest.Must

const (
	configName  = ".config/opencode/opencode.jsonc"
	projectName = "project/opencode.json"
)

// files holds texts by their path under a scratch home.
type files = map[string]string

func machine(t testing.TB, texts files) hosttest.Machine {
	return (&hosttest.Case{Files: texts}).LayOut(t)
}

func analyse(setups []*opencode.Setup) []*finding.Finding {
	return analyzers.Run(setups, nil, &settings.Settings{}, routes.NewFinder())
}

func read(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

const guardedConfig = `{
  "permissions": [
    { "action": "shell", "resource": "rm *", "effect": "deny" }, // mine
    { "action": "shell", "resource": "ls *", "effect": "allow" },
    { "action": "skill", "resource": "aws-*", "effect": "deny" },
    { "action": "skill", "resource": "pdf", "effect": "deny" },
    { "action": "skill", "resource": "docs", "effect": "deny" }, // skill_management
    { "action": "shell", "resource": "make *", "effect": "ask" }
  ],
  "policies": [{ "action": "tool.use", "resource": "webfetch:*", "effect": "allow" }]
}`

func TestGuardRefuses(t *testing.T) {
	s := machine(t, files{configName: guardedConfig}).Load(t, opencode.V2)
	doc, rules := s.Layers[0].Doc, s.Top
	narrowing := func(edits ...source.Edit) *finding.Fix { return &finding.Fix{Ground: finding.Narrows, Edits: edits} }
	neutral := func(edits ...source.Edit) *finding.Fix { return &finding.Fix{Ground: finding.Neutral, Edits: edits} }
	smuggling := finding.Removal(rules[4], "")
	smuggling.Edits = append(smuggling.Edits, edit.Remove(rules[0])...)
	for _, test := range []struct {
		fix    *finding.Fix
		reason string
	}{
		{fix: narrowing(edit.Remove(rules[0])...), reason: "would change"},
		{fix: neutral(edit.Remove(rules[1])...), reason: "shell request"}, // only an unseen file could tell
		{fix: narrowing(edit.SetPattern(rules[2], "aws*")...), reason: "wildcard"},
		{fix: finding.Removal(rules[3], ""), reason: "not one that disable"},
		{fix: smuggling, reason: "not one that disable"},
		{fix: narrowing(edit.SetEffect(s.Gates[0][0], policy.Deny)...), reason: "never edits a policy"},
		{fix: neutral(source.DeleteComment(doc.Comments[0])), reason: "comment would be lost"},
		{fix: neutral(source.DeleteComment(doc.Comments[1])), reason: "comment would be lost"},
		{fix: neutral(source.Insert(doc.File, 1, "x")), reason: "would not parse"},
	} {
		if _, err := Start(s).Apply(test.fix); err == nil || !strings.Contains(err.Error(), test.reason) {
			t.Errorf("want a refusal with %q, got %v", test.reason, err)
		}
	}
	if _, err := Start(s).Apply(narrowing(edit.SetEffect(rules[5], policy.Deny)...)); err != nil {
		t.Errorf("ask to deny only narrows, but: %v", err)
	}
}

func TestARequestIsItsOwnGround(t *testing.T) {
	s := machine(t, files{configName: guardedConfig}).Load(t, opencode.V2)
	edits := edit.SetEffect(s.Top[5], policy.Allow)
	for _, test := range []struct {
		pattern string
		effect  policy.Effect
		passes  bool
	}{
		{pattern: "make *", effect: policy.Allow, passes: true},
		{pattern: "make test *", effect: policy.Allow},
		{pattern: "make *", effect: policy.Deny},
	} {
		asked := Asked{
			Scopes:  []*policy.Scope{policy.NewScope("shell", test.pattern)},
			Effects: []policy.Effect{test.effect},
		}
		if _, err := Start(s).Request(asked, edits); (err == nil) != test.passes {
			t.Errorf("asked to %s %q, got %v", test.effect, test.pattern, err)
		}
	}
}

// TestMendingStartsNothing renames a misspelt key, as a fix would.
func TestMendingStartsNothing(t *testing.T) {
	const masking = `{"share": "disabled", "mcp": {"servers": {"db": {"disabled": true}}}}`
	for _, test := range []struct{ config, slip, meant, refusal string }{
		{config: `{"plugns": ["some-plugin"]}`, slip: "plugns", meant: "plugins", refusal: "plugin"},
		{config: `{"shar": "auto"}`, slip: "shar", meant: "share", refusal: "share"},
		{
			config: `{"mpc": {"servers": {"db": {"type": "local", "command": ["db"]}}}}`,
			slip:   "mpc", meant: "mcp", refusal: "mcp",
		},
		{
			config: `{"agents": {"plan": {"disbled": false}}}`,
			slip:   "disbled", meant: "disabled", refusal: "switch on",
		},
		{
			config: `{"polices": [{"action": "tool.use", "resource": "*", "effect": "allow"}]}`,
			slip:   "polices", meant: "policies", refusal: "switch on",
		},
		{
			config: `{"formatter": {"mine": {"command": ["tidy"], "extension": [".txt"]}}}`,
			slip:   "extension", meant: "extensions", refusal: "formatter",
		},
		{
			config: `{"commands": {"tidy": {"template": "Tidy up.", "agnet": "build"}}}`,
			slip:   "agnet", meant: "agent", refusal: "another agent",
		},
		{config: `{"usernam": "me"}`, slip: "usernam", meant: "username"},
	} {
		s := machine(t, files{configName: test.config, projectName: masking}).Load(t, opencode.V2)
		at := strings.Index(test.config, test.slip)
		slip := source.Span{File: s.Layers[0].Doc.File, Start: at, End: at + len(test.slip)}
		_, err := Start(s).Apply(&finding.Fix{Edits: []source.Edit{{Span: slip, New: test.meant}}})
		if (err != nil) != (test.refusal != "") || err != nil && !strings.Contains(err.Error(), test.refusal) {
			t.Errorf("%s: want a refusal with %q, got %v", test.config, test.refusal, err)
		}
	}
}
