package main

import (
	"encoding/json"
	"testing"

	"github.com/tailscale/hujson"

	"ocvet/analyzers"
	"ocvet/internal/inventory"
	"ocvet/internal/prove/routes"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

func validSettings(t *testing.T) []string {
	levels := map[string]string{}
	for _, id := range analyzers.IDs() {
		levels[id] = "note"
	}
	allRules, err := json.Marshal(levels)
	must(t, err)
	starter, err := hujson.Standardize([]byte(readFile(t, "../../examples/policy.jsonc")))
	must(t, err)
	allKinds, err := json.Marshal(routes.Kinds)
	must(t, err)
	approvals := map[inventory.Kind][]string{}
	for _, kind := range inventory.Kinds {
		approvals[kind] = []string{"*"}
	}
	allApprovals, err := json.Marshal(approvals)
	must(t, err)
	return []string{
		`{"requirePinned": true, "approve": ` + string(allApprovals) + "}",
		`{"accept": ` + string(allKinds) + "}",
		`{"assert": [{"action": "shell", "resource": "*", "effect": "ask", "accept": "all"}]}`,
		string(starter),
		`{"rules": ` + string(allRules) + "}",
		`{"$schema": "x", "host": "v1", "exclude": ["a/**"], "global": ["b"], "tools": ["deploy"]}`,
		`{"overrides": [{"paths": ["a/**"], "rules": {"skill-spec": "off"}}]}`,
	}
}

var invalidSettings = []string{
	`{"rules": {"nope": "off"}}`,
	`{"rules": {"skill-spec": "loud"}}`,
	`{"overrides": [{"rules": {"skill-spec": "off"}}]}`,
	`{"overrides": [{"paths": ["a"], "rules": {"nope": "off"}}]}`,
	`{"accept": "grep"}`,
	`{"accept": ["all"]}`,
	`{"approve": {"plugins": []}}`,
	`{"approve": {"mcp": "*"}}`,
	`{"requirePinned": "yes"}`,
	`{"host": "v3"}`,
	`{"asserts": []}`,
	`{"assert": [{"action": "shell", "resource": "*"}]}`,
	`{"assert": [{"action": "shell", "resource": "*", "effect": []}]}`,
	`{"assert": [{"action": "shell", "resource": "*", "effect": "ask", "agent": "plan"}]}`,
}

func TestSettingsSchemaAgreesWithTheReader(t *testing.T) {
	for valid, texts := range map[bool][]string{true: validSettings(t), false: invalidSettings} {
		for _, text := range texts {
			_, readErr := settings.Parser{File: &source.File{Text: text}, RuleIDs: analyzers.IDs()}.Settings()
			schemaErr := validate(t, "../../ocvet.schema.json", text)
			if (readErr == nil) != valid || (schemaErr == nil) != valid {
				t.Errorf("%s: the reader says %v, and the schema %v", text, readErr, schemaErr)
			}
		}
	}
}
