package main

import (
	"regexp"
	"testing"

	"ocvet/internal/access"
	"ocvet/internal/history/historytest"
	"ocvet/internal/hosttest"
	"ocvet/internal/policy"
)

func TestASavedApprovalDecidesInExplainAndAudit(t *testing.T) {
	t.Parallel()
	m := (&hosttest.Case{Git: []string{"project"}}).LayOut(t)
	historytest.New(t, m.Home).Approve(m.Cwd, "read", "*")

	e := ask[access.Explanation](t, m, "explain", "read", ".env", "--host", "v2")
	if e.HostEffect != policy.Allow || e.Rule.SavedApproval == "" || e.Rule.Line != nil {
		t.Errorf("got %s by %+v", e.HostEffect, e.Rule)
	}
	if last := e.Overridden[len(e.Overridden)-1]; last.Effect != "ask" {
		t.Errorf("the prompt is not among the overridden rules, which end with %s", last)
	}
	audit := execute(t, m, "ocvet", "audit", "--host", "v2").out
	for _, want := range []string{`build +read tool`, `Saved approvals.*\n +allow +read +"\*" +.*opencode\.db\n`} {
		if !regexp.MustCompile(want).MatchString(audit) {
			t.Errorf("no %q in:\n%s", want, audit)
		}
	}
}
