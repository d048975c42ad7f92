package fixes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

func TestManyRefusalsKeepNoFixFromBeingMade(t *testing.T) {
	const count = 300
	var rules []string
	add := func(action, resource, effect string) {
		rules = append(rules, fmt.Sprintf(`{"action": %q, "resource": %q, "effect": %q}`, action, resource, effect))
	}
	for i := range count {
		add("shell", fmt.Sprintf("site%d drop *", i), "deny")
		add("shell", fmt.Sprintf("site%d *", i), "allow")
		add("read", fmt.Sprintf("*.{a%d,b%d}", i, i), "ask") // to correct it would add an ask, which is refused
	}
	config := "{\"permissions\": [\n" + strings.Join(rules, ",\n") + "\n]}"
	repair := Start(machine(t, files{projectName: config}).Load(t, opencode.V2)).Repair(analyse, true)
	if len(repair.Fixed) != count {
		t.Errorf("%d of %d dead denies were fixed", len(repair.Fixed), count)
	}
}

func TestAFixAddsNoAskToAProjectOnV1(t *testing.T) {
	// A later file's "read": {"*": "deny"} would take the place of "*", and lose to a prompt after it.
	s := machine(t, files{projectName: `{"permission": {"*": "ask", "read": "allow"}}`}).Load(t, opencode.V1)
	for _, change := range Start(s).Repair(analyse, true).Changes {
		if strings.Contains(change.New, ".env") {
			t.Errorf("the file became %s", change.New)
		}
	}
}

func TestMendingAProjectReplacesNoLimitAndLoadsNothing(t *testing.T) {
	for config, wantsFix := range map[string]bool{
		`{"disabled_provider": ["a"]}`: false,
		`{"enabled_provider": ["a"]}`:  false,
		`{"subagent_dept": 1}`:         false,
		`{"enabled_providers": ["a"], "providr": {"b": {"npm": "some-package"}}}`: false,
		`{"skils": {"paths": ["./more"]}}`:                                        false,
		`{"default-agent": "build"}`:                                              false,
		`{"default_agent": "biuld"}`:                                              false,
		`{"autoUpdate": true}`:                                                    false,
		`{"autoUpdate": false}`:                                                   true,
		`{"shar": "manual"}`:                                                      false,
		`{"shar": "disabled"}`:                                                    true,
		`{"provider": {"openai": {"options": {"baseUrl": "https://gateway.example"}}}}`: false,
		`{"instrutions": ["a.md"]}`: true,
	} {
		m := machine(t, files{projectName: config, "project/more/a/SKILL.md": "---\nname: a\ndescription: d\n---\n"})
		if repair := Start(m.Load(t, opencode.V1)).Repair(analyse, true); (len(repair.Fixed) > 0) != wantsFix {
			t.Errorf("%s got %d fixes", config, len(repair.Fixed))
		}
	}
}

func TestAFixThatWouldPassTheRuleLimitSaysSo(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads 20,000 rules several times")
	}
	rules := []string{`"site drop *": "deny"`, `"site *": "allow"`}
	for i := len(rules); i < 20_000; i++ {
		rules = append(rules, fmt.Sprintf(`"tool%d": "allow"`, i))
	}
	config := `{"permission": {"bash": {` + strings.Join(rules, ",\n") + "}}}"
	m := machine(t, files{configName: config})
	repair := Start(m.Load(t, opencode.V1)).Repair(analyse, true)
	saysSo := func(f *finding.Finding) bool { return strings.HasSuffix(f.Advice, "it has more than 20000 rules") }
	if len(repair.Fixed) > 0 || !slices.ContainsFunc(repair.Left, saysSo) {
		t.Errorf("%d fixes were made, and none of %d findings names the limit", len(repair.Fixed), len(repair.Left))
	}
}

func TestOfTwoEqualRulesTheOneWithACommentStays(t *testing.T) {
	const rule = `{ "action": "shell", "resource": "rm *", "effect": "deny" }`
	const other = `{ "action": "shell", "resource": "ls *", "effect": "allow" }`
	const start = "{ \"permissions\": [\n  " + rule + ", // since the incident\n  " + other
	m := machine(t, files{projectName: start + ",\n  " + rule + "\n] }\n"})
	repair := Start(m.Load(t, opencode.V2)).Repair(analyse, false)
	if got := repair.Draft.Changes[0].New; got != start+"\n] }\n" {
		t.Errorf("got:\n%s", got)
	}
}

func TestAllDeniesUnderAWrongKeyAreMendedAtOnce(t *testing.T) {
	var rules []string
	for i := range 50 {
		rules = append(rules, fmt.Sprintf(`"tool%d *": "deny"`, i))
	}
	m := machine(t, files{projectName: `{"permission": {"shell": {` + strings.Join(rules, ",\n") + "}}}"})
	build := Start(m.Load(t, opencode.V1)).Repair(analyse, true).Draft.Setups[0].Agent("build")
	for i := range rules {
		request := policy.Request{Action: "bash", Resource: fmt.Sprintf("tool%d x", i)}
		if effect := build.Access.Decide(request).Effect; effect != policy.Deny {
			t.Errorf("%s gets %s", request, effect)
		}
	}
}
