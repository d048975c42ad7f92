package ruleedit

import (
	"strings"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

func TestWhereAGlobalRuleGoesOnV1(t *testing.T) {
	tests := map[string]struct {
		global, project string
		effect          policy.Effect
		// want is the permission object afterwards, without blanks and comments.
		want string
	}{
		"after a pattern that it must beat": {
			global: `{"bash": {"*": "ask"}}`, project: `{}`, effect: policy.Allow,
			want: `{"bash":{"*":"ask","git*":"allow"}}`,
		},
		"ahead of a key with nothing to beat": {
			global: `{"bash": {"rm *": "deny"}}`, project: `{}`, effect: policy.Ask,
			want: `{"bash*":{"git*":"ask"},"bash":{"rm*":"deny"}}`,
		},
		"in no new key that a project may share": {
			global: `{"*": "ask"}`, project: `{}`, effect: policy.Allow,
			want: `{"*":"ask","bash*":{"git*":"allow"}}`,
		},
		"beside an old key that holds a project's in place": {
			global: `{"bash": {"git *": "deny"}, "*": "ask"}`, project: `{}`, effect: policy.Deny,
			want: `{"bash":{"git*":"deny"},"*":"ask","bash*":{"git*":"deny"}}`,
		},
		"with the deny of the project at hand": {
			global: `{"*": "deny", "bash": "ask"}`, project: `{"bash": {"git push *": "deny"}}`, effect: policy.Allow,
			want: `{"*":"deny","bash":"ask","bash*":{"git*":"allow","gitpush*":"deny"}}`,
		},
		"inside a bare effect": {
			global: `{"bash": "ask"}`, project: `{"bash": {"git push *": "deny"}}`, effect: policy.Allow,
			want: `{"bash":{"**":"ask","git*":"allow"}}`,
		},
		"ahead of a bare allow": {
			global: `{"bash": "allow"}`, project: `{}`, effect: policy.Ask,
			want: `{"bash*":{"git*":"ask"},"bash":{/*emptiedbyocvet,sinceallowisthedefault*/}}`,
		},
		"without the allow of the project at hand": {
			global: `{"bash": "ask"}`, project: `{"bash": {"*": "ask", "git log": "allow"}}`, effect: policy.Deny,
			want: `{"bash":"ask","bash*":{"git*":"deny"}}`,
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{
				globalName:  `{"permission": ` + test.global + "}",
				projectName: `{"permission": ` + test.project + "}",
			}
			e := newEditor((&hosttest.Case{Files: files}).LayOut(t).Load(t, opencode.V1), Options{})
			hosttest.Must(t, e.do(Request{Effect: test.effect, Action: "bash", Pattern: "git *"}))
			comments := strings.NewReplacer("// "+e.done[0].note(), "", "/* expanded by ocvet */", "")
			text := comments.Replace(e.draft.Changes[0].New)
			if got := strings.Join(strings.Fields(text), ""); got != `{"permission":`+test.want+"}" {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestAnAllowInABareEffectKeepsTheDeniesOfUnseenProjects(t *testing.T) {
	for bash, denied := range map[string]string{
		`{"git push *": "deny"}`:               "git push",
		`{"git status": "allow", "*": "deny"}`: "git push",
		`{"rm *": "allow", "*": "deny"}`:       "rm x",
	} {
		files := map[string]string{globalName: `{"permission": {"bash": "ask"}}`, projectName: "{}"}
		m := (&hosttest.Case{Files: files}).LayOut(t)
		e := newEditor(m.Load(t, opencode.V1), Options{})
		hosttest.Must(t, e.do(Request{Effect: policy.Allow, Action: "bash", Pattern: "git *"}))
		project := map[string]string{m.Path(projectName): `{"permission": {"bash": ` + bash + "}}"}
		after := opencode.Reload(e.draft.Setups, e.draft.Setups[0].Tree().With(project))[0]
		got := after.Agent("build").Access.Decide(policy.Request{Action: "bash", Resource: denied}).Effect
		if got != policy.Deny {
			t.Errorf("under %s, %q gets %s", bash, denied, got)
		}
	}
}

func TestAnAskOverABareAllowKeepsTheDeniesOfUnseenProjects(t *testing.T) {
	const global = `{"permission": {"bash": "allow"}}`
	m := (&hosttest.Case{Files: map[string]string{globalName: global, projectName: "{}"}}).LayOut(t)
	e := newEditor(m.Load(t, opencode.V1), Options{})
	hosttest.Must(t, e.do(Request{Effect: policy.Ask, Action: "bash", Pattern: "git *"}))
	for permission, denied := range map[string]string{
		`{"bash": "deny"}`:                          "git push",
		`{"bash": {"git push *": "deny"}}`:          "git push",
		`{"bash": {"*": "allow", "git *": "deny"}}`: "git push",
		`{"bash": {"rm *": "allow", "*": "deny"}}`:  "rm x",
		`{"*": "deny", "bash": "allow"}`:            "rm x",
	} {
		project := map[string]string{m.Path(projectName): `{"permission": ` + permission + "}"}
		after := opencode.Reload(e.draft.Setups, e.draft.Setups[0].Tree().With(project))[0]
		got := after.Agent("build").Access.Decide(policy.Request{Action: "bash", Resource: denied}).Effect
		if got != policy.Deny {
			t.Errorf("under %s, %q gets %s", permission, denied, got)
		}
	}
	hosttest.Must(t, e.do(Request{Effect: policy.Unknown, Action: "bash", Pattern: "git *"}))
	if got := e.draft.Changes[0].New; got != global {
		t.Errorf("unset leaves %s", got)
	}
}

func TestAnExpandedEffectChangesAndGoesBackAsOne(t *testing.T) {
	files := map[string]string{
		globalName:  `{"permission": {"bash": "ask"}}`,
		projectName: `{"permission": {"bash": {"rm *": "deny"}}}`,
	}
	e := newEditor((&hosttest.Case{Files: files}).LayOut(t).Load(t, opencode.V1), Options{})
	hosttest.Must(t, e.do(Request{Effect: policy.Allow, Action: "bash", Pattern: "git *"}))
	hosttest.Must(t, e.do(Request{Effect: policy.Deny, Action: "bash", Pattern: "*"}))
	hosttest.Must(t, e.do(Request{Effect: policy.Unknown, Action: "bash", Pattern: "git *"}))
	if got := e.draft.Changes[0].New; got != `{"permission": {"bash": "deny"}}` {
		t.Errorf("got %s", got)
	}
}
