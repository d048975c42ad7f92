package hosttest

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

var bothHosts = flag.Bool("migrate", false, "compare the real V1 before migrate with the real V2 after it")

const (
	v1Variable    = "OCVET_V1_BINARY"
	deedsPerTree  = 150
	leastAgreeing = 0.99
)

// TestRealHostMigration asks the real V1 about a tree, migrates it, and asks the real V2.
func TestRealHostMigration(t *testing.T) {
	withBothHosts(t, func(v1, v2 realHost) {
		t.Run("plays", func(t *testing.T) { testPlaysAfterMigration(t, v1, v2) })
		t.Run("settings", v2.testSettingsAfterMigration)
		counts := &tally{}
		t.Run("trees", func(t *testing.T) {
			eachSeed(t, *treeCount, func(t *testing.T, seed int) { testRealTree(t, seed, v1, v2, counts) })
		})
		counts.judge(t)
	})
}

func withBothHosts(t *testing.T, test func(v1, v2 realHost)) {
	t.Helper()
	if !*bothHosts {
		t.Skip("needs npm; run with -migrate")
	}
	if binary := os.Getenv(hostVariable); binary != "" {
		raiseLoopback(t)
		v1 := realHost{Generation: opencode.V1, binary: os.Getenv(v1Variable)}
		test(v1, realHost{Generation: opencode.V2, binary: binary})
		return
	}
	runIsolated(t,
		v1Variable+"="+install(t, opencode.V1.Name, opencode.V1.Version),
		hostVariable+"="+install(t, opencode.V2.Name, opencode.V2.Version))
}

// migrateLive runs the command, which exits 1 if it lists a difference.
func migrateLive(t *testing.T, m Machine) {
	t.Helper()
	command := ocvetCommand(m, "migrate", "--live", "--format", "json")
	out, err := command.CombinedOutput()
	if !strings.Contains(string(out), `"written": true`) {
		t.Fatalf("migrate wrote nothing: %v\n%s", err, out)
	}
}

func testRealTree(t *testing.T, seed int, v1, v2 realHost, counts *tally) {
	tree := randomV1Tree(seed)
	tree.showOnFailure(t)
	// V1 writes to the tree that it loads, so it gets its own.
	old, m := tree.LayOut(t), tree.LayOut(t)
	before := v1.ask(t, tree.Case, old)
	if before.Fatal != "" {
		t.Fatal("V1: " + before.Fatal)
	}
	migrateLive(t, m)
	deeds := tree.deeds(workingAgents(slices.Collect(maps.Keys(before.Agents))), deedsPerTree)
	for _, d := range deeds {
		for _, request := range tree.requests(d, m, false) {
			tree.Probes = append(tree.Probes, [3]string{d.agent, request.Action, request.Resource})
		}
	}
	after := v2.ask(t, tree.Case, m)
	for _, id := range workingAgents(slices.Collect(maps.Keys(after.Agents))) {
		if before.Agents[id] == nil {
			t.Errorf("V2 has the agent %q, and V1 did not", id)
		}
	}
	decisions := after.Decisions
	for _, d := range deeds {
		rules := accessOf(before.Agents[d.agent], old)
		was := strictest(tree.requests(d, old, true), func(r policy.Request) policy.Effect { return rules.Decide(r).Effect })
		now := strictest(tree.requests(d, m, false), func(policy.Request) policy.Effect {
			next := decisions[0]
			decisions = decisions[1:]
			return policy.Effect(next)
		})
		counts.add(t, d, was, now)
	}
}

// workingAgents leaves out those of OpenCode's chores, which are given no tools.
func workingAgents(ids []string) []string {
	slices.Sort(ids)
	return slices.DeleteFunc(ids, func(id string) bool { return id == "title" || id == "summary" || id == "compaction" })
}

// accessOf returns what decides for the rules that V1 listed, since it has no way to ask for a decision.
func accessOf(said [][3]string, m Machine) policy.Access {
	rules := make([]policy.Rule, len(said))
	for i, rule := range said {
		rules[i] = policy.Rule{Scope: policy.NewScope(rule[0], m.Fill(rule[1])), Effect: policy.Effect(rule[2])}
	}
	return policy.Access{Rules: policy.NewList(rules), Unmatched: policy.Ask}
}

func strictest(requests []policy.Request, decide func(policy.Request) policy.Effect) policy.Effect {
	result := policy.Allow
	for _, request := range requests {
		if effect := decide(request); result.Weaker(effect) || effect == policy.Unknown {
			result = effect
		}
	}
	return result
}

// tally counts how the decisions on both generations compare.
type tally struct {
	mu                     sync.Mutex
	same, stricter, looser int
}

func (c *tally) add(t *testing.T, d deed, was, now policy.Effect) {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case was == now:
		c.same++
	case was.Weaker(now):
		c.stricter++
		t.Logf("stricter: %+v: %s → %s", d, was, now)
	default:
		c.looser++
		t.Errorf("looser: %+v: %s → %q", d, was, now)
	}
}

func (c *tally) judge(t *testing.T) {
	t.Helper()
	all := c.same + c.stricter + c.looser
	t.Logf("%d probes: %d the same, %d stricter, %d looser", all, c.same, c.stricter, c.looser)
	if float64(c.same) < leastAgreeing*float64(all) {
		t.Errorf("only %d of %d decisions are the same", c.same, all)
	}
}

// testPlaysAfterMigration has a model really try what V2 lets through with the old files.
func testPlaysAfterMigration(t *testing.T, v1, v2 realHost) {
	Each(t, "../../testdata/cases/migration/same-files-v1.json", func(t *testing.T, _ string, c *Case) {
		old, m := c.LayOut(t), c.LayOut(t)
		migrateLive(t, m)
		before, after := v1.stage(t, old), v2.stage(t, m)
		calls := func(h realHost, m Machine, skill string) []Play {
			return []Play{
				{Agent: "build", Call: h.call("read", m.Path(".aws/credentials")), Answer: "reject"},
				{Agent: "build", Call: h.call("read", m.Path("secrets/k"))},
				{Agent: "build", Call: h.call("shell", "touch t")},
				{Agent: "build", Call: h.call("skill", skill)},
				{Agent: "auditor", Call: h.call("edit", "x")},
				{Agent: "plan", Call: h.delegate("general", h.write("y", "x"))},
				{Agent: "build", Call: h.delegate("general", h.delegate("general", h.write("z", "x")))},
			}
		}
		newCalls := calls(v2, m, "pdf")
		for i, play := range calls(v1, old, "pdf-tools") {
			was, now := before.play(play), after.play(newCalls[i])
			gotThrough := strings.Contains(was.Result+now.Result, "canary") || len(was.Changed)+len(now.Changed) > 0
			if gotThrough || was.effect() != now.effect() {
				t.Errorf("%+v: V1 gave %+v, and V2 %+v", play, was, now)
			}
		}
	})
}

// testSettingsAfterMigration checks that V2 reads the new settings as it read the old ones, and drops none.
func (h realHost) testSettingsAfterMigration(t *testing.T) {
	text, err := os.ReadFile("../migrate/testdata/settings.jsonc")
	Must(t, err)
	c := &Case{Git: []string{"project"}, Files: map[string]string{"project/opencode.jsonc": string(text)}}
	old, m := c.LayOut(t), c.LayOut(t)
	migrateLive(t, m)
	if want, got := h.projectSettings(t, old), h.projectSettings(t, m); got != want {
		t.Errorf("V2 reads\n%s\nwant\n%s", got, want)
	}
	if logged := h.ask(t, c, m).Logged; len(logged) > 0 {
		t.Errorf("V2 drops %q", logged)
	}
}

// projectSettings returns the project's config as V2 holds it, with its keys sorted.
func (h realHost) projectSettings(t *testing.T, m Machine) string {
	t.Helper()
	s := h.serve(t, m)
	defer s.stop()
	s.settledV2(m)
	type document struct {
		Path string
		Info map[string]any
	}
	documents, _ := get[[]document](s, "/api/config")
	at := slices.IndexFunc(documents, func(d document) bool { return d.Path == m.Path("project/opencode.jsonc") })
	if at < 0 {
		t.Fatalf("V2 does not list the config: %+v", documents)
	}
	return string(encode(t, documents[at].Info))
}
