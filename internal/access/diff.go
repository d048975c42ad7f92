package access

import (
	"slices"

	"ocvet/internal/policy"
	"ocvet/internal/session"
	"ocvet/internal/source"
)

// Diff is what changed. The worst comes first.
type Diff struct {
	// Host is null if neither side has a setup.
	Host      *Host             `json:"host"`
	Changes   []Change          `json:"changes"`
	Inventory []InventoryChange `json:"inventory"`
	Undecided []Doubt           `json:"undecided"`
	// NotRead are the submodules that have changed, and may hold setups of their own.
	NotRead []string `json:"notRead"`
}

// Change is a request whose effect differs for one agent.
type Change struct {
	// Agent is "" for what OpenCode itself may use.
	Agent    string        `json:"agent"`
	Action   string        `json:"action"`
	Resource string        `json:"resource"`
	Before   policy.Effect `json:"before"`
	After    policy.Effect `json:"after"`
	Widens   bool          `json:"widens"`
	// Internal is set for an agent that only does OpenCode's chores. Every new
	// top-level rule reaches those, so their changes are no alarm.
	Internal bool `json:"internal"`
	Place
	// Cause says what is at that place, and Setup is the folder of the setup.
	Cause string `json:"cause"`
	Setup string `json:"setup"`
	// Opens says what the change lets the agent do with no prompt.
	Opens []string `json:"opens"`
	// Route is set if the rules still stop the request, and a route around them
	// has opened or closed. The side that has the route counts as allow.
	Route *Route `json:"route,omitempty"`
	// Assumes is set if access widens only under a less likely reading of the
	// files. It says which, and how to rule that out.
	Assumes string `json:"assumes,omitempty"`

	at source.Span
	// identity is the cause without its wording.
	identity string
	// agentGone is set if there is no more to say than that.
	agentGone bool
	// severity is higher for what a reviewer should see sooner.
	severity int
	// foundAs is how many changes were found before it.
	foundAs int
	// opened is Opens in one sentence.
	opened string
	// wholeAgent is set if the agent is new or gone.
	wholeAgent bool
	// subject is the request in a line of text.
	subject string
}

// Doubt is something new that could have widened access, for all that can be seen.
type Doubt struct {
	Place
	Message string `json:"message"`
	// Assumes is as in a change.
	Assumes string `json:"assumes,omitempty"`

	at source.Span
	// identity is the doubt without its wording.
	identity string
}

// Widened reports whether access widened, or may have.
func (d *Diff) Widened() bool {
	alarming := func(c Change) bool { return c.Widens && !c.Internal }
	startsCode := func(c InventoryChange) bool { return c.Widens }
	return len(d.Undecided) > 0 ||
		slices.ContainsFunc(d.Changes, alarming) ||
		slices.ContainsFunc(d.Inventory, startsCode)
}

// Between finds what changed from one side to another.
func Between(opener session.Opener, old, current session.Side) (*Diff, error) {
	b := newDiffBuilder()
	notRead, err := opener.Compare(old, current, b.add)
	if err != nil {
		return nil, err
	}
	for _, submodule := range notRead {
		b.addSubmodule(submodule)
	}
	return b.finish(), nil
}

// ChangesIn finds the changes of access in each pair of setups, and leaves the inventory aside.
func ChangesIn(pairs []session.Pair) []Change {
	b := newDiffBuilder()
	for _, pair := range pairs {
		b.addAccess(pair)
	}
	return b.finish().Changes
}
