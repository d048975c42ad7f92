package history

import (
	"errors"
	"slices"
	"testing"

	"ocvet/internal/history/historytest"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

func TestApprovalsAreKeptByProject(t *testing.T) {
	written := historytest.New(t, t.TempDir())
	id := written.Approve(someProject.Top, "shell", "ls *")
	written.Approve(someProject.Top+"2", "read", "*")
	approvals, err := Database(written.Path).Approvals(someProject)
	if err != nil || len(approvals) != 1 || approvals[0].ID != id || approvals[0].Resource != "ls *" {
		t.Errorf("got %v, %v", approvals, err)
	}
}

func TestClonesShareApprovals(t *testing.T) {
	hosttest.NeedGit(t)
	top := t.TempDir()
	clone := Project{Top: top, Repository: &workspace.Repository{Top: top}}
	clone.git("init")
	clone.git("remote", "add", "origin", "git@example.com:team/app.git")
	written := historytest.New(t, t.TempDir())
	shared := written.Approve(digest("git-remote:example.com/team/app"), "read", "*")
	written.Approve(top, "edit", "*") // from before the folder had this remote
	approvals, err := Database(written.Path).Approvals(clone)
	if err != nil || len(approvals) != 1 || approvals[0].ID != shared {
		t.Errorf("got %v, %v", approvals, err)
	}
}

func TestRemoteName(t *testing.T) {
	for remote, want := range map[string]string{
		"https://user:word@Example.com:8443/Team/app.git/": "example.com/Team/app",
		"ssh://git@example.com/team/app":                   "example.com/team/app",
		"git@example.com:team/app.git":                     "example.com/team/app",
		"file:///srv/app.git":                              "",
		"/srv/app.git":                                     "",
		"":                                                 "",
	} {
		if got := remoteName(remote); got != want {
			t.Errorf("%s: got %q, want %q", remote, got, want)
		}
	}
}

// liveSetup loads a machine's setup, and its approvals.
func liveSetup(t *testing.T, machine hosttest.Machine, generation *opencode.Generation) *opencode.Setup {
	t.Helper()
	setup := machine.Load(t, generation)
	LoadApprovals(setup)
	return setup
}

func TestApprovalsBeatAsksOnV2(t *testing.T) {
	files := map[string]string{"project/opencode.json": `{"permission": {"read": {"key": "deny"}}}`}
	machine := (&hosttest.Case{Files: files}).LayOut(t)
	historytest.New(t, machine.Home).Approve(machine.Cwd, "read", "*")
	onV2 := liveSetup(t, machine, opencode.V2)
	tests := []struct {
		name  string
		setup *opencode.Setup
		path  string
		want  policy.Effect
	}{
		{name: "an ask", setup: onV2.Approved(), path: ".env", want: policy.Allow},
		{name: "a deny", setup: onV2.Approved(), path: "key", want: policy.Deny},
		{name: "as written", setup: onV2, path: ".env", want: policy.Ask},
		{name: "on V1", setup: liveSetup(t, machine, opencode.V1).Approved(), path: ".env", want: policy.Ask},
	}
	for _, test := range tests {
		for _, agent := range []*opencode.Agent{test.setup.Agent("plan"), test.setup.Ordinary()} {
			got := agent.Access.Decide(policy.Request{Action: "read", Resource: test.path}).Effect
			if got != test.want {
				t.Errorf("%s: got %s for %q", test.name, got, agent.ID)
			}
		}
	}
}

func TestDamagedDatabaseIsAFact(t *testing.T) {
	c := &hosttest.Case{Files: map[string]string{"data/opencode/other.db": "no database, but long enough"}}
	c.Env = map[string]string{"XDG_DATA_HOME": hosttest.HomeMark + "/data", "OPENCODE_DB": "other.db"}
	facts := slices.Collect(opencode.FactsOf[*opencode.UnseenApprovals](liveSetup(t, c.LayOut(t), opencode.V2)))
	if len(facts) != 1 || !errors.Is(facts[0].Err, ErrDamaged) {
		t.Errorf("got %+v", facts)
	}
}
