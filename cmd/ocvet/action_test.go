//go:build unix

package main

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"ocvet/internal/hosttest"
)

type actionFile struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []actionStep }
}

type actionStep struct {
	Run       string
	Env, With map[string]string
}

func readAction(t *testing.T) actionFile {
	var action actionFile
	must(t, yaml.Unmarshal([]byte(readFile(t, "../../action.yml")), &action))
	return action
}

// job is what the runner keeps of a run of the Action.
type job struct {
	result
	summary string
	outputs map[string]string
}

// runner stands in for GitHub's. Its machine's working folder is the checkout.
type runner struct {
	hosttest.Machine
	temp   string
	inputs map[string]string
}

// runAction runs the script steps of action.yml as the runner would, with a cold cache.
func (r runner) runAction(t *testing.T) job {
	action := readAction(t)
	r.Write(t, "summary", "")
	r.Write(t, "outputs", "")
	var j job
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is pasted into a script: %s", step.Run)
		}
		if step.Run != "" && j.exit == 0 {
			shell := hosttest.Machine{Cwd: r.Cwd, Env: r.variables(t, action, step)}
			j.result = execute(t, shell, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		}
	}
	j.summary = readFile(t, r.Path("summary"))
	j.outputs = readOutputs(t, r.Path("outputs"))
	for name := range action.Outputs {
		if j.outputs[name] == "" {
			t.Errorf("the output %s is not set: %+v", name, j)
		}
	}
	return j
}

func (r runner) variables(t *testing.T, action actionFile, step actionStep) map[string]string {
	root, err := filepath.Abs("../..")
	must(t, err)
	env := map[string]string{
		"GITHUB_ACTION_PATH":  root,
		"GITHUB_WORKSPACE":    r.Cwd,
		"GITHUB_OUTPUT":       r.Path("outputs"),
		"GITHUB_STEP_SUMMARY": r.Path("summary"),
		"RUNNER_TEMP":         r.temp,
		"RUNNER_OS":           "Linux",
		"RUNNER_ARCH":         "X64",
	}
	maps.Copy(env, r.Env)
	for _, variable := range os.Environ() { // Go needs its caches
		name, value, _ := strings.Cut(variable, "=")
		if name == "HOME" || strings.HasPrefix(name, "GO") || strings.HasPrefix(name, "XDG") {
			env[name] = value
		}
	}
	for name, value := range step.Env {
		if input, isInput := strings.CutPrefix(strings.TrimSuffix(value, " }}"), "${{ inputs."); isInput {
			value = cmp.Or(r.inputs[input], action.Inputs[input].Default)
		}
		env[name] = value
	}
	return env
}

func readOutputs(t *testing.T, path string) map[string]string {
	outputs := map[string]string{}
	for line := range strings.Lines(readFile(t, path)) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		outputs[name] = value
	}
	return outputs
}

const (
	denyPush   = `{"action": "shell", "resource": "git push *", "effect": "deny"}`
	allowGit   = `{"action": "shell", "resource": "git *", "effect": "allow"}`
	pushPolicy = `{"accept": "all", "assert": [` + denyPush + `]}`
)

func TestAction(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds ocvet")
	}
	const path = "my files $(touch forged)"
	const config = path + "/.config/opencode/opencode.jsonc"
	m := (&hosttest.Case{Cwd: "origin", Git: []string{"origin"}, Files: map[string]string{
		"origin/" + config:    `{"permissions": [` + denyPush + "]}",
		"origin/policy.jsonc": pushPolicy,
		"event.json":          "{}",
	}}).LayOut(t)
	base := commitAll(t, m)
	r := runner{Machine: m, temp: t.TempDir(), inputs: map[string]string{"path": path, "policy": "policy.jsonc"}}

	r.Env["GITHUB_EVENT_NAME"] = "push"
	r.Env["GITHUB_EVENT_PATH"] = m.Path("event.json")
	push := r.runAction(t)
	if push.exit != 0 || push.outputs["errors"] != "0" || !strings.HasPrefix(push.summary, "## Findings") {
		t.Errorf("on a push: %+v", push)
	}

	git(t, m, "branch", "base")
	git(t, m, "switch", "--create", "topic")
	m.Write(t, "origin/"+config, `{"permissions": [`+denyPush+",\n"+allowGit+"]}")
	m.Write(t, "origin/policy.jsonc", "{}")
	commitAll(t, m)
	git(t, m, "clone", "--depth=1", "file://"+m.Cwd, m.Path("checkout"))
	m.Write(t, "event.json", `{"pull_request": {"base": {"sha": "`+base+`"}}}`)
	r.Cwd = m.Path("checkout")
	r.Env["GITHUB_EVENT_NAME"] = "pull_request"
	r.Env["GITHUB_BASE_REF"] = "base"
	for _, event := range []string{m.Path("event.json"), ""} {
		r.Env["GITHUB_EVENT_PATH"] = event
		j := r.runAction(t)
		if j.exit != 1 || j.outputs["errors"] != "2" || j.outputs["widened"] != "true" {
			t.Errorf("on a pull request: %+v", j)
		}
		wantParts(t, j.summary, "## Access changes", "deny → **allow**", "## Findings")
		wantParts(t, readFile(t, j.outputs["sarif-file"]), "assertion-failed")
		wantParts(t, j.out, "::error file="+config+",line=2,endLine=2,col=1,")
	}
	if changes := git(t, r.Machine, "status", "--porcelain"); changes != "" {
		t.Errorf("the Action left files in the checkout: %s", changes)
	}
}

// wantParts checks that a text holds the parts, in their order.
func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
		rest = after
	}
}
