package analyzers_test

import (
	"strings"
	"testing"

	"ocvet/analyzers"
	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/history/historytest"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/session"
	"ocvet/internal/workspace"
)

// approvalFindings checks a machine on which one approval is saved, and returns what saved-approval says.
func approvalFindings(t *testing.T, files map[string]string, action, resource string) []*finding.Finding {
	t.Helper()
	machine := (&hosttest.Case{Files: files}).LayOut(t)
	historytest.New(t, machine.Home).Approve(machine.Cwd, action, resource)
	opener := session.Opener{
		Environment: workspace.Environment{Dir: machine.Cwd, Variables: machine.Getenv},
		Host:        opencode.V2,
		RuleIDs:     analyzers.IDs(),
	}
	result, err := check.Run(check.Options{Opener: opener, Live: true})
	hosttest.Must(t, err)
	var found []*finding.Finding
	for _, f := range result.Findings {
		if f.Rule == "saved-approval" {
			found = append(found, f)
		}
	}
	return found
}

func TestSavedApprovalExamples(t *testing.T) {
	rule := analyzers.ByID("saved-approval")
	bad := approvalFindings(t, rule.Bad.Files(), "shell", "git reset *")
	if len(bad) != 1 || len(bad[0].Related) != 1 || !strings.Contains(bad[0].Advice, "/api/permission/saved/psv_") {
		t.Errorf("the bad example gives %+v", bad)
	}
	if good := approvalFindings(t, rule.Good.Files(), "shell", "git reset *"); good != nil {
		t.Errorf("the good example gives %+v", good)
	}
}

func TestSavedApprovalLevels(t *testing.T) {
	tests := []struct{ permission, action, resource, want string }{
		{`{}`, "read", "*", `warning: a saved "always" allows read "*" for every agent, which overrides the built-in ask`},
		{`{"read": "deny"}`, "read", "*", ""},
		{`{"edit": "ask"}`, "edit", "*", `note: a saved "always" allows edit "*"`},
		{`{"bash": "ask"}`, "shell", "ls *", ""},
		{`{"bash": {"git *": "ask"}}`, "shell", "git status *", "note: "},
		{`{"bash": {"git *": "ask"}}`, "shell", "git push *", "warning: "},
		{`{"bash": {"git log *": "ask"}}`, "shell", "git log *", "warning: "},
		{`{"bash": {"git push *": "ask", "git *": "allow"}}`, "shell", "git push *", ""},
	}
	for _, test := range tests {
		files := map[string]string{"project/opencode.json": `{"permission": ` + test.permission + `}`}
		got := ""
		for _, f := range approvalFindings(t, files, test.action, test.resource) {
			got += f.Level.String() + ": " + f.Message
		}
		if !strings.HasPrefix(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
