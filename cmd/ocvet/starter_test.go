package main

import (
	"strings"
	"testing"

	"ocvet/internal/hosttest"
)

// documented returns the first block of JSON after a text in the page on policies.
func documented(t *testing.T, after string) string {
	t.Helper()
	return hosttest.BlockAfter(t, "../../docs/policy.md", after)
}

func passingConfig(t *testing.T) string { return documented(t, "This config passes it") }

// judgeProject runs a policy over a project with one config.
func judgeProject(t *testing.T, policy, config, host string) (exit int, output string) {
	t.Helper()
	c := hosttest.Case{Files: map[string]string{"policy.jsonc": policy, "project/opencode.jsonc": config}}
	r := execute(t, c.LayOut(t), "ocvet", "--policy", "../policy.jsonc", "--host", host, "--fail-on", "error")
	return r.exit, r.out + r.err
}

func TestDocumentedConfigPassesTheStarterPolicy(t *testing.T) {
	for _, host := range []string{"v1", "v2"} {
		exit, output := judgeProject(t, readFile(t, "../../examples/policy.jsonc"), passingConfig(t), host)
		if exit != 0 || strings.Contains(output, "warning") {
			t.Errorf("on %s:\n%s", host, output)
		}
	}
}

// change replaces a text of a config. With nothing to replace, it adds a key at the top.
type change struct{ old, new string }

func (c change) applyTo(t *testing.T, config string) string {
	t.Helper()
	if c.old == "" {
		return strings.Replace(config, "{", "{"+c.new+",", 1)
	}
	if !strings.Contains(config, c.old) {
		t.Fatalf("the config has no %s", c.old)
	}
	return strings.Replace(config, c.old, c.new, 1)
}

func allowing(pattern string) change {
	return change{old: `"pwd": "allow",`, new: `"pwd": "allow", "` + pattern + `": "allow",`}
}

func withKey(member string) change { return change{new: member} }

func localServer(name string) change {
	return withKey(`"mcp": {"a": {"type": "local", "command": ["npx", "-y", "` + name + `"]}}`)
}

func providerAt(address string) change {
	return withKey(`"provider": {"anthropic": {"options": {"baseURL": "` + address + `"}}}`)
}

const reviewRules = `"edit": "deny", "bash": "deny"`

// Each policy of the manual must pass a closed config and the harmless changes to it, and fail the others.
func TestTeamPolicies(t *testing.T) {
	tests := map[string]struct{ harmless, harmful []change }{
		"No push without a person": {
			harmless: []change{allowing("cat *"), allowing("git log *"), {old: `"grep": "ask",`}},
			harmful: []change{
				allowing("git push origin *"), allowing("git -C *"), allowing("xargs *"), allowing("make"),
				{old: `"*": "ask",`, new: `"git push *": "deny",`},
				{old: `"*opencode.json*": "deny",`},
			},
		},
		"No reading secrets": {
			harmless: []change{allowing("mkdir *"), allowing("cat README.md")},
			harmful: []change{
				allowing("cat *"), allowing("head docs/*"), allowing("git diff *"),
				{old: `"grep": "ask",`},
				{old: `"*.pem": "deny",`},
				{old: reviewRules, new: reviewRules + `, "read": "allow"`},
			},
		},
		"The review agent is read-only": {
			harmless: []change{allowing("sed *"), {old: `"grep": "ask",`}},
			harmful: []change{
				{old: reviewRules, new: `"edit": "deny"`},
				{old: reviewRules, new: `"edit": "ask", "bash": "deny"`},
				{old: `"task": "ask",`},
				{old: `"review"`, new: `"critic"`},
			},
		},
		"No session sharing": {
			harmless: []change{withKey(`"share": "disabled"`)},
			harmful:  []change{withKey(`"share": "auto"`)},
		},
		"Only approved servers, plugins and providers": {
			harmless: []change{
				localServer("@example/docs"), withKey(`"plugin": ["@example/notify"]`),
				providerAt("https://llm.example.com/v1"),
			},
			harmful: []change{
				localServer("@other/docs"), withKey(`"plugin": ["notify"]`), providerAt("https://llm.example.org/v1"),
			},
		},
		"Nothing unpinned": {
			harmless: []change{localServer("docs@1.2.3"), withKey(`"plugin": ["notify@2.0.0"]`)},
			harmful:  []change{localServer("docs"), withKey(`"plugin": ["notify@latest"]`)},
		},
	}
	closed := change{old: `"npm test":`, new: `"date":`}.applyTo(t, passingConfig(t))
	review := `"agent": { "review": { "permission": { ` + reviewRules + ` } },`
	closed = change{old: `"agent": {`, new: review}.applyTo(t, closed)
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			policy := documented(t, "### "+name)
			expectExit(t, policy, closed, 0)
			for _, c := range test.harmless {
				expectExit(t, policy, c.applyTo(t, closed), 0)
			}
			for _, c := range test.harmful {
				expectExit(t, policy, c.applyTo(t, closed), 1)
			}
		})
	}
}

func expectExit(t *testing.T, policy, config string, want int) {
	t.Helper()
	for _, host := range []string{"v1", "v2"} {
		exit, output := judgeProject(t, policy, config, host)
		failsPolicy := strings.Contains(output, "[assertion-failed]") || strings.Contains(output, "[unapproved-entry]")
		if exit != want || failsPolicy != (want == 1) {
			t.Errorf("exit %d on %s, want %d, for\n%s\n%s", exit, host, want, config, output)
		}
	}
}
