package settings_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/finding"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/prove/routes"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

func parser(text string) settings.Parser {
	file := &source.File{Path: filepath.FromSlash("/repo/.ocvet.jsonc"), Text: text}
	return settings.Parser{File: file, Name: "p.jsonc", RuleIDs: []string{"a", "b"}}
}

func parse(t *testing.T, text string) *settings.Settings {
	t.Helper()
	s, err := parser(text).Settings()
	hosttest.Must(t, err)
	return s
}

func TestTheLastOverrideThatMatchesWins(t *testing.T) {
	s := parse(t, `{"rules": {"a": "off", "b": "off"}, "overrides": [
		{"paths": ["skills"], "rules": {"a": "error"}},
		{"paths": ["skills/vendor-*"], "rules": {"a": "note"}}
	]}`)
	for path, want := range map[string]finding.Level{
		"/repo/opencode.json":            finding.Off,
		"/repo/skills/pdf/SKILL.md":      finding.Error,
		"/repo/skills/vendor-x/SKILL.md": finding.Note,
		"/elsewhere/skills/pdf/SKILL.md": finding.Off,
	} {
		if got := s.LevelAt("a", filepath.FromSlash(path)); got != want {
			t.Errorf("%s: the level is %s, want %s", path, got, want)
		}
	}
	if s.IsOff("a") || !s.IsOff("b") {
		t.Error("only b is off everywhere")
	}
}

func TestAnAssertionsActionMustExist(t *testing.T) {
	setups := []*opencode.Setup{{Tools: []string{"migrate"}}}
	for action, want := range map[string]string{
		"bash": "", "write": "", "mcp.use": "", "provider.use": "", "*": "", "mcp.*": "",
		"github_delete_repo": "", "github*": "", "migrate": "", "deploy": "",
		"web_fetch": `write "webfetch"`,
		"mcp_use":   `write "mcp.use"`,
		"depoly":    `write "deploy"`,
		"network":   `p.jsonc:1:45: no request has the action "network"`,
		"share.use": "write one such as",
		"git push*": "write one such as",
		"":          "write one such as",
	} {
		text := `{"tools": ["deploy"], "assert": [{"action": "` + action + `", "resource": "*", "effect": "deny"}]}`
		s, err := parser(text).Policy()
		if err == nil {
			err = s.CheckTools(setups)
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: the error is %v, want %q", action, err, want)
		}
	}
}

func TestAnAssertionAcceptsWhatItsFileDoes(t *testing.T) {
	const demand = `"action": "read", "resource": "*", "effect": "ask"`
	s := parse(t, `{"accept": ["grep"], "assert": [
		{`+demand+`}, {`+demand+`, "accept": ["shell"]}, {`+demand+`, "accept": "all"}
	]}`)
	for i, want := range [][]routes.Kind{{routes.Grep}, {routes.Shell, routes.Grep}, routes.Kinds} {
		if got := s.Assertions[i].Accept; !slices.Equal(got, want) {
			t.Errorf("assertion %d accepts %q, want %q", i, got, want)
		}
	}
}

func TestAPolicyMustDemandSomething(t *testing.T) {
	for text, valid := range map[string]bool{
		`{"approve": {"share": []}}`:              true,
		`{"requirePinned": true}`:                 true,
		`{"approve": {}, "requirePinned": false}`: false,
	} {
		if _, err := parser(text).Policy(); (err == nil) != valid {
			t.Errorf("%s: the error is %v", text, err)
		}
	}
}

func TestAMistypedRuleGetsTheNearOnes(t *testing.T) {
	for text, want := range map[string]string{
		`{"rules": {"shadowed": "off"}}`:                                 `write "shadowed-rule"`,
		`{"overrides": [{"paths": ["a"], "rules": {"unknown": "off"}}]}`: `write "unknown-key" or "unknown-skill"`,
		`{"rules": {"colours": "off"}}`:                                  "ocvet rules lists the rules",
	} {
		p := parser(text)
		p.RuleIDs = []string{"shadowed-rule", "unknown-key", "unknown-skill"}
		if _, err := p.Settings(); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}
