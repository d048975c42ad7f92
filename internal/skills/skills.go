// Package skills holds list, inspect, enable and disable. Their files and JSON
// are those of the plugin opencode-skill-management.
package skills

import (
	"encoding/json"

	"ocvet/internal/access"
	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Query is what a command was asked.
type Query struct {
	ID, Name, Agent string
	// Effect is the one that disable writes.
	Effect policy.Effect
	DryRun bool
}

// Filter says which skills list shows, and how.
type Filter struct {
	// Patterns match ids, and State is the caller's. Either may be empty, for any.
	Patterns []string
	State    string
	// ByAgent adds each agent's state to every row.
	ByAgent bool
}

// Envelope is what every answer has.
type Envelope struct {
	envelope.Envelope
	Near       []string    `json:"near,omitzero"`
	Candidates []Candidate `json:"candidates,omitzero"`
}

// The codes of a failure, beside those that all edits share.
const (
	missingParam       = "missing_param"
	skillNotFound      = "skill_not_found"
	nameAmbiguous      = "name_ambiguous"
	noMatchingRule     = "no_matching_rule"
	ambiguousRule      = "ambiguous_rule"
	unverifiableOrigin = "unverifiable_origin"
)

// Candidate is a skill's id or, if it has none, a rule.
type Candidate struct {
	ID string
	RuleText
}

// MarshalJSON writes an id as a string and a rule as an object.
func (c Candidate) MarshalJSON() ([]byte, error) {
	if c.ID != "" {
		return json.Marshal(c.ID)
	}
	return json.Marshal(c.RuleText)
}

// RuleText is a rule as it stands in its file.
type RuleText struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Hit is the rule that decides a skill for an agent.
type Hit struct {
	Index int      `json:"index"`
	Rule  *HitRule `json:"rule"`
	// The place is given for a policy or an agent's own rule, which enable cannot remove.
	*access.Place
	decider *opencode.Rule
}

// HitRule is a rule without its place.
type HitRule struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Effect   string `json:"effect"`
}
