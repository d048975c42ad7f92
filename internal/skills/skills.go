// Package skills holds list, inspect, enable and disable. Their files and JSON
// are those of the plugin opencode-skill-management.
package skills

import (
	"encoding/json"

	"ocvet/internal/access"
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

// Envelope is what every answer has.
type Envelope struct {
	SchemaVersion int          `json:"schemaVersion"`
	Action        string       `json:"action"`
	OK            bool         `json:"ok"`
	Warnings      []string     `json:"warnings"`
	Error         *Failure     `json:"error,omitempty"`
	Host          *access.Host `json:"host,omitempty"`
	Near          []string     `json:"near,omitzero"`
	Candidates    []Candidate  `json:"candidates,omitzero"`
}

// Failure is why a command refused. Its message ends with what to do next.
type Failure struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

const schemaVersion = 1

// The codes of a failure.
const (
	missingParam       = "missing_param"
	skillNotFound      = "skill_not_found"
	nameAmbiguous      = "name_ambiguous"
	configUnparsable   = "config_unparsable"
	noMatchingRule     = "no_matching_rule"
	ambiguousRule      = "ambiguous_rule"
	unverifiableOrigin = "unverifiable_origin"
	verificationFailed = "verification_failed"
	editRefused        = "edit_refused"
	configReadOnly     = "config_read_only"
	internalError      = "internal_error"
)

// Failed returns the answer of a command that could not even read the setup.
func Failed(action string, err error) *Envelope {
	e := &Envelope{SchemaVersion: schemaVersion, Action: action, Warnings: []string{}}
	e.fail(internalError, err.Error())
	return e
}

func (e *Envelope) warn(text string) { e.Warnings = append(e.Warnings, text) }

func (e *Envelope) fail(code, message string) {
	e.OK = false
	e.Error = &Failure{Code: code, Message: message}
}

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
