package prove

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Assertion demands that all the requests its patterns match get one of its effects.
type Assertion struct {
	// Agents is empty for all agents.
	Agents           []string
	Action, Resource string
	Effects          []policy.Effect
}

// BreachKind is the reason that an assertion does not hold.
type BreachKind uint8

// The reasons.
const (
	// WrongEffect means that Request gets Effect, by Rule.
	WrongEffect BreachKind = iota + 1
	// TooTangled means that the proof ran out of work.
	TooTangled
	// RestsOnRule means that Rule could break it, and cannot be seen whole.
	RestsOnRule
	// RestsOnGap means that Fact hides rules that could break it.
	RestsOnGap
	// RestsOnFolder means that Folder could not be searched for setups.
	RestsOnFolder
	// DoesNotStart means that Fact stops OpenCode from starting.
	DoesNotStart
	// NoSuchAgent means that no setup has the agent that it names.
	NoSuchAgent
)

// Breach is one way in which an assertion fails. The zero value means that it holds.
type Breach struct {
	Kind    BreachKind
	Request policy.Request
	Effect  policy.Effect
	Rule    *opencode.Rule
	Fact    opencode.Fact
	Folder  *source.File
	// PathTail is set if the assertion has a full path that OpenCode sees in a
	// relative form. It is the end that all those forms share.
	PathTail string
}

// At returns the text to change, or the zero span if no file has it.
func (b Breach) At() source.Span {
	switch {
	case b.Fact != nil:
		return b.Fact.Place()
	case b.Folder != nil:
		return b.Folder.Start()
	default:
		return b.Rule.At()
	}
}

// Failure is a breach, and the agents that it concerns.
type Failure struct {
	Breach
	Agents []string
}

// Judge holds setups to assertions.
type Judge struct {
	Prover *policy.Prover
	// Setups are all that are checked together. An agent must be known to one of them.
	Setups []*opencode.Setup
	// Unsearched are the folders in which more setups could be.
	Unsearched []*source.File
}

// anyAgent stands for the agents of a setup that has none in sight. A file that
// cannot be seen may still add some.
const anyAgent = "*"

// Failures returns each way in which an assertion fails in a setup.
func (j Judge) Failures(setup *opencode.Setup, assertion Assertion) []Failure {
	t := trial{Judge: j, setup: setup, assertion: assertion, proven: map[*policy.List]Breach{}}
	var failures []Failure
	places := map[Breach]int{}
	for _, id := range t.subjects() {
		breach := t.judge(id)
		if breach.Kind == 0 {
			continue
		}
		if _, known := places[breach]; !known {
			places[breach] = len(failures)
			failures = append(failures, Failure{Breach: breach})
		}
		failure := &failures[places[breach]]
		failure.Agents = append(failure.Agents, id)
	}
	return failures
}

// trial is the judgement of one assertion in one setup.
type trial struct {
	Judge
	setup     *opencode.Setup
	assertion Assertion
	// proven remembers the result for rules that several agents share.
	proven map[*policy.List]Breach
}

// subjects returns the ids of the agents that the assertion is about.
func (t *trial) subjects() []string {
	if len(t.assertion.Agents) > 0 {
		return t.assertion.Agents
	}
	var ids []string
	for _, agent := range t.setup.Agents {
		if !agent.Internal() {
			ids = append(ids, agent.ID)
		}
	}
	if len(ids) == 0 {
		return []string{anyAgent}
	}
	return ids
}

// judge returns the breach for one agent. One with a line to change comes first.
func (t *trial) judge(id string) Breach {
	if fatal := t.setup.Fatal(); fatal != nil {
		return Breach{Kind: DoesNotStart, Fact: fatal}
	}
	breach := t.byRules(t.setup.Agent(id))
	if breach.At().File != nil {
		return breach
	}
	if gap := t.gapFor(id); gap != nil {
		return Breach{Kind: RestsOnGap, Fact: gap}
	}
	if len(t.Unsearched) > 0 {
		return Breach{Kind: RestsOnFolder, Folder: t.Unsearched[0]}
	}
	knowsAgent := func(setup *opencode.Setup) bool { return setup.Knows(id) }
	if id != anyAgent && !slices.ContainsFunc(t.Setups, knowsAgent) {
		return Breach{Kind: NoSuchAgent}
	}
	return breach
}

// gapFor returns something unseen that could change the result, or nil. What is
// unseen of one agent may bring that agent back, or into being.
func (t *trial) gapFor(id string) opencode.Fact {
	for _, gap := range t.setup.Gaps() {
		if gap.AgentID() == "" || gap.AgentID() == id || len(t.assertion.Agents) == 0 {
			return gap
		}
	}
	return nil
}

// byRules judges the agent's own decisions. An agent that does not load makes none.
func (t *trial) byRules(agent *opencode.Agent) Breach {
	if agent == nil {
		return Breach{}
	}
	breach, known := t.proven[agent.Access.Rules]
	if !known {
		breach = t.proveAsAsked(agent)
		t.proven[agent.Access.Rules] = breach
	}
	return breach
}

// proveAsAsked follows OpenCode, which first asks about the folder of a path
// outside the project. V1 then asks about the path in a relative form.
func (t *trial) proveAsAsked(agent *opencode.Agent) Breach {
	action := t.setup.Generation.Action(t.assertion.Action)
	scope := t.setup.Scope(action, t.assertion.Resource)
	forms, tail := opencode.RelativeForms(t.assertion.Resource, t.setup.SearchPath.Home)
	if !opencode.IsFileAction(action) || forms == nil {
		return t.prove(agent, scope)
	}
	if t.stopsFolder(agent) {
		return Breach{}
	}
	if !t.setup.Generation.RelativePaths {
		return t.prove(agent, scope)
	}
	for _, form := range forms {
		if breach := t.prove(agent, policy.NewScope(action, form)); breach.Kind != 0 {
			breach.PathTail = tail
			return breach
		}
	}
	return Breach{}
}

// stopsFolder reports whether the request for the folder of a full path meets the assertion.
func (t *trial) stopsFolder(agent *opencode.Agent) bool {
	if !slices.Contains(t.assertion.Effects, policy.Deny) {
		return false
	}
	literal := opencode.LiteralStart(t.assertion.Resource)
	folder := literal[:max(strings.LastIndex(literal, "/"), 0)]
	return t.prove(agent, t.setup.Scope(opencode.OutsideAction, folder+"/*")).Kind == 0
}

// prove looks for a request of the scope that breaks the assertion.
func (t *trial) prove(agent *opencode.Agent, scope *policy.Scope) Breach {
	verdict := Violates(t.Prover, agent, scope, t.assertion.Effects)
	switch {
	case verdict.Violated == policy.No:
		return Breach{}
	case verdict.RestsOn != nil:
		return Breach{Kind: RestsOnRule, Rule: verdict.RestsOn}
	case verdict.Violated == policy.Undecided:
		return Breach{Kind: TooTangled}
	}
	decider := t.setup.Decider(agent, verdict.Violation.Decision)
	breach := Breach{
		Kind:    WrongEffect,
		Request: opencode.Showable(verdict.Violation.Request, decider),
		Effect:  verdict.Violation.Effect,
	}
	// Built-in rules have no place, so agents that differ only in those fail alike.
	if decider.At().File != nil {
		breach.Rule = decider
	}
	return breach
}
