package prove

import (
	"slices"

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
	if actions := assertion.useActions(); actions != nil {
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
		if mayAnswerPrompts(fact) && t.countsOnPrompts() {
			return fact
		}
	}
	return nil
}

// mayAnswerPrompts reports whether a fact could let an ask through with no person.
func mayAnswerPrompts(fact opencode.Fact) bool {
	switch fact.(type) {
	case *opencode.UnseenApprovals, *opencode.AutoAccept:
		return true
	default:
		return false
	}
}

// countsOnPrompts reports whether the assertion takes an ask for a stop, for its own requests or for a route's.
func (t *trial) countsOnPrompts() bool {
	effects := t.assertion.Effects
	if slices.Contains(effects, policy.Allow) || t.assertion.useActions() != nil {
		return false
	}
	return slices.Contains(effects, policy.Ask) || t.followsRoutes()
}

// written returns a rule if a file has it. Agents that differ only in built-in rules fail alike.
func written(rule *opencode.Rule) *opencode.Rule {
	if rule.At().File == nil {
		return nil
	}
	return rule
}
