package main

import (
	"maps"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/owenrumney/go-sarif/v2/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"ocvet/analyzers"
	"ocvet/internal/hosttest"
)

func validate(t *testing.T, schemaPath, text string) error {
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	must(t, err)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	must(t, err)
	return schema.Validate(value)
}

// sarifOf runs ocvet with --format sarif, and returns the run in the log and the log's text.
func sarifOf(t *testing.T, m hosttest.Machine, args ...string) (*sarif.Run, string) {
	text := execute(t, m, "ocvet", append(args, "--format", "sarif")...).out
	log, err := sarif.FromString(text)
	must(t, err)
	return log.Runs[0], text
}

func TestSARIFFitsItsSchema(t *testing.T) {
	schema := os.Getenv("SARIF_SCHEMA")
	if schema == "" {
		t.Skip("set SARIF_SCHEMA to the path of the OASIS schema")
	}
	for _, a := range analyzers.All() {
		m := (&hosttest.Case{Files: a.Bad.Files(), Cwd: "."}).LayOut(t)
		must(t, os.Mkdir(m.Path("empty"), 0o755))
		for _, args := range [][]string{{"check"}, {"check", "--live"}, {"diff", "empty", "."}} {
			_, text := sarifOf(t, m, args...)
			if err := validate(t, schema, text); err != nil {
				t.Errorf("%s, %q: %v", a.ID, args, err)
			}
		}
	}
}

func TestSARIFForCodeScanning(t *testing.T) {
	const name = "my é/opencode/opencode.jsonc"
	const rule = `{"action": "shell", "resource": "😀", "effect": "deny"}`
	text := "\ufeff/* 😀 */ {\"permissions\": [" + rule + ",\r\n" + rule + ",\r\n" + rule + "]}"
	m := (&hosttest.Case{Files: map[string]string{name: text}, Cwd: "my é", Git: []string{"."}}).LayOut(t)
	run, _ := sarifOf(t, m)
	for _, r := range run.Tool.Driver.Rules {
		if *r.ShortDescription.Text == "" || *r.Help.Text == "" || len(*r.FullDescription.Text) > 1024 {
			t.Errorf("the rule %s lacks a text", r.ID)
		}
	}
	first := run.Results[0]
	if uri := *first.Locations[0].PhysicalLocation.ArtifactLocation.URI; uri != "my%20%C3%A9/opencode/opencode.jsonc" {
		t.Errorf("the first result is at %s", uri)
	}
	ruleID := run.Tool.Driver.Rules[*first.RuleIndex].ID
	if ruleID != "duplicate-rule" || !strings.Contains(*first.Message.Text, "](1)") {
		t.Errorf("the first result is %q", *first.Message.Text)
	}
	removed := first.Fixes[0].ArtifactChanges[0].Replacements[0].DeletedRegion
	if *removed.StartColumn != 26 || *removed.EndColumn != 26+utf8.RuneCountInString(rule+",") {
		t.Errorf("the fix removes columns %d to %d", *removed.StartColumn, *removed.EndColumn)
	}
	if maps.Equal(first.PartialFingerprints, run.Results[1].PartialFingerprints) {
		t.Error("two results have one fingerprint")
	}
	m.Write(t, name, strings.Replace(text, "{", "{\n\n", 1))
	moved, _ := sarifOf(t, m)
	if !maps.Equal(first.PartialFingerprints, moved.Results[0].PartialFingerprints) {
		t.Error("the fingerprint did not survive moved lines")
	}
}
