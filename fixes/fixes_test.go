package fixes

import (
	"os"
	"strings"
	"testing"

	"ocvet/analyzers"
	"ocvet/internal/finding"
	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

var must = hosttest.Must

const configName = ".config/opencode/opencode.jsonc"

// load returns the live setup of a scratch machine.
func load(t testing.TB, m hosttest.Machine, generation *opencode.Generation) *opencode.Setup {
	tree, site, err := workspace.OpenMachine(m.Cwd, m.Getenv)
	must(t, err)
	return opencode.NewLoader(tree).Load(site, opencode.Choice{Generation: generation})
}

func analyse(setups []*opencode.Setup) []*finding.Finding {
	return analyzers.Run(setups, nil, &settings.Settings{})
}

func read(t testing.TB, path string) string {
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestGuardRefuses(t *testing.T) {
	const text = `{
  "permissions": [
    { "action": "shell", "resource": "rm *", "effect": "deny" }, // mine
    { "action": "shell", "resource": "ls *", "effect": "allow" },
    { "action": "skill", "resource": "aws-*", "effect": "deny" },
    { "action": "skill", "resource": "pdf", "effect": "deny" },
    { "action": "shell", "resource": "make *", "effect": "ask" }
  ],
  "policies": [{ "action": "tool.use", "resource": "webfetch:*", "effect": "allow" }]
}`
	s := load(t, (&hosttest.Case{Files: map[string]string{configName: text}}).LayOut(t), opencode.V2)
	doc, rules := s.Layers[0].Doc, s.Top
	for reason, fix := range map[string]*finding.Fix{
		"would change":          {Ground: finding.Narrows, Edits: doc.Remove(rules[0].Item)},
		"shell request":         {Ground: finding.Neutral, Edits: doc.Remove(rules[1].Item)}, // only an unseen file could tell
		"wildcard":              {Ground: finding.Narrows, Edits: source.SetText(rules[2].ResourceNode, "aws*")},
		"not one that disable":  finding.Removal(rules[3], ""),
		"never edits a policy":  {Ground: finding.Narrows, Edits: source.SetText(s.Gates[0][0].EffectNode, "deny")},
		"comment would be lost": {Ground: finding.Neutral, Edits: []source.Edit{source.DeleteComment(doc.Comments[0])}},
		"would not parse":       {Ground: finding.Neutral, Edits: []source.Edit{source.Insert(doc.File, 1, "x")}},
		"for agent":             {Ground: finding.Owned, Edits: source.SetText(rules[4].EffectNode, "deny")},
	} {
		if _, err := Start(s).Apply(fix); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("want a refusal with %q, got %v", reason, err)
		}
	}
	if _, err := Start(s).Apply(&finding.Fix{Edits: source.SetText(rules[4].EffectNode, "deny")}); err != nil {
		t.Errorf("ask to deny only narrows, but: %v", err)
	}
}
