package hosttest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"ocvet/internal/policy"
)

// The commands only print, so it does no harm when they are allowed and really run.
var (
	editPatterns = []string{"*", "echo *", "echo a *", "echo a b *", "* z"}
	editProbes   = []string{"pwd", "echo x", "echo a", "echo a z", "echo a b"}
	editAgents   = []string{"build", "own"}
)

// echoRules returns a key with some rules for the shell, in the generation's dialect.
func (g *generator) echoRules() string {
	var items []string
	for _, pattern := range g.some(45, editPatterns...) {
		form := `{"action": "shell", "resource": %q, "effect": %q}`
		if g.v1 {
			form = "%q: %q"
		}
		items = append(items, fmt.Sprintf(form, pattern, g.pick("allow", "ask", "deny")))
	}
	if g.v1 {
		return `"permission": {"bash": {` + strings.Join(items, ", ") + "}}"
	}
	return `"permissions": [` + strings.Join(items, ", ") + "]"
}

// shellEffects asks the real host about each probe, for each agent.
func (h realHost) shellEffects(t *testing.T, m Machine) map[[2]string]policy.Effect {
	s := h.stage(t, m)
	defer s.stop()
	effects := map[[2]string]policy.Effect{}
	for _, agent := range editAgents {
		for _, command := range editProbes {
			effects[[2]string{agent, command}] = s.effect(agent, h.call("shell", command))
		}
	}
	return effects
}

func TestRealHostRuleEdits(t *testing.T) {
	withHost(t, func(h realHost) {
		eachSeed(t, 3, func(t *testing.T, seed int) { h.testRuleEdit(t, newGenerator(h.Name, seed)) })
	})
}

// testRuleEdit checks that the host changes only what a pattern matches, only to
// the effect that was asked for, and just as explain says.
func (h realHost) testRuleEdit(t *testing.T, g *generator) {
	m := (&Case{Git: []string{"project"}, Files: map[string]string{
		".config/opencode/opencode.jsonc": "{" + g.echoRules() + "}",
		".config/opencode/agents/own.md":  "---\ndescription: Mine\nmode: primary\n---\nText.\n",
		"project/opencode.jsonc":          g.pick("{}", "{"+g.echoRules()+"}"),
	}}).LayOut(t)
	effect, pattern := g.pick("allow", "ask", "deny"), g.pick(editPatterns...)
	before := h.shellEffects(t, m)
	arguments := append([]string{effect, "shell", pattern}, g.some(40, "--project", "--agent=own")...)
	t.Logf("ocvet %q\n%s", arguments, runOcvet(t, m, h, arguments...))
	for probe, now := range h.shellEffects(t, m) {
		agent, command := probe[0], probe[1]
		if now != before[probe] && (string(now) != effect || !policy.Compile(pattern).Match(command)) {
			t.Errorf("%q for %s went from %s to %s", command, agent, before[probe], now)
		}
		var explained struct{ HostEffect policy.Effect }
		answer := runOcvet(t, m, h, "explain", h.Shell, command, "--agent", agent, "--format=json")
		Must(t, json.Unmarshal(answer, &explained))
		if explained.HostEffect != now {
			t.Errorf("%q for %s gets %s, but explain says %s", command, agent, now, explained.HostEffect)
		}
	}
}

// TestRealHostEditsKeepOtherRules makes edits of each kind outside the project, in
// V1's dialect, which both generations read.
func TestRealHostEditsKeepOtherRules(t *testing.T) {
	withHost(t, func(h realHost) {
		files := map[string]string{
			".config/opencode/opencode.jsonc": `{"permission": {"bash": {"*": "ask", "echo a b *": "deny"}}}`,
			".config/opencode/agents/own.md":  "---\ndescription: Mine\nmode: primary\n---\nText.\n",
			"project/opencode.jsonc":          `{"permission": {"skill": {"*": "allow", "deploy": "deny"}}}`,
			"project/src/.env":                "A=1\n",
		}
		for _, id := range []string{"pdf", "deploy"} {
			files[".config/opencode/skills/"+id+"/SKILL.md"] = "---\nname: " + id + "\ndescription: A skill.\n---\nText.\n"
		}
		m := (&Case{Git: []string{"project"}, Files: files}).LayOut(t)
		outside := Machine{Home: m.Home, Cwd: m.Home, Env: m.Env}
		runOcvet(t, outside, h, "disable", "deploy")
		runOcvet(t, outside, h, "deny", "skill", "pdf", "--agent", "own")
		runOcvet(t, outside, h, "allow", "shell", "echo *", "--agent", "own")
		runOcvet(t, outside, h, "deny", "shell", "pwd")
		runOcvet(t, outside, h, "ask", "edit", "*")
		runOcvet(t, outside, h, "allow", "read", "src/*")
		s := h.stage(t, m)
		for probe, want := range map[[3]string]policy.Effect{
			{"build", "skill", "deploy"}:  policy.Deny,
			{"own", "skill", "pdf"}:       policy.Deny,
			{"own", "shell", "echo x"}:    policy.Allow,
			{"own", "shell", "echo a b"}:  policy.Deny,
			{"build", "shell", "echo x"}:  policy.Ask,
			{"build", "shell", "pwd"}:     policy.Deny,
			{"build", "edit", "a.txt"}:    policy.Ask,
			{"build", "read", "src/.env"}: policy.Ask,
		} {
			if got := s.effect(probe[0], h.call(probe[1], probe[2])); got != want {
				t.Errorf("%q gets %s, want %s", probe, got, want)
			}
		}
		// V2 words this refusal in its own way, so only the outcome is compared.
		played := s.play(Play{Agent: "plan", Call: h.call("edit", "b.txt"), Answer: "once"})
		if len(played.Asked) > 0 || len(played.Changed) > 0 {
			t.Errorf("plan may edit: %+v", played)
		}
	})
}
