package hosttest

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

func TestRecordedCases(t *testing.T) {
	NeedUnix(t, "the cases were recorded on Linux")
	Each(t, "../../testdata/cases/*/*.json", func(t *testing.T, _ string, c *Case) {
		t.Parallel()
		compare(t, c, c.LayOut(t))
	})
}

// compare fails the test wherever the model differs from what the host said.
func compare(t *testing.T, c *Case, m Machine) {
	t.Helper()
	setup := m.Load(t, opencode.Named(c.Host))
	fatal := setup.Fatal()
	if (fatal != nil) != (c.Says.Fatal != "") {
		t.Fatalf("refusal to start: model %+v, host %q", fatal, c.Says.Fatal)
	}
	if fatal != nil {
		return
	}
	compareAgents(t, c, m, setup)
	compareSkills(t, c, m, setup)
	for i, probe := range c.Probes[:len(c.Says.Decisions)] {
		got := setup.NoAgent(probe[0]).Access.Unmatched
		if agent := setup.Agent(probe[0]); agent != nil {
			// OpenCode's permission check knows only the first gate, and nothing of the skills that a policy removed.
			access := agent.Access
			access.Gates = access.Gates[:1]
			got = access.Decide(policy.Request{Action: probe[1], Resource: m.Fill(probe[2])}).Effect
		}
		if string(got) != c.Says.Decisions[i] {
			t.Errorf("%q: model %s, host %s", probe, got, c.Says.Decisions[i])
		}
	}
	compareCalls(t, c, m, setup)
	if setup.Generation == opencode.V2 {
		compareLog(t, c, m, setup)
	}
}

func compareAgents(t *testing.T, c *Case, m Machine, setup *opencode.Setup) {
	t.Helper()
	got := map[string][][3]string{}
	for _, agent := range setup.Agents {
		got[agent.ID] = nil
		for i, rule := range agent.Rules {
			parts := [3]string{rule.Action, m.Mark(rule.Resource), string(rule.Effect)}
			// The model shows a placeholder, so its value is compared through the scope.
			if said := c.Says.Agents[agent.ID]; rule.Substituted && i < len(said) {
				action, resource := said[i][0], said[i][1]
				if rule.Key() == policy.NewScope(action, m.Fill(resource)).Key() {
					parts[0], parts[1] = action, resource
				}
			}
			got[agent.ID] = append(got[agent.ID], parts)
		}
	}
	if ids, want := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(c.Says.Agents)); !slices.Equal(ids, want) {
		t.Fatalf("agents:\nmodel %q\nhost  %q", ids, want)
	}
	for id, want := range c.Says.Agents {
		if got, want := Comparable(got[id]), Comparable(want); !slices.Equal(got, want) {
			t.Fatalf("rules of %s:\nmodel %q\nhost  %q", id, got, want)
		}
	}
}

func compareSkills(t *testing.T, c *Case, m Machine, setup *opencode.Setup) {
	t.Helper()
	got := map[string]Skill{}
	for _, skill := range setup.Skills.Skills {
		if setup.Generation == opencode.V1 {
			got[skill.ID] = Skill{Path: m.Mark(skill.Path)}
		} else if setup.RemovedBy(skill.ID) == nil {
			got[skill.ID] = Skill{Name: skill.Name, Path: m.Mark(skill.Path), Autoinvoke: skill.Autoinvoke}
		}
	}
	// Between twins, V1's winner varies from run to run.
	for _, twin := range setup.Skills.Twins {
		path := m.Mark(twin.Loser.Path)
		if setup.Generation == opencode.V1 && c.Says.Skills[twin.Loser.ID].Path == path {
			got[twin.Loser.ID] = Skill{Path: path}
		}
	}
	ids := slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(c.Says.Skills)))
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		// A file that links lead to twice may be named by either path.
		said := c.Says.Skills[id]
		sameFile := workspace.At(m.Fill(said.Path)).Real == workspace.At(m.Fill(got[id].Path)).Real
		if said.Path != "" && sameFile && setup.Generation == opencode.V1 {
			continue
		}
		if !reflect.DeepEqual(got[id], said) {
			t.Errorf("skill %q: model %+v, host %+v", id, got[id], said)
		}
	}
}

// compareCalls checks the tools that V1 really ran against the requests that
// the model says they make.
func compareCalls(t *testing.T, c *Case, m Machine, setup *opencode.Setup) {
	t.Helper()
	for i, call := range c.Calls {
		var agent, tool string
		var parameters struct{ Command, FilePath, Name, Pattern string }
		Must(t, json.Unmarshal(call[0], &agent))
		Must(t, json.Unmarshal(call[1], &tool))
		Must(t, json.Unmarshal(call[2], &parameters))
		resource := m.Fill(parameters.Command + parameters.FilePath + parameters.Name + parameters.Pattern)
		typed := policy.Request{Action: setup.Generation.Action(tool), Resource: resource}
		denied := slices.ContainsFunc(setup.Requests(typed), func(r policy.Request) bool {
			return setup.Agent(agent).Access.Decide(r).Effect == policy.Deny
		})
		if denied != (c.Says.Calls[i] == "denied") {
			t.Errorf("%s %+v: model denied=%t, host %s", agent, typed, denied, c.Says.Calls[i])
		}
	}
}

// compareLog checks that the model and V2 reject the same parts of each config,
// down to the second level.
func compareLog(t *testing.T, c *Case, m Machine, setup *opencode.Setup) {
	t.Helper()
	place := func(file, path string) string {
		parts := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("$.[]", r) })
		return strings.TrimPrefix(file, "$") + " " + strings.Join(parts[:min(len(parts), 2)], ".")
	}
	got, want := map[string]bool{}, map[string]bool{}
	for _, line := range c.Says.Logged {
		isRejection := strings.HasPrefix(line[2], "skipped malformed") || strings.HasPrefix(line[2], "rejected")
		if isRejection || line[1] == "$.small_model" {
			want[place(line[0], line[1])] = true
		}
	}
	for _, layer := range setup.Layers {
		if !layer.IsConfig() {
			continue
		}
		for _, rejected := range layer.Rejected() {
			got[place(m.Mark(layer.Entry.Path), rejected.Path())] = true
		}
	}
	for broken := range opencode.FactsOf[*opencode.BrokenConfig](setup) {
		got[place(m.Mark(broken.At.File.Path), "")] = true
	}
	if !maps.Equal(got, want) {
		t.Errorf("rejected:\nmodel %q\nhost  %q", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	}
}
