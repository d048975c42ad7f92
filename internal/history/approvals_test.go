package history

import (
	"testing"

	"ocvet/internal/history/historytest"
	"ocvet/internal/hosttest"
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
