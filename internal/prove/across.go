package prove

import (
	"slices"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Crossing restates a V1 setup in the terms of a V2 one, so that the two can be
// compared: in V2's action names, path forms, skill ids and agent names.
type Crossing struct {
	V1, V2 *opencode.Setup

	view       pathView
	folders    skillFolders
	hasServers bool
	// skillIDs maps the name of each V1 skill that V2 loads too to its id there.
	skillIDs map[string]string
	// renames are the skills and agents that V2 knows under another name.
	renames []rename
	// counterparts maps each V2 agent that V1 has too to that agent.
	counterparts map[*opencode.Agent]*opencode.Agent
	scopes       map[policy.Request]*policy.Scope
}

// Across returns the crossing from a V1 setup to a V2 one. Their trees may differ.
func Across(v1, v2 *opencode.Setup) *Crossing {
	x := &Crossing{
		V1:      v1,
		V2:      v2,
		view:    viewOf(v1),
		folders: skillFoldersOf(v1),
		scopes:  map[policy.Request]*policy.Scope{},
	}
	x.hasServers = len(v1.MCPServers()) > 0
	x.matchSkills()
	x.matchAgents()
	return x
}

// AgentPair is one agent on both generations. It is nil on one that lacks it.
type AgentPair struct{ V1, V2 *opencode.Agent }

// Pairs returns the agents of both setups. Each V1 agent is a copy whose rules
// are restated.
func (x *Crossing) Pairs() []AgentPair {
	var pairs []AgentPair
	paired := map[*opencode.Agent]bool{}
	for _, agent := range x.V2.Agents {
		pair := AgentPair{V2: agent}
		if old := x.counterparts[agent]; old != nil {
			pair.V1 = x.restatedAgent(old)
			paired[old] = true
		}
		pairs = append(pairs, pair)
	}
	for _, old := range x.V1.Agents {
		if !paired[old] {
			pairs = append(pairs, AgentPair{V1: x.restatedAgent(old)})
		}
	}
	return pairs
}

func (x *Crossing) restatedAgent(old *opencode.Agent) *opencode.Agent {
	agent := *old
	agent.Rules = x.Restate(x.RulesOf(old), x.Exactly)
	agent.Access = AccessOf(agent.Rules)
	return &agent
}

// AccessOf returns the access that restated rules give.
func AccessOf(rules []*opencode.Rule) policy.Access {
	return policy.Access{Rules: opencode.ListOf(rules), Unmatched: policy.Ask}
}

// RulesOf returns all that decides for a V1 agent: its list, and then the denies
// that V1 applies beside any list.
func (x *Crossing) RulesOf(agent *opencode.Agent) []*opencode.Rule {
	var denied []string
	// A called agent may call others only if one of its rules is about that. This
	// shows only where the depth limit would let it.
	aboutCalls := func(rule *opencode.Rule) bool { return rule.Action == opencode.V1.Subagent }
	if x.V1.SubagentDepth > 1 && agent.Mode != opencode.Primary && !slices.ContainsFunc(agent.Rules, aboutCalls) {
		denied = append(denied, opencode.V1.Subagent)
	}
	if agent.Mode == opencode.Subagent {
		denied = append(denied, x.V1.PrimaryTools()...)
	}
	// V1 offers the resources of MCP servers only along with the read tool.
	if x.hasServers && readIsOff(agent) {
		denied = append(denied, "opencode_list_mcp_resources", "opencode_read_mcp_resource")
	}
	rules := slices.Clip(agent.Rules)
	for _, action := range denied {
		deny := &opencode.Rule{Rule: policy.Rule{Effect: policy.Deny}, Agent: agent.ID}
		rules = append(rules, x.Reworded(deny, action, "*"))
	}
	return rules
}

func readIsOff(agent *opencode.Agent) bool {
	for _, rule := range slices.Backward(agent.Rules) {
		if rule.Scope.Action.Match("read") {
			return rule.Effect == policy.Deny && rule.Scope.Resource.String() == "*"
		}
	}
	return false
}

// Ignored returns the requests that a comparison must leave out, since one of
// the generations never makes them.
func (x *Crossing) Ignored() []*policy.Scope {
	scopes := slices.Concat(opencode.V2.NeverAsked(), x.view.neverAsked())
	// No action has a space, though a key such as "bash *" would match one that had.
	scopes = append(scopes, x.scope("* ", "*"), x.scope("* ?*", "*"))
	for _, action := range opencode.V1.Actions {
		if !onV2(action) {
			scopes = append(scopes, x.scope(action, "*"))
		}
	}
	for _, action := range slices.Concat(opencode.V1.Retired, []string{"multiedit"}) {
		scopes = append(scopes, x.scope(action, "*"))
	}
	// No rule can lift these, and V1 has nothing that they deny.
	for _, rule := range opencode.V2.Closing {
		scopes = append(scopes, rule.Scope)
	}
	for _, renamed := range x.renames {
		if !renamed.oldNameInUse {
			scopes = append(scopes, x.scope(renamed.action, renamed.old))
		}
	}
	return scopes
}

// onV2 reports whether V2 has an action of V1's, under any name.
func onV2(action string) bool {
	return slices.Contains(opencode.V2.Actions, opencode.V2.Action(action))
}

// scope compiles a pair of patterns once, since agents share most of their rules.
func (x *Crossing) scope(action, pattern string) *policy.Scope {
	key := policy.Request{Action: action, Resource: pattern}
	return lazy.Remember(x.scopes, key, func() *policy.Scope { return x.V2.Scope(action, pattern) })
}
