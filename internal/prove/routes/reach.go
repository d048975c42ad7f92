package routes

import (
	"iter"
	"slices"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// chain is a series of calls that ask nothing.
type chain struct {
	// rule allows the first call.
	rule *opencode.Rule
	// called are the agents in turn, each with the rules that it has when called.
	called []*opencode.Agent
}

func (c chain) last() *opencode.Agent { return c.called[len(c.called)-1] }

func (c chain) endsAt(agent *opencode.Agent) bool { return c.last().ID == agent.ID }

// reach is whom work can be handed to, unasked. All agents with the same rules
// for delegation share one, so a chain in it may end at the agent that asks.
type reach struct {
	// chains holds the shortest chain to each agent, and byRule the same in groups.
	chains  []chain
	byRule  [][]chain
	helpers map[job][]helper
}

// reachKey stands for a depth and a list of rules: the list before, and one rule more.
type reachKey struct {
	depth  int
	before *reachKey
	rule   *opencode.Rule
	effect policy.Effect
}

func (s *Search) reachOf(agent *opencode.Agent) *reach {
	return lazy.Remember(s.reaches, agent, func() *reach {
		caller := s.unprompted(s.asStarted(agent))
		key := reachKey{depth: s.stepsLeft(agent)}
		for e := range s.inForce(caller, s.setup.Generation.Subagent) {
			before := lazy.Remember(s.reachKeys, key, func() *reachKey { return new(key) })
			key = reachKey{before: before, rule: e.rule, effect: e.Effect}
		}
		return lazy.Remember(s.sharedReaches, key, func() *reach { return s.newReach(caller, s.stepsLeft(agent)) })
	})
}

func (s *Search) newReach(caller *opencode.Agent, depth int) *reach {
	r := &reach{helpers: map[job][]helper{}}
	if depth == 0 {
		return r
	}
	seen := map[string]bool{}
	r.chains = s.extend(chain{}, caller, seen)
	for next := 0; next < len(r.chains) && len(r.chains[next].called) < depth; next++ {
		from := r.chains[next]
		r.chains = append(r.chains, s.extend(from, s.unprompted(from.last()), seen)...)
	}
	groups := map[*opencode.Rule]int{}
	for _, c := range r.chains {
		at := lazy.Remember(groups, c.rule, func() int { return len(groups) })
		if at == len(r.byRule) {
			r.byRule = append(r.byRule, nil)
		}
		r.byRule[at] = append(r.byRule[at], c)
	}
	return r
}

// extend returns the chains that add one call of an agent not yet seen.
func (s *Search) extend(from chain, caller *opencode.Agent, seen map[string]bool) []chain {
	var chains []chain
	for _, d := range s.delegations(caller) {
		if d.Effect != policy.Allow || seen[d.To.ID] {
			continue
		}
		seen[d.To.ID] = true
		next := chain{rule: from.rule, called: append(slices.Clip(from.called), s.asCalled(d.To))}
		if len(from.called) == 0 {
			next.rule = d.Rule
		}
		chains = append(chains, next)
	}
	return chains
}

// chainsFrom yields the shortest chain to each other agent that one can hand work to unasked.
func (s *Search) chainsFrom(agent *opencode.Agent) iter.Seq[chain] {
	return func(yield func(chain) bool) {
		for _, c := range s.reachOf(agent).chains {
			if !c.endsAt(agent) && !yield(c) {
				return
			}
		}
	}
}

// Reachable returns the agents that one can hand work to unasked, however deep.
func (s *Search) Reachable(agent *opencode.Agent) []*opencode.Agent {
	var agents []*opencode.Agent
	for c := range s.chainsFrom(agent) {
		agents = append(agents, c.last())
	}
	return agents
}
