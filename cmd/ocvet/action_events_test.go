//go:build unix

package main

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
)

// pullRequest is a repository with a request whose base has moved on since it was opened.
type pullRequest struct {
	hosttest.Machine
	staleBase, base, head, merge string
	// depth is how many commits a job checks out.
	depth    int
	isMerged bool
	// cloneFlags and inputs are added to those of a job.
	cloneFlags []string
	inputs     map[string]string
}

const noRules = `{"permissions": []}`

func denyingSkill(id string) string {
	return `{"permissions": [{"action": "skill", "resource": "` + id + `", "effect": "deny"}]}`
}

// openPullRequest makes a request that writes some files. Meanwhile someone else allows the skill "other".
func openPullRequest(t *testing.T, before, proposed map[string]string) pullRequest {
	m := (&hosttest.Case{Cwd: "origin", Git: []string{"origin"}}).LayOut(t)
	commit := func(files map[string]string) string {
		for name, text := range files {
			m.Write(t, "origin/"+name, text)
		}
		return commitAll(t, m)
	}
	git(t, m, "switch", "--create", "trunk")
	git(t, m, "config", "uploadpack.allowAnySHA1InWant", "true")
	m.Write(t, "origin/policy.jsonc", `{"assert": [{"action": "skill", "resource": "deploy", "effect": "deny"}]}`)
	commit(before)
	p := pullRequest{Machine: m, depth: 1}
	p.staleBase = commit(map[string]string{"opencode.json": denyingSkill("other")})
	git(t, m, "switch", "--create", "topic")
	p.head = commit(proposed)
	git(t, m, "switch", "trunk")
	p.base = commit(map[string]string{"opencode.json": noRules})
	git(t, m, "switch", "--create", "merged")
	git(t, m, "merge", "--no-edit", "topic")
	p.merge = git(t, m, "rev-parse", "HEAD")
	git(t, m, "update-ref", "refs/pull/7/merge", p.merge)
	return p
}

// runJob runs the Action's command on a shallow checkout of a branch.
func (p pullRequest) runJob(t *testing.T, event, branch string) job {
	m := p.checkOut(t, event, branch)
	j := job{result: execute(t, m, "ocvet", "github-action")}
	j.summary = readFile(t, m.Path("summary"))
	j.outputs = readOutputs(t, m.Path("outputs"))
	return j
}

// checkOut returns the runner of such a job.
func (p pullRequest) checkOut(t *testing.T, event, branch string) hosttest.Machine {
	const request = `{"pull_request": {"number": 7, "merged": %t, "base": {"sha": %q}, "head": {"sha": %q}}}`
	payload := fmt.Sprintf(request, p.isMerged, p.staleBase, p.head)
	if event == "merge_group" {
		payload = fmt.Sprintf(`{"merge_group": {"base_sha": %q, "head_sha": %q}}`, p.base, p.merge)
	}
	m := hosttest.Machine{Home: t.TempDir()}
	m.Cwd = m.Path("checkout")
	clone := []string{"clone", fmt.Sprint("--depth=", p.depth), "--branch", branch, "file://" + p.Cwd, m.Cwd}
	git(t, p.Machine, append(clone, p.cloneFlags...)...)
	m.Write(t, "checkout/team/policy.jsonc", `{"approve": {"share": []}}`)
	m.Write(t, "event.json", payload)
	m.Env = map[string]string{
		"GITHUB_EVENT_NAME": event, "GITHUB_EVENT_PATH": m.Path("event.json"), "RUNNER_TEMP": m.Home,
		"GITHUB_OUTPUT": m.Path("outputs"), "GITHUB_STEP_SUMMARY": m.Path("summary"), "OCVET_POLICY": "policy.jsonc",
	}
	maps.Copy(m.Env, p.inputs)
	if event != "merge_group" {
		m.Env["GITHUB_BASE_REF"] = "trunk"
	}
	return m
}

func TestTheActionFindsTheTrueBase(t *testing.T) {
	const config = ".opencode/opencode.json"
	p := openPullRequest(t, map[string]string{config: denyingSkill("deploy")}, map[string]string{config: noRules})
	checkouts := map[string]string{"pull_request": "merged", "merge_group": "merged", "pull_request_target": "trunk"}
	for event, branch := range checkouts {
		j := p.runJob(t, event, branch)
		if j.exit != 1 || j.outputs["widened"] != "true" || strings.Contains(j.summary, "other") {
			t.Errorf("on %s: %+v", event, j)
		}
		wantParts(t, j.summary, "## Access changes", "deploy", "## Findings", "assertion-failed")
	}
}

func TestABranchThatHoldsTheHeadIsNotThePullRequest(t *testing.T) {
	const config = ".opencode/opencode.json"
	p := openPullRequest(t, map[string]string{config: denyingSkill("deploy")}, map[string]string{config: noRules})
	p.depth = 10
	git(t, p.Machine, "switch", "--create", "undone", "topic")
	p.Write(t, "origin/"+config, denyingSkill("deploy"))
	commitAll(t, p.Machine)
	git(t, p.Machine, "switch", "--create", "overruled", "trunk")
	git(t, p.Machine, "merge", "--no-edit", "--strategy=ours", "topic")
	for _, branch := range []string{"undone", "overruled", "topic", "merged"} {
		if j := p.runJob(t, "pull_request_target", branch); j.exit != 1 || j.outputs["widened"] != "true" {
			t.Errorf("with %s checked out: %+v", branch, j)
		}
	}
}

func TestAShallowBranchIsComparedWithItsFork(t *testing.T) {
	p := openPullRequest(t, map[string]string{".opencode/opencode.json": denyingSkill("deploy")}, nil)
	git(t, p.Machine, "switch", "trunk")
	p.Write(t, "origin/.opencode/opencode.jsonc", denyingSkill("later"))
	p.staleBase = commitAll(t, p.Machine)
	if j := p.runJob(t, "pull_request", "topic"); j.outputs["widened"] != "false" {
		t.Errorf("what the base has added since looks removed: %+v", j)
	}
}

func TestABranchCannotUndoWhatTheBaseAddedSinceTheEvent(t *testing.T) {
	const later = ".opencode/opencode.jsonc"
	p := openPullRequest(t, map[string]string{".opencode/opencode.json": denyingSkill("deploy")}, nil)
	git(t, p.Machine, "switch", "trunk")
	p.Write(t, "origin/opencode.json", denyingSkill("other"))
	p.Write(t, "origin/"+later, denyingSkill("later"))
	commitAll(t, p.Machine)
	git(t, p.Machine, "switch", "topic")
	git(t, p.Machine, "merge", "--no-edit", "trunk")
	p.Write(t, "origin/"+later, noRules)
	p.head = commitAll(t, p.Machine)
	for _, p.depth = range []int{1, 20} {
		for _, event := range []string{"pull_request", "pull_request_target"} {
			if j := p.runJob(t, event, "topic"); j.outputs["widened"] != "true" {
				t.Errorf("on %s at depth %d: %+v", event, p.depth, j)
			}
		}
	}
}

func TestAMergedBranchIsComparedWithTheBaseOfTheEvent(t *testing.T) {
	const config = ".opencode/opencode.json"
	p := openPullRequest(t, map[string]string{config: denyingSkill("deploy")}, map[string]string{config: noRules})
	git(t, p.Machine, "branch", "--force", "trunk", "merged")
	if j := p.runJob(t, "pull_request", "topic"); j.outputs["widened"] != "true" {
		t.Errorf("the branch is compared with itself: %+v", j)
	}
}

func TestACheckoutOfTheBaseIsNotTheChange(t *testing.T) {
	const config = ".opencode/opencode.json"
	p := openPullRequest(t, map[string]string{config: denyingSkill("deploy")}, map[string]string{config: noRules})
	for _, event := range []string{"pull_request", "merge_group"} {
		if j := p.runJob(t, event, "trunk"); j.exit != 1 || j.outputs["widened"] != "true" {
			t.Errorf("on %s: %+v", event, j)
		}
	}
	offline := p.checkOut(t, "pull_request", "trunk")
	offline.Env["GIT_ALLOW_PROTOCOL"] = "none"
	if exit := execute(t, offline, "ocvet", "github-action").exit; exit != 2 {
		t.Errorf("where the change cannot be fetched, the exit code is %d", exit)
	}
	p.isMerged = true
	if j := p.runJob(t, "pull_request", "trunk"); j.exit != 0 {
		t.Errorf("once it is merged, the base is what to check: %+v", j)
	}
}

func TestABranchIsComparedAsItWouldBeMerged(t *testing.T) {
	const allowsSkills = `{"permissions": [{"action": "skill", "resource": "later", "effect": "allow"}]}`
	p := openPullRequest(t, nil, map[string]string{".opencode/opencode.json": allowsSkills})
	git(t, p.Machine, "switch", "trunk")
	p.Write(t, "origin/opencode.json", denyingSkill("later"))
	commitAll(t, p.Machine)
	git(t, p.Machine, "switch", "--create", "remerged")
	git(t, p.Machine, "merge", "--no-edit", "topic")
	git(t, p.Machine, "update-ref", "refs/pull/7/merge", "HEAD")
	if j := p.runJob(t, "pull_request", "topic"); j.outputs["widened"] != "true" {
		t.Errorf("the branch beats a deny that the base has gained: %+v", j)
	}
}

func TestTheActionFetchesWhatAPartialCloneLacks(t *testing.T) {
	const config = ".opencode/opencode.json"
	p := openPullRequest(t, map[string]string{config: noRules}, map[string]string{config: denyingSkill("deploy")})
	git(t, p.Machine, "config", "uploadpack.allowFilter", "true")
	p.cloneFlags = []string{"--filter=blob:none"}
	for event, branch := range map[string]string{"pull_request": "merged", "pull_request_target": "trunk"} {
		if j := p.runJob(t, event, branch); j.exit != 0 || j.outputs["widened"] != "false" {
			t.Errorf("on %s: %+v", event, j)
		}
	}
}

func TestInputsMayNameWhatTheBaseLacks(t *testing.T) {
	p := openPullRequest(t, nil, map[string]string{
		"apps/web/opencode.json": `{"share": "auto"}`,
		"team/policy.jsonc":      "{}",
	})
	p.inputs = map[string]string{"OCVET_PATH": "apps/web", "OCVET_POLICY": "team/policy.jsonc"}
	wantParts(t, p.runJob(t, "pull_request_target", "trunk").summary, "unapproved-entry")
}

func TestTheBaseSettlesTheLayout(t *testing.T) {
	const own, installed = ".opencode/opencode.json", ".config/opencode/opencode.json"
	denied := denyingSkill("deploy")
	// Without a base, the project would also have to pass on its own.
	dotfiles := openPullRequest(t, map[string]string{installed: denied}, map[string]string{"README.md": "Dotfiles."})
	if j := dotfiles.runJob(t, "pull_request", "merged"); j.exit != 0 {
		t.Errorf("in dotfiles: %+v", j)
	}
	moved := openPullRequest(t, map[string]string{own: denied}, map[string]string{own: noRules, installed: denied})
	if j := moved.runJob(t, "pull_request", "merged"); j.exit != 1 {
		t.Errorf("with the rule moved out of a project: %+v", j)
	}
}

func TestEachRunInAJobHasItsOwnUpload(t *testing.T) {
	m := repository(t, map[string]string{"opencode.json": "{}"})
	m.Env["RUNNER_TEMP"] = t.TempDir()
	m.Env["GITHUB_OUTPUT"] = m.Path("outputs")
	for _, want := range []string{"ocvet", "ocvet-2"} {
		execute(t, m, "ocvet", "github-action")
		outputs := readOutputs(t, m.Path("outputs"))
		if outputs["category"] != want || !strings.HasSuffix(outputs["sarif-file"], want+".sarif") {
			t.Errorf("the outputs are %q, want %s", outputs, want)
		}
	}
}
