package prove

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove/routes"
	"ocvet/internal/source"
)

// Assertion demands that all the requests its patterns match get one of its effects.
type Assertion struct {
	// Agents is empty for all agents.
	Agents           []string
	Action, Resource string
	Effects          []policy.Effect
	// Accept holds the kinds of route that do not break it.
	Accept []routes.Kind
}

// UseActions returns what the assertion is about among the actions that
// OpenCode itself asks as it starts. A pattern such as "*" is about agents.
func (a Assertion) UseActions() []string {
	var actions []string
	for _, action := range opencode.UseActions {
		if strings.Contains(a.Action, ".") && policy.Compile(a.Action).Match(action) {
			actions = append(actions, action)
		}
	}
	return actions
}

// BreachKind is the reason that an assertion does not hold.
type BreachKind uint8

// The reasons.
const (
	// WrongEffect means that Request gets Effect, by Rule.
	WrongEffect BreachKind = iota + 1
	// HasRoute means that the rules meet it, but Rule opens the Detour around them.
	HasRoute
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
	Detour   *Detour
}

// Detour holds an agent's routes around an assertion, plainest first.
type Detour struct {
	Agent  *opencode.Agent
	Routes []routes.Route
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

// Failure is a breach, and the agents that it concerns. There are none if it is about OpenCode itself.
type Failure struct {
	Breach
	Agents []string
}

// Judge holds setups to assertions.
type Judge struct {
	Prover *policy.Prover
	Routes *routes.Finder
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
	t := trial{Judge: j, setup: setup.Approved(), assertion: assertion, proven: map[*policy.List]Breach{}}
	if actions := assertion.UseActions(); actions != nil {
		return t.hostFailures(actions)
	}
	var failures []Failure
	for _, id := range t.subjects() {
		breach := t.judge(id)
		if breach.Kind == 0 {
			continue
		}
		at := slices.IndexFunc(failures, func(f Failure) bool { return f.isLike(breach) })
		if at < 0 {
			at = len(failures)
			failures = append(failures, Failure{Breach: breach})
		}
		failures[at].Agents = append(failures[at].Agents, id)
	}
	return failures
}

// isLike reports whether two agents fail in the same way.
func (b Breach) isLike(other Breach) bool {
	if b.Detour == nil || other.Detour == nil {
		return b == other
	}
	return b.Rule == other.Rule && b.Detour.Routes[0].Kind == other.Detour.Routes[0].Kind
}

// trial is the judgement of one assertion in one setup.
type trial struct {
	Judge
	setup     *opencode.Setup
	assertion Assertion
	// proven remembers the result for rules that several agents share.
	proven map[*policy.List]Breach
}

// hostFailures judges what OpenCode may start, on which no agent's rules have a say.
func (t *trial) hostFailures(actions []string) []Failure {
	var breach Breach
	for _, action := range actions {
		if breach.Kind == 0 {
			breach = t.prove(t.setup.Host(), policy.NewScope(action, t.assertion.Resource))
		}
	}
	if breach.Kind == WrongEffect && breach.Rule == nil {
		breach.Rule = t.lastPolicy(breach.Request)
	}
	breach = t.orUnseen(breach, anyAgent)
	if breach.Kind == 0 {
		return nil
	}
	return []Failure{{Breach: breach}}
}

// lastPolicy returns the policy that has the last word on one of OpenCode's own requests, or nil.
func (t *trial) lastPolicy(request policy.Request) *opencode.Rule {
	host := t.setup.Host()
	for gate, policies := range host.Access.Gates {
		if last := policies.Last(request); last != policy.NoRule {
			return t.setup.Decider(host, policy.Decision{Gate: gate, Index: last})
		}
	}
	return nil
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

// judge returns the breach for one agent.
func (t *trial) judge(id string) Breach {
	agent := t.setup.Agent(id)
	breach := t.byRules(agent)
	if breach.Kind == 0 && agent != nil {
		breach = t.byRoutes(agent)
	}
	return t.orUnseen(breach, id)
}

// orUnseen returns a breach that has a line to change, or else what keeps the setup from being judged.
func (t *trial) orUnseen(breach Breach, id string) Breach {
	if fatal := t.setup.Fatal(); fatal != nil {
		return Breach{Kind: DoesNotStart, Fact: fatal}
	}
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
	for _, fact := range t.setup.Facts {
		_, hidesApprovals := fact.(*opencode.UnseenApprovals)
		if hidesApprovals && slices.Contains(t.assertion.Effects, policy.Ask) {
			return fact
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
	case verdict.Violated == policy.Undecided:
		return undecided(verdict)
	}
	decider := t.setup.Decider(agent, verdict.Violation.Decision)
	return Breach{
		Kind:    WrongEffect,
		Request: opencode.Showable(verdict.Violation.Request, decider),
		Effect:  verdict.Violation.Effect,
		Rule:    written(decider),
	}
}

func undecided(verdict Verdict) Breach {
	if verdict.RestsOn != nil {
		return Breach{Kind: RestsOnRule, Rule: verdict.RestsOn}
	}
	return Breach{Kind: TooTangled}
}

// written returns a rule if a file has it. Agents that differ only in built-in rules fail alike.
func written(rule *opencode.Rule) *opencode.Rule {
	if rule.At().File == nil {
		return nil
	}
	return rule
}
