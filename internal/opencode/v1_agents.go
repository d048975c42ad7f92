package opencode

import (
	"cmp"
	"slices"

	"ocvet/internal/source"
)

func (v v1) assemble(a *assembly, s *Setup) {
	var tools, permission permissionMap
	for _, layer := range a.layers {
		tools = v.merge(a, tools, layer.tools)
		permission = v.merge(a, permission, layer.permission)
	}
	tools, overridden := tools.asPermissions()
	a.facts = append(a.facts, overridden...)
	a.Top = v.merge(a, tools, permission).rules()

	a.Gates[useGate] = v.providerPolicies(a.layers)

	builtIns := v.builtIns(a.layers, s)
	a.Agents = builtIns.agents
	a.plainRules = builtIns.closed(slices.Concat(builtIns.defaults, a.Top))
	names := map[*Agent]string{}
	for _, d := range v.mergedDeclarations(a) {
		if agent := a.apply(d); agent != nil {
			agent.Own = d.Rules()
			names[agent] = d.name.Written()
		}
	}
	for _, agent := range a.Agents {
		agent.key = agent.ID
		agent.ID = cmp.Or(names[agent], agent.ID)
		agent.Rules = builtIns.closed(slices.Concat(builtIns.defaults, agent.Rules, a.Top, agent.Own))
	}
	v.sortAgents(a)
}

// merge is V1's deep merge of two objects.
func (v1) merge(a *assembly, base, later permissionMap) permissionMap {
	merged, replaced := base.overlaid(later, mergePatterns)
	a.Overwritten = append(a.Overwritten, replaced...)
	return merged.inKeyOrder()
}

// providerPolicies come from the last list of each kind, which replaces earlier ones.
func (v1) providerPolicies(layers []*Layer) []*Rule {
	var enabled, disabled []*Rule
	for _, layer := range layers {
		if layer.Setting("enabled_providers") != nil {
			enabled = layer.enabledProviders()
		}
		if layer.Setting("disabled_providers") != nil {
			disabled = layer.disabledProviders()
		}
	}
	return append(enabled, disabled...)
}

// sortAgents puts the default agent first, and the others by name.
func (v1) sortAgents(a *assembly) {
	first := cmp.Or(a.DefaultAgent.Str(), "build")
	rank := func(agent *Agent) string {
		if agent.ID == first {
			return ""
		}
		return agent.ID
	}
	slices.SortStableFunc(a.Agents, func(x, y *Agent) int { return cmp.Compare(rank(x), rank(y)) })
}

// mergedDeclarations merges what all files say of each agent. The modes of configs come last.
func (v v1) mergedDeclarations(a *assembly) []*Declaration {
	var agents, modes []*Declaration
	for i, layer := range a.layers {
		if rival := v.rivalOf(layer, a.layers[i+1:]); rival != nil {
			if rival.Entry.Real != layer.Entry.Real { // a link may lead to one file twice
				at := Location{At: layer.Doc.File.Start(), Agent: layer.Declarations[0].ID}
				a.facts = append(a.facts, &RivalAgentFile{Location: at, Other: rival.Doc.File})
			}
			continue
		}
		for _, d := range layer.Declarations {
			if d.AsMode && layer.IsConfig() {
				modes = v.mergeInto(a, modes, d)
			} else {
				agents = v.mergeInto(a, agents, d)
			}
		}
	}
	for _, d := range modes {
		agents = v.mergeInto(a, agents, d)
	}
	return agents
}

func (v v1) mergeInto(a *assembly, merged []*Declaration, d *Declaration) []*Declaration {
	at := slices.IndexFunc(merged, func(other *Declaration) bool { return other.ID == d.ID })
	if at < 0 {
		at = len(merged)
		merged = append(merged, &Declaration{ID: d.ID, at: d.at})
	}
	a.Overwritten = append(a.Overwritten, d.replaced...)
	all := merged[at]
	all.AsMode = d.AsMode || all.AsMode && d.mode == nil
	all.disabled = cmp.Or(d.disabled, all.disabled)
	all.hidden = cmp.Or(d.hidden, all.hidden)
	all.mode = cmp.Or(d.mode, all.mode)
	all.name = cmp.Or(d.name, all.name)
	all.permission = v.merge(a, all.permission, d.permission)
	return merged
}

// rivalOf returns a Markdown file of the same folder and kind that declares the same agent, or nil.
func (v1) rivalOf(layer *Layer, others []*Layer) *Layer {
	if layer.IsConfig() || len(layer.Declarations) == 0 {
		return nil
	}
	for _, other := range others {
		alike := other.Kind == layer.Kind && other.Folder == layer.Folder && len(other.Declarations) > 0
		if alike && other.Declarations[0].ID == layer.Declarations[0].ID {
			return other
		}
	}
	return nil
}

func (v1) subagentDepth(layers []*Layer) *source.Node {
	var depth *source.Node
	for _, layer := range layers {
		depth = cmp.Or(layer.Setting("subagent_depth"), layer.Setting("experimental", "subagent_depth"), depth)
	}
	return depth
}

func (v1) primaryTools(layers []*Layer) *source.Node {
	return lastSetting(layers, "experimental", "primary_tools")
}
