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
	Runs    struct {
		Steps []struct {
			Run string
			Env map[string]string
		}
	}
}

// job is what the runner keeps of a run of the Action.
type job struct {
	result
	summary string
	outputs map[string]string
}

// runAction runs the script steps of action.yml as the runner would, with a cold cache.
func runAction(t *testing.T, m hosttest.Machine, temp string, inputs map[string]string) job {
	var action actionFile
	must(t, yaml.Unmarshal([]byte(readFile(t, "../../action.yml")), &action))
	root, err := filepath.Abs("../..")
	must(t, err)
	m.Write(t, "summary", "")
	m.Write(t, "outputs", "")
	var j job
	for _, step := range action.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("an expression is pasted into a script: %s", step.Run)
		}
		if step.Run == "" {
			continue
		}
		runner := hosttest.Machine{Cwd: m.Cwd, Env: map[string]string{
			"GITHUB_ACTION_PATH": root, "GITHUB_WORKSPACE": m.Cwd, "GITHUB_OUTPUT": m.Path("outputs"), "GITHUB_STEP_SUMMARY": m.Path("summary"),
			"RUNNER_TEMP": temp, "RUNNER_OS": "Linux", "RUNNER_ARCH": "X64",
		}}
		maps.Copy(runner.Env, m.Env)
		for _, variable := range os.Environ() { // Go needs its caches
			if name, value, _ := strings.Cut(variable, "="); name == "HOME" || strings.HasPrefix(name, "GO") || strings.HasPrefix(name, "XDG") {
				runner.Env[name] = value
			}
		}
		for name, value := range step.Env {
			if input, ok := strings.CutPrefix(strings.TrimSuffix(value, " }}"), "${{ inputs."); ok {
				value = cmp.Or(inputs[input], action.Inputs[input].Default)
			}
			runner.Env[name] = value
		}
		if j.result = execute(t, runner, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run); j.exit != 0 {
			break
		}
	}
	j.summary, j.outputs = readFile(t, m.Path("summary")), map[string]string{}
	for line := range strings.Lines(readFile(t, m.Path("outputs"))) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		j.outputs[name] = value
	}
	for name := range action.Outputs {
		if j.outputs[name] == "" {
			t.Errorf("the output %s is not set: %+v", name, j)
		}
	}
	return j
}

func TestAction(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds ocvet")
	}
	const path, config = "my files $(touch forged)", "origin/my files $(touch forged)/.config/opencode/opencode.jsonc"
	const deny, allow = `{"action": "shell", "resource": "git push *", "effect": "deny"}`, `{"action": "shell", "resource": "git *", "effect": "allow"}`
	m := (&hosttest.Case{Cwd: "origin", Git: []string{"origin"}, Files: map[string]string{
		config:                `{"permissions": [` + deny + "]}",
		"origin/policy.jsonc": `{"assert": [{"action": "shell", "resource": "git push *", "effect": "deny"}]}`,
	}}).LayOut(t)
	commit := func() string {
		git(t, m, "add", "--all")
		git(t, m, "commit", "--message", "Change")
		return git(t, m, "rev-parse", "HEAD")
	}
	base, temp := commit(), t.TempDir()
	inputs := map[string]string{"path": path, "policy": "policy.jsonc"}

	m.Write(t, "event.json", "{}")
	m.Env["GITHUB_EVENT_NAME"], m.Env["GITHUB_EVENT_PATH"] = "push", m.Path("event.json")
	if j := runAction(t, m, temp, inputs); j.exit != 0 || j.outputs["errors"] != "0" || !strings.HasPrefix(j.summary, "## Findings") {
		t.Errorf("on a push: %+v", j)
	}

	git(t, m, "branch", "base")
	git(t, m, "switch", "--create", "topic")
	m.Write(t, config, `{"permissions": [`+deny+",\n"+allow+"]}")
	m.Write(t, "origin/policy.jsonc", "{}")
	commit()
	git(t, m, "clone", "--depth=1", "file://"+m.Cwd, m.Path("checkout"))
	m.Write(t, "event.json", `{"pull_request": {"base": {"sha": "`+base+`"}}}`)
	m.Cwd, m.Env["GITHUB_EVENT_NAME"], m.Env["GITHUB_BASE_REF"] = m.Path("checkout"), "pull_request", "base"
	for _, event := range []string{m.Path("event.json"), ""} {
		m.Env["GITHUB_EVENT_PATH"] = event
		j := runAction(t, m, temp, inputs)
		if j.exit != 1 || j.outputs["errors"] != "2" || j.outputs["widened"] != "true" || !strings.HasPrefix(j.summary, "## Access changes") ||
			!strings.Contains(j.summary, "deny → **allow**") || !strings.Contains(readFile(t, j.outputs["sarif-file"]), "assertion-failed") ||
			!strings.Contains(j.out, "::error file="+path+"/.config/opencode/opencode.jsonc,line=2,endLine=2,col=1,") {
			t.Errorf("on a pull request: %+v", j)
		}
	}
	if changes := git(t, m, "status", "--porcelain"); changes != "" {
		t.Errorf("the Action left files in the checkout: %s", changes)
	}
}
