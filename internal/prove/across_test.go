package prove

import (
	"math/rand/v2"
	"slices"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/workspace"
)

// crossingOf reads one machine as both generations.
func crossingOf(t *testing.T, c *hosttest.Case) (*Crossing, hosttest.Machine) {
	t.Helper()
	m := c.LayOut(t)
	tree, search, err := workspace.OpenMachine(m.Cwd, m.Getenv)
	hosttest.Must(t, err)
	loader := opencode.NewLoader(tree)
	v1 := loader.Load(search, opencode.Choice{Generation: opencode.V1})
	return Across(v1, loader.Load(search, opencode.Choice{Generation: opencode.V2})), m
}

func restatedOf(t *testing.T, x *Crossing, id string) *opencode.Agent {
	t.Helper()
	for _, pair := range x.Pairs() {
		if pair.V1 != nil && pair.V2 != nil && pair.V2.ID == id {
			return pair.V1
		}
	}
	t.Fatalf("agent %q has no counterpart", id)
	return nil
}

func TestAcrossRestatesRules(t *testing.T) {
	const paths = `{"read": {"src/*": "deny", "../secrets/*": "deny", "~/.ssh/*": "deny", "*/key": "ask"}}`
	type decision struct {
		action, resource string
		want             policy.Effect
	}
	tests := []struct {
		name, permission, start string
		outsideGit              bool
		decisions               []decision
	}{
		{name: "action names", permission: `{"bash": {"rm *": "deny"}, "task": "ask", "write": "deny"}`,
			decisions: []decision{{"shell", "rm x", policy.Deny}, {"subagent", "x", policy.Ask}, {"edit", "x", policy.Allow}}},
		{name: "wildcard actions", permission: `{"s*": "deny", "ta*": "ask"}`,
			decisions: []decision{{"skill", "x", policy.Deny}, {"shell", "x", policy.Allow}, {"subagent", "x", policy.Ask}}},
		{name: "the home in a command", permission: `{"bash": {"~/bin/*": "deny"}}`,
			decisions: []decision{{"shell", "<home>/bin/x", policy.Deny}, {"shell", "~/bin/x", policy.Allow}}},
		{name: "skill ids", permission: `{"skill": {"*-tools": "deny"}}`,
			decisions: []decision{{"skill", "pdf", policy.Deny}}},
		{name: "agent names", permission: `{"task": {"auditor": "deny"}}`,
			decisions: []decision{{"subagent", "sec", policy.Deny}}},
		{name: "folders", permission: `{}`, decisions: []decision{
			{"external_directory", "/etc/*", policy.Ask},
			{"external_directory", "<home>/.config/opencode/skills/pdf/*", policy.Allow},
		}},
		{name: "paths from the top", permission: paths, decisions: []decision{
			{"read", "src/a", policy.Deny}, {"read", "<home>/secrets/k", policy.Deny},
			{"read", "<home>/.ssh/id", policy.Allow}, {"read", "key", policy.Allow},
		}},
		{name: "paths from a subfolder", permission: paths, start: "project/lib", decisions: []decision{
			{"read", "src/a", policy.Allow}, {"read", "../src/a", policy.Deny},
			{"read", "<home>/secrets/k", policy.Deny}, {"read", "key", policy.Ask},
		}},
		{name: "paths outside git", permission: paths, outsideGit: true, decisions: []decision{
			{"read", "src/a", policy.Allow}, {"read", "<home>/secrets/k", policy.Allow}, {"read", "key", policy.Ask},
		}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			c := &hosttest.Case{Cwd: test.start, Git: []string{"project"}, Files: map[string]string{
				".config/opencode/opencode.json":       `{"permission": ` + test.permission + `}`,
				".config/opencode/agents/sec.md":       "---\nname: auditor\n---\n",
				".config/opencode/skills/pdf/SKILL.md": "---\nname: pdf-tools\ndescription: Reads.\n---\n",
			}}
			if test.outsideGit {
				c.Git = nil
			}
			x, m := crossingOf(t, c)
			for _, d := range test.decisions {
				request := policy.Request{Action: d.action, Resource: m.Fill(d.resource)}
				if got := restatedOf(t, x, "sec").Access.Decide(request).Effect; got != d.want {
					t.Errorf("%s: got %s, want %s", request, got, d.want)
				}
			}
		})
	}
}

func TestAcrossFindsTheShellThatLeavesTheProject(t *testing.T) {
	for permission, want := range map[string]string{
		`{}`: "cat /etc/passwd",
		`{"bash": {"*": "ask", "cp *": "allow"}}`:                  "cp /etc/passwd",
		`{"external_directory": {"*": "allow", "/srv/*": "deny"}}`: "cat /srv/x",
		`{"bash": {"*": "ask", "mkdir -p *": "allow"}}`:            "mkdir -p /etc/passwd",
		`{"bash": "ask"}`:                 "",
		`{"external_directory": "allow"}`: "",
	} {
		x, _ := crossingOf(t, &hosttest.Case{Files: map[string]string{
			"project/opencode.json": `{"permission": ` + permission + `}`,
		}})
		pair := AgentPair{V1: restatedOf(t, x, "build"), V2: x.V2.Agent("build")}
		if got, _ := x.ShellOutside(pair); got.Resource != want {
			t.Errorf("%s: got %q, want %q", permission, got.Resource, want)
		}
	}
}

func TestAfterMatchesWhatFollowsAPrefix(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	text := func(letters string) string {
		out := make([]byte, 1+random.IntN(5))
		for i := range out {
			out[i] = letters[random.IntN(len(letters))]
		}
		return string(out)
	}
	for range 5000 {
		pattern, prefix, rest := text("ab/*?"), text("ab/"), text("ab/")
		got := slices.ContainsFunc(restsAfter(pattern, prefix), func(p string) bool { return policy.Compile(p).Match(rest) })
		if want := policy.Compile(pattern).Match(prefix + rest); got != want {
			t.Fatalf("%q after %q on %q: got %t, want %t", pattern, prefix, rest, got, want)
		}
	}
}
