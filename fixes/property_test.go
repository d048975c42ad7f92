package fixes

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/scramble"
	"ocvet/internal/source"
	"ocvet/registry"
)

var (
	patterns = []string{
		"*", "git *", "git push *", "git", "pdf", "docs", "PDF", "gone", "p*", "{env:WORD} *", "*.env", "*.{a,b}",
		"**/a", "secrets", "git:*",
	}
	probes = []string{
		"", "git", "git x", "git push", "git push x", "pdf", "docs", "px", "rm x", "x", ".env", ".env.example", "x.a",
		"a", "x/a", "secrets", "git:x", "x.{a,b}",
	}
	actions = []string{"shell", "skill", "skill", "read", "edit", "*", "bash"}
)

// author writes random configs for a generation.
type author struct {
	rng        *rand.Rand
	generation *opencode.Generation
}

func (a author) pick(options ...string) string { return scramble.Pick(a.rng, options...) }

// rules returns a key with fewer than so many rules or actions, and some of them twice.
func (a author) rules(limit int) string {
	var items []string
	for range a.rng.IntN(limit) {
		items = append(items, a.item())
		if a.rng.IntN(4) == 0 {
			items = append(items, a.pick(items...))
		}
	}
	if a.generation == opencode.V1 {
		return `"permission": {` + strings.Join(items, ", ") + "}"
	}
	return `"permissions": [` + strings.Join(items, ", ") + "]"
}

func (a author) item() string {
	action, pattern := a.pick(actions...), a.pick(patterns...)
	if a.generation == opencode.V1 {
		return fmt.Sprintf(`%q: {%q: "deny", %q: %q}`, action, pattern, a.pick(patterns...), a.pick("allow", "ask", "deny"))
	}
	effect := a.pick("allow", "ask", "deny", "deny", "deny", "Deny")
	return fmt.Sprintf(`{"action": %q, "resource": %q, "effect": %q}`, action, pattern, effect)
}

// config has duplicates, dead rules, and owned ones with and without their marker, in a random layout.
func (a author) config() string {
	agents := "agents"
	if a.generation == opencode.V1 {
		agents = "agent"
	}
	const form = `{"username": "{env:WORD}", %s, %q: {"own": {%s}}, "share": "disabled"}`
	text := scramble.JSON(a.rng, fmt.Sprintf(form, a.rules(10), agents, a.rules(4)))
	if a.rng.IntN(2) == 0 {
		return text
	}
	const skillDeny = `"pdf", "effect": "deny"}`
	return strings.ReplaceAll(text, skillDeny, skillDeny+" /* "+registry.Marker+" */")
}

// machine lays out two skills and their records, beside the given files.
func (a author) machine(t *testing.T, texts files) hosttest.Machine {
	const records = `[{"id": "docs", "file": "opencode.jsonc"}, {"id": "gone", "file": "opencode.jsonc"}]`
	texts[".config/opencode/"+registry.SidecarName] = `{"rules": ` + records + "}"
	for _, id := range []string{"pdf", "docs"} {
		texts[".config/opencode/skills/"+id+"/SKILL.md"] = "---\nname: " + id + "\ndescription: d\n---\n"
	}
	return (&hosttest.Case{Env: map[string]string{"WORD": "rm"}, Files: texts}).LayOut(t)
}

// eachAuthor runs a test for some seeds. The test returns how many fixes it saw made,
// and shows too little unless there is one for so many seeds.
func eachAuthor(t *testing.T, seedsPerFix int, test func(t *testing.T, a author) int) {
	seeds := 150
	if testing.Short() {
		seeds = 21
	}
	fixed := 0
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			generation := []*opencode.Generation{opencode.V2, opencode.V2, opencode.V1}[seed%3]
			fixed += test(t, author{rng: rand.New(rand.NewPCG(uint64(seed), 1)), generation: generation})
		})
	}
	if fixed < seeds/seedsPerFix {
		t.Errorf("only %d fixes were made, too few to show anything", fixed)
	}
}

// changedProbes returns each probe whose effect differs for some agent.
func changedProbes(t *testing.T, before, after *opencode.Setup) []policy.Change {
	if !slices.Equal(before.AgentIDs(), after.AgentIDs()) {
		t.Fatalf("the agents were %q and are %q", before.AgentIDs(), after.AgentIDs())
	}
	var changes []policy.Change
	for i, agent := range after.Agents {
		for _, action := range []string{after.Generation.Shell, "skill", "read", "edit", "webfetch"} {
			for _, resource := range probes {
				request := policy.Request{Action: action, Resource: resource}
				was, now := before.Agents[i].Access.Decide(request), agent.Access.Decide(request)
				if was.Effect != now.Effect {
					changes = append(changes, policy.Change{Request: request, Before: was, After: now})
				}
			}
		}
	}
	return changes
}

// repairRandom repairs a random setup, and checks what must hold for any fix.
func repairRandom(t *testing.T, a author, unsafe bool) (*opencode.Setup, Repair) {
	m := a.machine(t, files{configName: a.config(), projectName: "{" + a.rules(3) + "}"})
	before := m.Load(t, a.generation)
	repair := Start(before).Repair(analyse, unsafe)
	for _, change := range repair.Changes {
		t.Logf("before:\n%s\nafter:\n%s", change.Old.Text, change.New)
		for _, comment := range source.ParseJSONC(change.Old, source.Substitutions{}).Comments {
			if text := comment.Source(); !strings.Contains(change.New, text) && !strings.Contains(text, registry.Marker) {
				t.Errorf("the comment %q is lost", text)
			}
		}
	}
	if again := Start(repair.Setups...).Repair(analyse, unsafe); len(again.Fixed) > 0 {
		t.Errorf("a second run fixes %s", again.Fixed[0].Message)
	}
	return before, repair
}

func TestSafeFixes(t *testing.T) {
	eachAuthor(t, 1, func(t *testing.T, a author) int {
		before, repair := repairRandom(t, a, false)
		for _, change := range changedProbes(t, before, repair.Setups[0]) {
			t.Errorf("%s went from %s to %s", change.Request, change.Before.Effect, change.After.Effect)
		}
		checkOnlyRemoves(t, before.Layers[0].Doc, repair.Setups[0].Layers[0])
		return len(repair.Fixed)
	})
}

// checkOnlyRemoves checks that whole rules went, and that all else is as it was.
func checkOnlyRemoves(t *testing.T, old *source.Document, changed *opencode.Layer) {
	text := changed.Doc.File.Text
	// All that a safe fix may add is a marker, and line breaks around a comment that it keeps.
	mayBeAdded := regexp.MustCompile(`\s|/\* ` + registry.Marker + ` \*/|// ` + registry.Marker)
	if !isSubsequence(mayBeAdded.ReplaceAllString(text, ""), mayBeAdded.ReplaceAllString(old.File.Text, "")) {
		t.Error("it added text")
	}
	head := old.File.Text[:old.Root.Get("username").End]
	tail := old.File.Text[old.Root.Get("share").Head().Start:]
	if !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) {
		t.Error("it touched bytes outside the rules")
	}
	for _, r := range changed.Rules {
		if !strings.Contains(old.File.Text, r.At().Source()) {
			t.Errorf("it touched the bytes of %s", r)
		}
	}
}

func isSubsequence(part, whole string) bool {
	for i := range len(part) {
		at := strings.IndexByte(whole, part[i])
		if at < 0 {
			return false
		}
		whole = whole[at+1:]
	}
	return true
}

func TestUnsafeFixesNeverWiden(t *testing.T) {
	eachAuthor(t, 1, func(t *testing.T, a author) int {
		before, repair := repairRandom(t, a, true)
		for _, change := range changedProbes(t, before, repair.Setups[0]) {
			if change.Widens() {
				t.Errorf("%s went from %s to %s", change.Request, change.Before.Effect, change.After.Effect)
			}
		}
		return len(repair.Fixed)
	})
}
