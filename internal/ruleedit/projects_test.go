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
			global: `{"bash": "ask"}`, project: `{"bash": {"*": "ask", "git push *": "deny"}}`, effect: policy.Allow,
			want: `{"bash":"ask","bash*":{"git*":"allow","gitpush*":"deny"}}`,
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
			e := newEditor(load(t, (&hosttest.Case{Files: files}).LayOut(t), opencode.V1), Options{})
			hosttest.Must(t, e.do(Request{Effect: test.effect, Action: "bash", Pattern: "git *"}))
			text := strings.ReplaceAll(e.draft.Changes[0].New, "// "+e.done[0].note(), "")
			if got := strings.Join(strings.Fields(text), ""); got != `{"permission":`+test.want+"}" {
				t.Errorf("got %s", got)
			}
		})
	}
}
