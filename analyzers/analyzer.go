// Package analyzers holds the rules, one to a file. A rule reads a setup and
// reports findings. It does no I/O, and only proposes edits.
package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/finding"
)

// Analyzer is a rule: its description, its examples and its check.
type Analyzer struct {
	finding.Rule
	// Bad gives a finding of this rule, and Good at most another rule's notes.
	Bad, Good Example
	// YieldsTo are the more specific rules. Their findings hide this rule's on
	// the same subject.
	YieldsTo []string
	// NeedsHistory is set if it fires only in the live view, on what OpenCode's database holds.
	NeedsHistory bool
	Run          func(*Pass)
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
