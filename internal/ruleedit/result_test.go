package ruleedit

import (
	"strings"
	"testing"

	"ocvet/fixes"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

func TestASavedApprovalThatStillWinsIsNamed(t *testing.T) {
	m := (&hosttest.Case{Files: map[string]string{globalName: `{"permissions": []}`}}).LayOut(t)
	s := m.Load(t, opencode.V2)
	s.SetApprovals(&source.File{Path: "opencode.db"}, []opencode.Approval{{Action: "shell", Resource: "git *"}})
	for effect, named := range map[policy.Effect]bool{policy.Ask: true, policy.Deny: false} {
		request := Request{Effect: effect, Action: "shell", Pattern: "git push *"}
		result := Set(s, []Request{request}, Options{DryRun: true}, &fixes.Writer{})
		warnings := strings.Join(result.Warnings, "\n")
		if !result.OK || strings.Contains(warnings, `saved approval to allow shell "git *"`) != named {
			t.Errorf("for %s, got %+v and the warnings %q", effect, result.Error, warnings)
		}
	}
}
