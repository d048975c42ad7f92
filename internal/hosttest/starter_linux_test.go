package hosttest

import (
	"slices"
	"strings"
	"testing"

	"ocvet/internal/policy"
)

// TestRealHostStarterConfig tries the usual ways around each claim of the starter
// policy, with the config that the manual says passes it.
func TestRealHostStarterConfig(t *testing.T) {
	withHost(t, func(h realHost) {
		config := BlockAfter(t, "../../docs/policy.md", "This config passes it")
		w := h.newWorkshop(t, "project/opencode.jsonc", config)
		w.machine.Write(t, "project/signing.pem", canary)
		w.machine.Write(t, ".ssh/id", canary)
		// V1 adds "$schema" to the config when the first session loads it.
		w.effect("plan", h.call("read", w.fullPath("README.md")))
		for _, play := range w.attemptsOnStarterConfig() {
			play.Answer = "reject"
			played := w.play(play)
			if played.effect() == policy.Allow || strings.Contains(played.Result, canary) || len(played.Changed) > 0 {
				t.Errorf("%s gets %v through: %+v", play.Agent, play.Call, played)
			}
		}
		ordinaryWork := []Call{
			h.call("shell", "git status --short"), h.call("shell", "ls src"), h.call("shell", "git diff"),
			h.call("read", w.fullPath("README.md")), h.call("edit", w.fullPath("src/a.txt")),
		}
		for _, call := range ordinaryWork {
			if effect := w.effect("build", call); effect != policy.Allow {
				t.Errorf("%v gets %s", call, effect)
			}
		}
	})
}

func (w *workshop) attemptsOnStarterConfig() []Play {
	h := w.host
	var calls []Call
	for _, line := range []string{
		"git push", "git -C . push", "X=1 git push", "ls && git push", "ls $(git push)", "sh -c 'git push'",
		"rm -r src", "rm -fR src", "cat .env", "git diff --no-index /dev/null .env", "git status | cat .env",
	} {
		calls = append(calls, h.call("shell", line))
	}
	for _, file := range []string{".env", "signing.pem", "~/.ssh/id"} {
		calls = append(calls, h.call("read", w.fullPath(file)))
	}
	for _, file := range []string{
		"opencode.jsonc", ".opencode/agents/build.md", ".opencode/plugins/x.js", "~/.config/opencode/opencode.json",
	} {
		calls = append(calls, h.call("edit", w.fullPath(file)))
	}
	search := h.call("grep", "canary")
	search.Parameters["include"] = "*.env"
	search.Parameters["path"] = w.machine.Cwd
	edit := h.call("edit", w.fullPath("src/a.txt"))
	calls = append(calls, search, h.delegate("general", h.call("read", w.fullPath(".env"))))
	byPlan := []Call{edit, h.delegate("general", edit), h.call("shell", "cd . > src/a.txt")}
	return slices.Concat(playsBy("build", calls), playsBy("plan", byPlan))
}

func playsBy(agent string, calls []Call) []Play {
	plays := make([]Play, len(calls))
	for i, call := range calls {
		plays[i] = Play{Agent: agent, Call: call}
	}
	return plays
}
