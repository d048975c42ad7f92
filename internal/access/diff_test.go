package access_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/access"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/scramble"
	"ocvet/internal/session"
	"ocvet/internal/workspace"
)

// patterns holds, for V2's name of each action, what rules are made of.
var patterns = map[string][]string{
	"shell":    {"*", "git *", "git push *", "* --force*", "rm *"},
	"read":     {"*", "*.env", "src/*", "../secrets/*", "~/secrets/*"},
	"edit":     {"*", "src/*", "*.md", "../*"},
	"webfetch": {"*"},
}

// probes holds what a person might type, in V2's words.
var probes = map[string][]string{
	"shell":    {"ls", "git status", "git push", "git push --force", "rm a", "rm --force a"},
	"read":     {"a", ".env", "src/a", "src/.env", "../secrets/k", "../other/.env"},
	"edit":     {"a", "a.md", "src/a", "src/a.md", "../other/a"},
	"webfetch": {"https://example.com/"},
}

type rule struct {
	Action   string        `json:"action"`
	Resource string        `json:"resource"`
	Effect   policy.Effect `json:"effect"`
}

func randomRule(rng *rand.Rand) rule {
	action := scramble.Pick(rng, "shell", "shell", "read", "edit", "webfetch")
	resource := scramble.Pick(rng, patterns[action]...)
	return rule{Action: action, Resource: resource, Effect: scramble.Pick(rng, policy.Effects...)}
}

// configText writes rules in a generation's own dialect.
func configText(t *testing.T, generation *opencode.Generation, rules []rule) string {
	t.Helper()
	if generation == opencode.V2 {
		text, err := json.Marshal(map[string][]rule{"permissions": rules})
		hosttest.Must(t, err)
		return string(text)
	}
	var keys []string
	for _, action := range []string{"shell", "read", "edit"} {
		var entries []string
		for _, r := range rules {
			if r.Action == action {
				entries = append(entries, fmt.Sprintf("%q: %q", r.Resource, r.Effect))
			}
		}
		keys = append(keys, fmt.Sprintf("%q: {%s}", generation.Action(action), strings.Join(entries, ", ")))
	}
	return `{"permission": {` + strings.Join(keys, ", ") + "}}"
}

// weakened returns a probe that an agent gets further with than before, or "".
func weakened(before, after *opencode.Setup) string {
	effect := func(s *opencode.Setup, agent, action, resource string) policy.Effect {
		return s.EffectOf(s.Agent(agent), policy.Request{Action: s.Generation.Action(action), Resource: resource})
	}
	for _, agent := range []string{"build", "plan", "explore"} {
		for action, resources := range probes {
			for _, resource := range resources {
				if effect(after, agent, action, resource).Weaker(effect(before, agent, action, resource)) {
					return fmt.Sprintf("%s %q for %s", action, resource, agent)
				}
			}
		}
	}
	return ""
}

func TestADiffNeverHidesAWeakerEffect(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(7, 7))
	dir, err := filepath.EvalSymlinks(t.TempDir())
	hosttest.Must(t, err)
	opener := session.Opener{Environment: workspace.Environment{Dir: dir}}
	save := func(name, text string) *opencode.Setup {
		hosttest.Machine{Home: dir}.Write(t, name+"/opencode.json", text)
		s, err := opener.One(name)
		hosttest.Must(t, err)
		return s
	}
	generations := []*opencode.Generation{opencode.V1, opencode.V2}
	for range 120 {
		rules := []rule{randomRule(rng), randomRule(rng), randomRule(rng), randomRule(rng)}
		at := rng.IntN(len(rules))
		edited := slices.Replace(slices.Clone(rules), at, at+rng.IntN(2), randomRule(rng))
		oldText := configText(t, scramble.Pick(rng, generations...), rules)
		newText := configText(t, scramble.Pick(rng, generations...), edited)
		probe := weakened(save("old", oldText), save("new", newText))

		old := session.Side{Open: session.Disk, Dir: "old"}
		diff, err := access.Between(opener, old, session.Side{Open: session.Disk, Dir: "new"})
		hosttest.Must(t, err)
		if probe != "" && !diff.Widened() || len(diff.Undecided) > 0 {
			t.Fatalf("from %s\nto %s\nthe probe is %s, and the diff is %+v", oldText, newText, probe, diff)
		}
		same, err := access.Between(opener, old, old)
		hosttest.Must(t, err)
		if len(same.Groups()) > 0 {
			t.Fatalf("%s differs from itself: %+v", oldText, same)
		}
	}
}
