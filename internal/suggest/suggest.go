// Package suggest replays the tool calls that OpenCode recorded under today's
// rules, and proposes the narrow rules that would save the most prompts.
package suggest

import (
	"fmt"
	"time"

	"ocvet/analyzers"
	"ocvet/fixes"
	"ocvet/internal/history"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/ruleedit"
)

const (
	// fewestPrompts is how often something must have asked to be worth a rule.
	fewestPrompts = 2
	// mostListed keeps both lists short enough to read.
	mostListed = 10
)

// Options say what to replay, and whether to write the rules.
type Options struct {
	// Days is how far back to look. Zero means to the start.
	Days  int
	Apply bool
}

// Result is the answer of suggest.
type Result struct {
	// Folder holds the sessions that were replayed.
	Folder string `json:"folder"`
	Days   int    `json:"days,omitempty"`
	Calls  int    `json:"calls"`
	// Prompts counts the calls that today's rules ask about, and Saved those that the suggestions would let through.
	Prompts     int          `json:"prompts"`
	Saved       int          `json:"saved"`
	Suggestions []Suggestion `json:"suggestions"`
	Declined    []Declined   `json:"declined"`
	// Project is set if the rules belong in the project's config, not the global one.
	Project bool `json:"project"`
	// Applied is the rule edit, if one was asked for and there was something to write.
	Applied *ruleedit.Result `json:"applied,omitempty"`
}

// Suggestion is an allow, followed by any guards that it needs.
type Suggestion struct {
	Rules []Rule `json:"rules"`
	// Prompts counts the saved prompts that needed it. A line with two commands can count for two suggestions.
	Prompts int `json:"prompts"`
}

// Rule is a rule to add.
type Rule struct {
	Effect   policy.Effect `json:"effect"`
	Action   string        `json:"action"`
	Resource string        `json:"resource"`
	// Agent is empty for a top-level rule.
	Agent string `json:"agent,omitempty"`
}

// Declined is something that prompts often, and why no rule is proposed for it.
type Declined struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
	Agent    string `json:"agent,omitempty"`
	Prompts  int    `json:"prompts"`
	Reason   string `json:"reason"`
}

// Run works out the suggestions for the project of a live setup.
func Run(setup *opencode.Setup, options Options, writer *fixes.Writer) (*Result, error) {
	if fatal := setup.Fatal(); fatal != nil {
		return nil, fmt.Errorf("there are no rules to replay: %s; ocvet check --live says how to mend that",
			analyzers.Cause(fatal))
	}
	folder := history.ProjectOf(setup.SearchPath).Top
	read := callsIn(history.Locate(setup.SearchPath), folder, options.Days)
	replayed := newReplay(setup.Approved())
	if err := read(replayed.add); err != nil {
		return nil, err
	}
	habits := replayed.ranked()
	chosen := newPlan(setup, habits)
	declined := chosen.takeUp(habits)
	if err := replayed.eachHarmless(read, chosen.count); err != nil {
		return nil, err
	}
	result := &Result{
		Folder:      folder,
		Days:        options.Days,
		Calls:       replayed.calls,
		Prompts:     replayed.promptCount,
		Saved:       chosen.saved,
		Suggestions: chosen.suggestions(),
		Declined:    declined,
		Project:     chosen.place.Project,
	}
	if options.Apply && len(result.Suggestions) > 0 {
		result.Applied = ruleedit.Set(setup, requestsFor(rulesOf(result.Suggestions)), chosen.place, writer)
	}
	return result, nil
}

func callsIn(database history.Database, folder string, days int) callReader {
	var since time.Time
	if days > 0 {
		since = time.Now().AddDate(0, 0, -days)
	}
	return func(visit func(history.Call)) error {
		if err := database.Calls(folder, since, visit); err != nil {
			return fmt.Errorf("%s was not seen: %w", database, err)
		}
		return nil
	}
}

func rulesOf(suggestions []Suggestion) []Rule {
	var rules []Rule
	for _, suggestion := range suggestions {
		rules = append(rules, suggestion.Rules...)
	}
	return rules
}
