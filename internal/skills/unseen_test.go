package skills

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/scramble"
	"ocvet/internal/source"
)

// randomPermission returns a config in V1's dialect whose keys come in a random order.
func randomPermission(rng *rand.Rand) string {
	entries := func(value func(key string) string, keys ...string) string {
		var texts []string
		for _, i := range rng.Perm(len(keys))[:rng.IntN(len(keys)+1)] {
			texts = append(texts, fmt.Sprintf("%q: %s", keys[i], value(keys[i])))
		}
		return "{" + strings.Join(texts, ", ") + "}"
	}
	effect := func(string) string { return scramble.Pick(rng, `"allow"`, `"ask"`, `"deny"`) }
	return `{"permission": ` + entries(func(action string) string {
		if action == "skill" && rng.IntN(4) > 0 {
			return entries(effect, "*", "p*", "pdf", "docs")
		}
		return effect(action)
	}, "*", "skill", "bash") + "}"
}

// changeJudge is given a skill whose effect has changed, and the files from before.
type changeJudge func(id string, was, is policy.Effect, texts map[string]string)

// eachChangeInProjects compares the global config with its old text, under random projects.
func eachChangeInProjects(rng *rand.Rand, m machine, old *source.File, judge changeJudge) {
	now := m.load()
	for range 25 {
		texts := map[string]string{m.Path("project/opencode.json"): randomPermission(rng)}
		after := opencode.Reload([]*opencode.Setup{now}, now.Tree().With(texts))[0]
		texts[old.Real] = old.Text
		before := opencode.Reload([]*opencode.Setup{now}, now.Tree().With(texts))[0]
		for _, id := range []string{"pdf", "docs", "px"} {
			was := before.Agent("build").Access.Decide(opencode.SkillRequest(id)).Effect
			is := after.Agent("build").Access.Decide(opencode.SkillRequest(id)).Effect
			if is != was {
				judge(id, was, is, texts)
			}
		}
	}
}

func TestDisableLiftsNothingInUnseenProjects(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 12 {
		generation := scramble.Pick(rng, opencode.V1, opencode.V1, opencode.V2)
		m := newMachine(t, generation, randomPermission(rng))
		old := m.load().Layers[0].Doc.File
		if d := Disable(m.load(), Query{ID: "pdf", Effect: policy.Deny}, m.writer); !d.OK {
			t.Fatalf("%+v in %s", d.Error, old.Text)
		}
		eachChangeInProjects(rng, m, old, func(id string, was, is policy.Effect, texts map[string]string) {
			if id != "pdf" || is != policy.Deny {
				t.Fatalf("on %s, %q went from %s to %s with %q", generation, id, was, is, texts)
			}
		})
	}
}

func TestAskingKeepsBuiltInDenies(t *testing.T) {
	for generation, texts := range configs {
		for _, config := range texts {
			m := newMachine(t, generation, config)
			effectFor := func(agent string) policy.Effect {
				return m.load().Agent(agent).Access.Decide(opencode.SkillRequest("docs")).Effect
			}
			denied := effectFor("explore") == policy.Deny
			d := Disable(m.load(), Query{ID: "docs", Effect: policy.Ask}, m.writer)
			if !d.Changed && generation.MergesByKey && m.load().Layers[0].Doc.File.Text == config {
				continue // TestAnAskThatCouldBeatAProjectsDenyIsRefused has these.
			}
			if !d.OK || effectFor("build") != policy.Ask || denied && effectFor("explore") != policy.Deny {
				t.Errorf("%+v, with the text\n%s", d.Error, m.load().Layers[0].Doc.File.Text)
			}
			e := Enable(m.load(), Query{ID: "docs"}, m.writer)
			if text := m.load().Layers[0].Doc.File.Text; !e.OK || text != config {
				t.Errorf("%+v, and %s became %s", e.Error, config, text)
			}
		}
	}
}

func TestAnAskThatCouldBeatAProjectsDenyIsRefused(t *testing.T) {
	for permission, want := range map[string]struct{ outcome, says string }{
		`{}`:                           {"written", `its rules for what it names under "tools"`},
		`{"bash": "ask"}`:              {"written", `its rules for what it names under "tools"`},
		`{"skill": {"docs": "deny"}}`:  {"written", `its rules for what it names under "tools"`},
		`{"skill *": {"docs": "ask"}}`: {"written", `its rules for what it names under "tools"`},
		`"ask"`:                        {"covered_by_broader_rule", "already asks first"},
		`{"skill": {"pdf": "ask"}}`:    {alreadyDisabled, "already asks first"},
		`{"*": "allow"}`:               {"edit_refused", `all its rules under "*"`},
		`{"skill": "allow"}`:           {"edit_refused", `all its rules under "skill"`},
		`{"skill": {"*": "allow"}}`:    {"edit_refused", "ocvet ask skill pdf --project"},
	} {
		config := `{"permission": ` + permission + "}"
		m := newMachine(t, opencode.V1, config)
		d := Disable(m.load(), Query{ID: "pdf", Effect: policy.Ask}, m.writer)
		outcome := d.Reason
		switch {
		case m.load().Layers[0].Doc.File.Text != config:
			outcome = "written"
		case !d.OK:
			outcome = d.Error.Code
		}
		if said := fmt.Sprint(d.Message, d.Warnings, d.Error); outcome != want.outcome || !strings.Contains(said, want.says) {
			t.Errorf("%s gave %s: %s", permission, outcome, said)
		}
	}
}

func TestAskingLiftsNothingInUnseenProjects(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	written := 0
	for range 40 {
		m := newMachine(t, opencode.V1, randomPermission(rng))
		old := m.load().Layers[0].Doc.File
		if d := Disable(m.load(), Query{ID: "pdf", Effect: policy.Ask}, m.writer); d.Changed {
			written++
		}
		eachChangeInProjects(rng, m, old, func(id string, was, is policy.Effect, texts map[string]string) {
			if id != "pdf" || is.Weaker(was) {
				t.Fatalf("%q went from %s to %s with %q", id, was, is, texts)
			}
		})
	}
	if written < 10 {
		t.Errorf("only %d of the asks were written", written)
	}
}

func TestDisableSaysWhenOnlyTheProjectDeniesTheSkill(t *testing.T) {
	const denies = `{"permission": {"skill": {"pdf": "deny"}}}`
	for global, want := range map[string]bool{`{}`: true, denies: false} {
		m := newMachine(t, opencode.V1, global)
		alone := m.load()
		tree := alone.Tree().With(map[string]string{m.Path("project/opencode.json"): denies})
		d := Disable(opencode.Reload([]*opencode.Setup{alone}, tree)[0], Query{ID: "pdf", Effect: policy.Deny}, m.writer)
		if says := strings.Contains(d.Message, "ocvet deny skill pdf"); d.Reason != alreadyDisabled || says != want {
			t.Errorf("%s gave %s: %s", global, d.Reason, d.Message)
		}
	}
}
