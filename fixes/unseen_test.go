package fixes

import (
	"fmt"
	"strings"
	"testing"

	"ocvet/internal/finding"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/scramble"
	"ocvet/internal/source"
)

const innerName = "project/.opencode/opencode.json"

// Few actions and patterns make files that have keys in common.
var (
	commonActions  = []string{"bash", "bash", "edit", "read", "*"}
	commonPatterns = []string{"*", "git *", "git push *", "git", "*.env"}
)

func (a author) effect() string { return a.pick("allow", "ask", "deny") }

// some joins fewer than so many different items, each made for a key.
func (a author) some(limit int, keys []string, item func(key string) string) string {
	var items []string
	taken := map[string]bool{}
	for range a.rng.IntN(limit) {
		if key := a.pick(keys...); !taken[key] {
			taken[key] = true
			items = append(items, item(key))
		}
	}
	return strings.Join(items, ", ")
}

// keyedRules returns a permission object of bare effects and patterns, and sometimes a tools object.
func (a author) keyedRules() string {
	text := `"permission": {` + a.some(5, commonActions, func(action string) string {
		if a.rng.IntN(3) == 0 {
			return fmt.Sprintf("%q: %q", action, a.effect())
		}
		entry := func(pattern string) string { return fmt.Sprintf("%q: %q", pattern, a.effect()) }
		return fmt.Sprintf(`%q: {%s}`, action, a.some(6, commonPatterns, entry))
	}) + "}"
	if a.rng.IntN(5) == 0 {
		text += fmt.Sprintf(`, "tools": {%q: %t}`, a.pick("bash", "edit"), a.rng.IntN(2) == 0)
	}
	return text
}

func (a author) listedRules() string {
	var items []string
	for range a.rng.IntN(6) {
		action := a.generation.Action(a.pick(commonActions...))
		const form = `{"action": %q, "resource": %q, "effect": %q}`
		items = append(items, fmt.Sprintf(form, action, a.pick(commonPatterns...), a.effect()))
	}
	return `"permissions": [` + strings.Join(items, ", ") + "]"
}

// layer returns a config that OpenCode reads whole, in a dialect that it takes.
func (a author) layer() string {
	rules, agents, disabled := a.keyedRules, "agent", `"disable": true`
	if a.generation == opencode.V2 && a.rng.IntN(3) > 0 {
		rules, agents, disabled = a.listedRules, "agents", `"disabled": true`
	}
	entries := a.some(3, []string{"plan", "explore", "build"}, func(id string) string {
		return fmt.Sprintf("%q: {%s}", id, a.pick(rules(), rules(), rules(), disabled))
	})
	return fmt.Sprintf("{%s, %q: {%s}}", rules(), agents, entries)
}

// anyEdit returns an edit of a file that no analyzer would have to have a reason for.
func (a author) anyEdit(s *opencode.Setup) []source.Edit {
	layer := s.Layers[0]
	spec := edit.Spec{
		Action:   a.generation.Action(a.pick(commonActions...)),
		Resource: a.pick(commonPatterns...),
		Effect:   policy.Effect(a.pick("deny", a.effect())),
	}
	section := edit.Section{Layer: layer, Agent: a.pick("", "", "plan")}.In(s)
	if len(layer.Rules) == 0 {
		return section.Add(spec)
	}
	r := scramble.Pick(a.rng, layer.Rules...)
	other := scramble.Pick(a.rng, layer.Rules...)
	return scramble.Pick(a.rng,
		section.Add(spec), section.AddLast(spec), edit.After(r, spec), edit.Before(r, spec), edit.Remove(r),
		edit.Move(r, other), edit.MoveBefore(r, other), edit.SetEffect(r, spec.Effect), edit.SetPattern(r, spec.Resource),
	)
}

// stacked returns the setup with texts in some files.
func stacked(m hosttest.Machine, s *opencode.Setup, texts files) *opencode.Setup {
	byPath := files{}
	for name, text := range texts {
		byPath[m.Path(name)] = text
	}
	return opencode.Reload([]*opencode.Setup{s}, s.Tree().With(byPath))[0]
}

// checkUnderUnseenFiles stacks random files on a draft of one file and on the file as it was.
func checkUnderUnseenFiles(t *testing.T, a author, m hosttest.Machine, name string, draft *Draft) {
	change := draft.Changes[0]
	for range 6 {
		texts := files{configName: a.layer(), projectName: a.layer(), innerName: a.layer()}
		texts[name] = change.Old.Text
		before := stacked(m, draft.Setups[0], texts)
		texts[name] = change.New
		after := stacked(m, draft.Setups[0], texts)
		if name == projectName && a.generation.MergesByKey &&
			hasTouchedKey(after.Layers[2], before.Layers[1], after.Layers[1]) {
			texts[innerName] = "{}"
			after = stacked(m, draft.Setups[0], texts)
			texts[name] = change.Old.Text
			before = stacked(m, draft.Setups[0], texts)
		}
		for _, c := range changedProbes(t, before, after) {
			if c.Widens() {
				t.Fatalf("%s went from %s to %s\nwas: %s\nnow: %q", c.Request, c.Before.Effect, c.After.Effect,
					change.Old.Text, texts)
			}
		}
	}
}

func TestFixesHoldUnderUnseenFiles(t *testing.T) {
	eachAuthor(t, 3, func(t *testing.T, a author) int {
		name := a.pick(configName, projectName)
		m := machine(t, files{name: a.layer(), ".config/opencode/.keep": ""})
		s := m.Load(t, a.generation)
		s.Guessed = a.generation == opencode.V1 && a.rng.IntN(2) == 0 // which gives fixes that also hold on V2
		repair := Start(s).Repair(analyse, true)
		if len(repair.Changes) > 0 {
			checkUnderUnseenFiles(t, a, m, name, repair.Draft)
		}
		return len(repair.Fixed)
	})
}

func TestTheGuardHoldsUnderUnseenFiles(t *testing.T) {
	eachAuthor(t, 1, func(t *testing.T, a author) int {
		name := a.pick(configName, projectName)
		m := machine(t, files{name: a.layer(), ".config/opencode/.keep": ""})
		s := m.Load(t, a.generation)
		passed := 0
		for range 10 {
			ground := scramble.Pick(a.rng, finding.Narrows, finding.Narrows, finding.Neutral)
			if draft, err := Start(s).Apply(&finding.Fix{Edits: a.anyEdit(s), Ground: ground}); err == nil {
				checkUnderUnseenFiles(t, a, m, name, draft)
				passed++
			}
		}
		return passed
	})
}
