// Package analyzers holds the rules, one to a file. A rule reads a setup and
// reports findings. It does no I/O, and only proposes edits.
package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/registry"
)

// Analyzer is a rule: its description, its examples and its check.
type Analyzer struct {
	finding.Rule
	// Bad gives a finding of this rule, and Good gives none of any rule.
	Bad, Good Example
	// YieldsTo are the more specific rules. Their findings hide this rule's on
	// the same subject.
	YieldsTo []string
	Run      func(*Pass)
}

var registered []*Analyzer

func register(a *Analyzer) *Analyzer {
	at, _ := slices.BinarySearchFunc(registered, a.ID, compareID)
	registered = slices.Insert(registered, at, a)
	return a
}

func compareID(a *Analyzer, id string) int { return strings.Compare(a.ID, id) }

// All returns the analyzers, sorted by id.
func All() []*Analyzer { return registered }

// ByID returns the analyzer with the id, or nil.
func ByID(id string) *Analyzer {
	if at, found := slices.BinarySearchFunc(registered, id, compareID); found {
		return registered[at]
	}
	return nil
}

// Rules returns the descriptions of all analyzers.
func Rules() []finding.Rule {
	all := make([]finding.Rule, len(registered))
	for i, a := range registered {
		all[i] = a.Rule
	}
	return all
}

// IDs returns the ids of all analyzers.
func IDs() []string {
	ids := make([]string, len(registered))
	for i, a := range registered {
		ids[i] = a.ID
	}
	return ids
}

// Example is a small repository: the text of each file, by path.
type Example map[string]string

const exampleFolder = ".config/opencode/"

// config is an example with a global config.
func config(text string) Example { return Example{exampleFolder + "opencode.jsonc": text + "\n"} }

// rules is an example whose config lists rules, each given as "EFFECT ACTION
// RESOURCE" with an optional comment.
func rules(specs ...string) Example {
	lines := make([]string, len(specs))
	for i, spec := range specs {
		spec, comment, commented := strings.Cut(spec, " // ")
		parts := strings.SplitN(spec, " ", 3)
		if lines[i] = `    { "action": "` + parts[1] + `", "resource": "` + parts[2] + `", "effect": "` + parts[0] + `" }`; i < len(specs)-1 {
			lines[i] += ","
		}
		if commented {
			lines[i] += " // " + comment
		}
	}
	return config("{\n  \"permissions\": [\n" + strings.Join(lines, "\n") + "\n  ]\n}")
}

// with adds a file. Its path starts from the global folder, unless it starts with a dot.
func (e Example) with(path, text string) Example {
	if !strings.HasPrefix(path, ".") {
		path = exampleFolder + path
	}
	e[path] = text + "\n"
	return e
}

// withSkill adds a skill in the folder pdf.
func (e Example) withSkill(name string) Example {
	return e.with("skills/pdf/SKILL.md", "---\nname: "+name+"\ndescription: Reads PDF files.\n---")
}

func (e Example) withRecord(id string) Example {
	return e.with(registry.SidecarName, `{ "version": 1, "rules": [{ "id": "`+id+`", "effect": "deny", "file": "opencode.jsonc" }] }`)
}
