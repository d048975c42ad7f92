package prove_test

import (
	"strings"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
	"ocvet/internal/source"
)

// shellAgent returns an agent whose shell rules are written as "EFFECT PATTERN".
// What {env:X} holds is not seen.
func shellAgent(lines ...string) *opencode.Agent {
	unseen := source.Substitutions{Env: func(string) (string, source.State) { return "", source.Unseen }}
	var rules []*opencode.Rule
	for _, line := range lines {
		effect, pattern, _ := strings.Cut(line, " ")
		node := source.ParseJSONC(&source.File{Text: source.Quote(pattern)}, unseen).Root
		rules = append(rules, &opencode.Rule{
			Rule:   policy.Rule{Scope: policy.NewScope("shell", pattern), Effect: policy.Effect(effect)},
			Action: "shell", Resource: pattern, ResourceNode: node, Unknown: node.Unknown,
		})
	}
	return &opencode.Agent{Rules: rules, Access: policy.Access{Rules: opencode.ListOf(rules), Unmatched: policy.Allow}}
}

func TestViolatesUnderUnknownRules(t *testing.T) {
	for _, test := range []struct {
		rules   []string
		want    policy.Answer
		restsOn bool
	}{
		{rules: []string{"deny git push *"}, want: policy.No},
		{rules: []string{"allow {env:X}", "deny git push *"}, want: policy.No},
		{rules: []string{"deny git push *", "allow ls {env:X}"}, want: policy.No},
		{rules: []string{"deny git push *", "allow git {env:X}"}, want: policy.Undecided, restsOn: true},
		{rules: []string{"deny {env:X}"}, want: policy.Undecided, restsOn: true},
		{rules: []string{"deny ls {env:X}"}, want: policy.Yes},
	} {
		pushes := policy.NewScope("shell", "git push *")
		got := prove.Violates(policy.NewProver(), shellAgent(test.rules...), pushes, []policy.Effect{policy.Deny})
		if got.Violated != test.want || (got.RestsOn != nil) != test.restsOn {
			t.Errorf("%q: got %+v", test.rules, got)
		}
	}
}

func TestAnUnknownRuleThatMovesPastADeny(t *testing.T) {
	was := shellAgent("allow {env:X}", "deny rm *")
	now := shellAgent("deny rm *", "allow {env:X}")
	changes, decided := prove.Changes(policy.NewProver(), was, now, policy.DiffOptions{})
	if !decided || len(changes) == 0 || !changes[0].Widens() {
		t.Errorf("got the changes %+v, decided: %t", changes, decided)
	}
	if openers := prove.UnknownOpeners(policy.NewProver(), was, now); len(openers) != 1 {
		t.Errorf("got the openers %v", openers)
	}
	if openers := prove.UnknownOpeners(policy.NewProver(), was, was); openers != nil {
		t.Errorf("nothing changed, but got the openers %v", openers)
	}
}
