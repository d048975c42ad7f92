package ruleedit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ocvet/fixes"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/scramble"
)

const (
	globalName  = ".config/opencode/opencode.jsonc"
	agentName   = ".config/opencode/agents/own.md"
	projectName = "project/opencode.json"
)

// patterns holds, for each action, some that contain and overlap each other, and probes tell them apart.
var (
	patterns = map[string][]string{
		"bash": {"*", "git *", "git push *", "git push origin *", "*--force*", "rm *"},
		"read": {"*", "src/*", "*.key", "src/keys/*", "*.env"},
		"edit": {"*", "src/*", "*.md"},
	}
	probes = []string{
		"ls", "git", "git log", "git push", "git push --force", "git push origin", "git push origin --force", "rm x",
		"rm --force x", "src/a", "a.key", "src/a.key", "src/keys/a", "src/keys/a.key", ".env", "src/.env",
		"src/.env.example", "src/.env.local", "a.md", "src/a.md",
	}
)

// author writes random setups and requests.
type author struct {
	rng        *rand.Rand
	generation *opencode.Generation
}

func (a author) effect() policy.Effect { return scramble.Pick(a.rng, policy.Effects...) }

func (a author) action() string { return scramble.Pick(a.rng, "bash", "bash", "read", "edit") }

func (a author) some(options []string, most int) []string {
	var picked []string
	for _, i := range a.rng.Perm(len(options))[:a.rng.IntN(min(most, len(options))+1)] {
		picked = append(picked, options[i])
	}
	return picked
}

// rules returns a key and its rules, as JSON and as a YAML block.
func (a author) rules(listed bool) (json, yaml string) {
	if listed {
		return a.listedRules()
	}
	var entries []string
	for _, action := range a.some([]string{"*", "bash", "read", "edit"}, 3) {
		picked := a.some(patterns[action], 4)
		if len(picked) == 0 {
			effect := a.effect()
			entries = append(entries, fmt.Sprintf("%q: %q", action, effect))
			yaml += fmt.Sprintf("  %q: %s\n", action, effect)
			continue
		}
		yaml += fmt.Sprintf("  %s:\n", action)
		for i, pattern := range picked {
			picked[i] = fmt.Sprintf("%q: %q", pattern, a.effect())
			yaml += "    " + picked[i] + "\n"
		}
		entries = append(entries, fmt.Sprintf("%q: {%s}", action, strings.Join(picked, ", ")))
	}
	if yaml == "" {
		return `"permission": {}`, "permission: {}\n"
	}
	return `"permission": {` + strings.Join(entries, ", ") + "}", "permission:\n" + yaml
}

func (a author) listedRules() (json, yaml string) {
	var items []string
	for range a.rng.IntN(6) {
		action := a.action()
		pattern, effect := scramble.Pick(a.rng, patterns[action]...), a.effect()
		action = a.generation.Action(action)
		items = append(items, fmt.Sprintf(`{"action": %q, "resource": %q, "effect": %q}`, action, pattern, effect))
		yaml += fmt.Sprintf("  - action: %s\n    resource: %q\n    effect: %s\n", action, pattern, effect)
	}
	if yaml != "" {
		yaml = "permissions:\n" + yaml
	}
	return `"permissions": [` + strings.Join(items, ", ") + "]", yaml
}

func (a author) files() map[string]string {
	listed := a.generation == opencode.V2 && a.rng.IntN(4) > 0
	config := func() string {
		json, _ := a.rules(listed)
		return scramble.JSON(a.rng, "{"+scramble.Pick(a.rng, json, json, json, `"username": "me"`)+"}")
	}
	_, yaml := a.rules(listed)
	return map[string]string{
		globalName:  config(),
		projectName: config(),
		agentName:   "---\ndescription: Mine\n" + yaml + "---\nText.\n",
	}
}

func (a author) request() Request {
	if a.rng.IntN(10) == 0 {
		return Request{Effect: a.effect(), Action: "*", Pattern: "*"}
	}
	action := a.action()
	return Request{
		Effect:  a.effect(),
		Action:  action,
		Pattern: scramble.Pick(a.rng, patterns[action]...),
		Agent:   scramble.Pick(a.rng, "", "", "own", "plan"),
	}
}

func TestRandomRuleEdits(t *testing.T) {
	seeds := 200
	if testing.Short() {
		seeds = 25
	}
	const requestsEach = 5
	refused := 0
	for seed := range seeds {
		a := author{rng: rand.New(rand.NewPCG(uint64(seed), 15))}
		a.generation = scramble.Pick(a.rng, opencode.V1, opencode.V2)
		files := a.files()
		before := (&hosttest.Case{Files: files}).LayOut(t).Load(t, a.generation)
		for range requestsEach {
			request := a.request()
			e := newEditor(before, Options{Project: a.rng.IntN(3) == 0})
			if err := e.do(request); err != nil {
				t.Logf("seed %d, %s: %s for %q is refused: %v", seed, a.generation, request, request.Agent, err)
				refused++
				continue
			}
			edited := e.draft
			if problem := firstProblem(e, before, request); problem != "" {
				t.Fatalf("seed %d, %s: after %s for %q, %s\n%q\n%q", seed, a.generation, request, request.Agent, problem,
					files, textsOf(edited))
			}
		}
	}
	if refused > seeds*requestsEach/25 {
		t.Errorf("%d of %d requests were refused", refused, seeds*requestsEach)
	}
}

func textsOf(draft *fixes.Draft) []string {
	var texts []string
	for _, change := range draft.Changes {
		texts = append(texts, change.New)
	}
	return texts
}

// firstProblem checks a request that the editor has just carried out.
func firstProblem(e *editor, before *opencode.Setup, request Request) string {
	d := e.done[0]
	for _, was := range before.Agents {
		now := e.draft.Setups[0].Agent(was.ID)
		for _, action := range []string{before.Generation.Shell, "read", "edit", "webfetch"} {
			for _, resource := range probes {
				probe := policy.Request{Action: action, Resource: resource}
				if problem := judgeProbe(d, was, now, probe); problem != "" {
					return fmt.Sprintf("%s for %s %s", probe, was.ID, problem)
				}
			}
		}
	}
	if d.outcome != Added {
		return ""
	}
	request.Effect = policy.Unknown
	if err := e.do(request); err != nil {
		return "unset fails: " + err.Error()
	}
	for _, change := range e.draft.Changes {
		if change.New != change.Old.Text {
			return fmt.Sprintf("unset turns %q into %q", change.Old.Text, change.New)
		}
	}
	return ""
}

// judgeProbe holds one request to the promises, by the patterns alone.
func judgeProbe(d done, was, now *opencode.Agent, probe policy.Request) string {
	old := was.Rules[was.Access.Decide(probe).Index]
	decider := now.Rules[now.Access.Decide(probe).Index]
	isMeant := d.scope.Contains(probe) && (d.site.agent == "" || d.site.agent == was.ID)
	isUsers := old.Form != opencode.BuiltIn
	isBroader := d.covers(old.Scope, d.scope)
	isNarrower := !isBroader && d.covers(d.scope, old.Scope)
	mustStay := !isMeant || isUsers && (isNarrower || !isBroader && d.Effect.Weaker(old.Effect))
	isSubject := was.ID == d.site.agent || was.ID == "build" && d.site.agent == ""
	// OpenCode's prompt before .env files is kept, and then reaches the agents that were without it.
	wasWithout := !isUsers && (was.Internal() || was.ID == "explore")
	keepsPrompt := wasWithout && d.keepsEnvPrompt() && decider.Effect == policy.Ask
	switch {
	case keepsPrompt:
		return ""
	case decider.Effect != old.Effect && (mustStay || decider.Effect != d.Effect):
		return fmt.Sprintf("went from %s to %s", old, decider)
	case !mustStay && isSubject && isUsers && decider.Effect != d.Effect && slices.Contains(d.site.reach(), decider):
		return fmt.Sprintf("is still decided by %s", decider)
	case d.outcome == Added && !isUsers && old.Effect == policy.Deny && decider.Effect != policy.Deny &&
		d.site.agent == "" && !was.Internal() && (d.Effect == policy.Ask || probe.Action == "edit"):
		return "has lost its built-in deny"
	default:
		return ""
	}
}
