package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/access"
	"ocvet/internal/hosttest"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

func TestAuditAndExplainAgreeWithTheHost(t *testing.T) {
	hosttest.NeedUnix(t, "the cases were recorded on Linux")
	hosttest.Each(t, "../../testdata/cases/*/*.json", func(t *testing.T, _ string, c *hosttest.Case) {
		t.Parallel()
		m := c.LayOut(t)
		audit := ask[access.Audit](t, m, "audit", "--host", c.Host)
		if c.Says.Fatal != "" {
			if !strings.Contains(strings.Join(audit.Warnings, ""), "refuses to start") {
				t.Errorf("no warning says that the host does not start: %q", audit.Warnings)
			}
			return
		}
		if len(audit.Agents) != len(c.Says.Agents) {
			t.Errorf("%d agents, want %d", len(audit.Agents), len(c.Says.Agents))
		}
		for _, agent := range audit.Agents {
			var rules [][3]string
			for _, r := range agent.Rules {
				rules = append(rules, [3]string{r.Action, m.Mark(r.Resource), r.Effect})
			}
			got, want := hosttest.Comparable(rules), hosttest.Comparable(c.Says.Agents[agent.ID])
			// A placeholder is shown as it is written, never as its value.
			if !slices.EqualFunc(got, want, func(a, b string) bool {
				pattern := source.ReplacePlaceholders(a, "*")
				return a == b || pattern != a && policy.Compile(pattern).Match(b)
			}) {
				t.Errorf("%s:\n got %q\nwant %q", agent.ID, got, want)
			}
		}
		for i, want := range c.Says.Decisions[:min(len(c.Says.Decisions), 8)] {
			probe := c.Probes[i]
			if c.Says.Agents[probe[0]] == nil || probe[1] == "skill" && strings.HasPrefix(c.About, "Random") {
				continue // explain also counts a policy that removes the skill
			}
			if effect := explainProbe(t, m, c, probe); string(effect) != want {
				t.Errorf("%q gives %s, want %s", probe, effect, want)
			}
		}
	})
}

func explainProbe(t *testing.T, m hosttest.Machine, c *hosttest.Case, probe [3]string) policy.Effect {
	t.Helper()
	agent, action, resource := probe[0], probe[1], m.Fill(probe[2])
	return ask[access.Explanation](t, m, "explain", action, resource, "--agent", agent, "--host", c.Host).Effect
}

func TestUsersMistakesAreFound(t *testing.T) {
	hosttest.Each(t, "../../testdata/cases/users/*.json", func(t *testing.T, _ string, c *hosttest.Case) {
		m := c.LayOut(t)
		all := ask[findings](t, m, "check", "--live", "--host", c.Host).Findings
		for _, f := range all {
			inPlace := f.File == filepath.ToSlash(m.Path(c.Expect.File)) && f.Line == c.Expect.Line
			byRule := len(c.Expect.Rules) == 0 || slices.Contains(c.Expect.Rules, f.Rule)
			if inPlace && byRule && (f.Level == "note") == (c.Expect.Level == "note") {
				return
			}
		}
		t.Errorf("want %+v, got %+v", c.Expect, all)
	})
}

// After the advice is followed, the finding is gone and the request is stopped.
func TestUsersAdviceWorks(t *testing.T) {
	followed := map[string][2]string{
		"agent-catch-all-last":       {"", ""},
		"agent-duplicate-key":        {"    \"go vet *\": allow\n---", "---"},
		"agent-unquoted-star":        {"*: deny", `"*": deny`},
		"command-without-wildcard":   {"", ""},
		"global-allow-unlocks-plan":  {"", ""},
		"home-path-edit-deny":        {`"~/ledger/*": "deny"`, `"*/ledger/*": "deny", "ledger/*": "deny"`},
		"shell-style-variable":       {"", ""},
		"v1-object-under-plural-key": {`"permissions"`, `"permission"`},
		"write-action-inert":         {"", ""},
	}
	for name, edit := range followed {
		hosttest.Each(t, "../../testdata/cases/users/"+name+".json", func(t *testing.T, _ string, c *hosttest.Case) {
			m := c.LayOut(t)
			m.Write(t, c.Expect.File, strings.Replace(c.Files[c.Expect.File], edit[0], edit[1], 1))
			if edit[0] == "" {
				execute(t, m, "ocvet", "--live", "--host", c.Host, "--unsafe-fixes")
			}
			for _, f := range ask[findings](t, m, "--live", "--host", c.Host).Findings {
				if slices.Contains(c.Expect.Rules, f.Rule) && f.Level != "note" {
					t.Errorf("there is still %+v", f)
				}
			}
			probe := c.Probes[0]
			if effect := explainProbe(t, m, c, probe); effect != policy.Deny {
				t.Errorf("%q gives %s", probe, effect)
			}
		})
	}
}
