package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Gates are the policies: those that deny requests, those that remove skills, and
// those that block servers, providers and plugins.
type Gates [gateCount][]*Rule

// The places in Gates.
const (
	toolGate = iota
	skillGate
	useGate
	gateCount
)

// The actions that OpenCode asks of its policies as it starts. The resource is a
// server's name, a provider's id, or a plugin without its version.
const (
	UseServer   = "mcp.use"
	UseProvider = "provider.use"
	UsePlugin   = "plugin.use"
)

// UseActions are decided by policies alone. No agent asks them, so no rule has a say.
var UseActions = []string{UseServer, UseProvider, UsePlugin}

// Host stands for OpenCode itself, which asks the UseActions. All is allowed that no policy blocks.
func (s *Setup) Host() *Agent { return s.host }

// ToolPolicies returns the policies that deny requests.
func (s *Setup) ToolPolicies() []*Rule { return s.Gates[toolGate] }

// UsePolicies returns the policies that block servers, providers and plugins.
func (s *Setup) UsePolicies() []*Rule { return s.Gates[useGate] }

// Asker returns whose access decides an action: the agent's, or the host's.
func (s *Setup) Asker(agent *Agent, action string) *Agent {
	if slices.Contains(UseActions, action) {
		return s.host
	}
	return agent
}

// Gated returns the policy that blocks a server, a provider or a plugin, or nil.
func (s *Setup) Gated(request policy.Request) *Rule {
	return s.Decider(s.host, s.host.Access.Decide(request))
}

func (l *Layer) readPolicy(item *source.Node) {
	parts, whole := ruleParts(item, Policy, "")
	if !whole || parts.ActionNode.Unknown || parts.ResourceNode.Unknown || parts.EffectNode.Unknown {
		l.unseen(item.Span, "", UnseenPolicy)
		return
	}
	action, pattern := policyMeaning(parts.ActionNode.Text, parts.ResourceNode.Text)
	rule := l.completeRule(parts, parts.ActionNode.Text)
	var gate int
	switch {
	case action == "tool.use":
		gate = toolGate
		rule.Scope = policy.NewJointScope(pattern)
	case action == "skill.use":
		gate = skillGate
		rule.Scope = policy.NewScope(SkillAction, pattern)
	case slices.Contains(UseActions, action):
		gate = useGate
		rule.Scope = policy.NewScope(action, pattern)
	default: // it is about logins, which are not in any file
		return
	}
	rule.Scope = l.letterCase.scope(rule.Scope)
	l.policies[gate] = append(l.policies[gate], rule)
	if gate != useGate {
		l.Rules = append(l.Rules, rule)
	}
}

// policyMeaning turns integration.use on KIND:NAME into KIND.use on NAME.
func policyMeaning(action, pattern string) (string, string) {
	kind, name, hasKind := strings.Cut(pattern, ":")
	if action == "integration.use" && hasKind && slices.Contains([]string{"mcp", "skill", "plugin"}, kind) {
		return kind + ".use", name
	}
	return action, pattern
}

// enabledProviders reads that list as policies: one that denies all, and one that allows each.
func (l *Layer) enabledProviders() []*Rule {
	list := l.Setting("enabled_providers")
	names := l.keptElements(list)
	isUnknown := func(name *source.Node) bool { return name.Unknown }
	// A name that cannot be seen may be any provider's.
	if !list.Is(source.Array) || len(names) == 0 && len(list.Items) > 0 || slices.ContainsFunc(names, isUnknown) {
		return nil
	}
	rules := []*Rule{l.providerPolicy(policy.Deny, list, nil)}
	for _, name := range names {
		rules = append(rules, l.providerPolicy(policy.Allow, name, name))
	}
	return rules
}

// disabledProviders reads that list as policies that deny.
func (l *Layer) disabledProviders() []*Rule {
	var rules []*Rule
	for _, name := range l.keptElements(l.Setting("disabled_providers")) {
		if !name.Unknown {
			rules = append(rules, l.providerPolicy(policy.Deny, name, name))
		}
	}
	return rules
}

// providerPolicy is the policy that an item stands for. With no name, it is for all providers.
func (l *Layer) providerPolicy(effect policy.Effect, item, name *source.Node) *Rule {
	parts := Rule{Rule: policy.Rule{Effect: effect}, Form: Policy, Item: item, ResourceNode: name}
	return l.completeRule(parts, UseProvider)
}

// RemovedBy returns the policy that takes a skill out of the registry, or nil.
func (s *Setup) RemovedBy(skillID string) *Rule {
	at := s.gates[skillGate].Last(SkillRequest(skillID))
	if at == policy.NoRule || s.Gates[skillGate][at].Effect != policy.Deny {
		return nil
	}
	return s.Gates[skillGate][at]
}
