package routes

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
)

func TestAgentsShareAReachOnlyIfTheyDelegateAlike(t *testing.T) {
	hosttest.NeedUnix(t, "on Windows each agent has its own copy of the built-in rules")
	config := `{"agent": {
		"one": {"mode": "all", "permission": {"edit": "deny"}},
		"two": {"mode": "all", "permission": {"webfetch": "deny"}},
		"picky": {"mode": "all", "permission": {"task": {"*": "deny", "one": "allow"}}}
	}}`
	for _, generation := range generations {
		search := load(t, generation, config)
		reachable := func(id string) []string {
			var ids []string
			for _, agent := range search.Reachable(search.setup.Agent(id)) {
				ids = append(ids, agent.ID)
			}
			return ids
		}
		if got := reachable("one"); slices.Contains(got, "one") || !slices.Contains(got, "two") {
			t.Errorf("%s: one reaches %q", generation, got)
		}
		if got := reachable("two"); slices.Contains(got, "two") || !slices.Contains(got, "one") {
			t.Errorf("%s: two reaches %q", generation, got)
		}
		if got := reachable("picky"); !slices.Equal(got, []string{"one"}) {
			t.Errorf("%s: picky reaches %q", generation, got)
		}
		if search.reachOf(search.setup.Agent("one")) != search.reachOf(search.setup.Agent("two")) {
			t.Errorf("%s: agents with the same rules for delegation each have a reach", generation)
		}
	}
}

func TestSurveyOfManyAgentsFindsEachOnesRestriction(t *testing.T) {
	const count = 5 * mostDelegated
	agents := make([]string, count)
	for i := range agents {
		rules := permission("deny bash *", "deny edit *", fmt.Sprintf("deny webfetch https://site%d.test/*", i))
		agents[i] = fmt.Sprintf(`"agent%d": {"mode": "all", %s}`, i, rules)
	}
	search := load(t, opencode.V2, `{"agent": {`+strings.Join(agents, ",")+`}}`)
	if got := NewFinder().CountBypassed([]*opencode.Setup{search.setup}); got != 3*count {
		t.Errorf("%d restrictions have a route, want %d", got, 3*count)
	}
}
