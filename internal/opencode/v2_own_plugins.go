package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/source"
)

// Much of V2 is plugins of its own, which a config can switch off and on by id like any other.
const (
	// RulesPlugin applies the agents and the rules of all files.
	RulesPlugin = "opencode.config.agent"
	// agentsPlugin brings the built-in agents and their rules, but for plan.
	agentsPlugin = "opencode.agent"
	planPlugin   = "opencode.plan"
)

// OwnPluginOff switches off a part of OpenCode without which its decisions are not modelled.
type OwnPluginOff struct {
	Location
	ID string
}

// IsSwitch reports whether an item only switches plugins off or on, and adds none.
func (p ListedPlugin) IsSwitch(g *Generation) bool {
	text := p.Spec.Text
	switchesOn := text == "*" || strings.HasSuffix(text, ".*") || strings.HasPrefix(text, "opencode.")
	return strings.HasPrefix(text, "-") || g == V2 && switchesOn
}

// PluginSwitches returns the items of a config's plugin lists that switch plugins.
func (l *Layer) PluginSwitches() []*source.Node {
	var switches []*source.Node
	for _, item := range l.inEitherDialect("plugin") {
		if spec, _ := pluginParts(item); spec != nil && (ListedPlugin{Spec: spec}).IsSwitch(l.generation) {
			switches = append(switches, spec)
		}
	}
	return switches
}

// switchedOffBy returns the item that leaves a plugin off, or nil. The last that names it wins.
func switchedOffBy(layers []*Layer, id string) *source.Node {
	for _, layer := range slices.Backward(layers) {
		for _, item := range slices.Backward(layer.PluginSwitches()) {
			pattern, switchesOff := strings.CutPrefix(item.Text, "-")
			if !namesPlugin(pattern, id) {
				continue
			}
			if switchesOff {
				return item
			}
			return nil
		}
	}
	return nil
}

func namesPlugin(pattern, id string) bool {
	prefix, isFamily := strings.CutSuffix(pattern, ".*")
	return pattern == "*" || pattern == id || isFamily && strings.HasPrefix(id, prefix+".")
}

// dropOwnPlugins takes out what OpenCode's own plugins would have brought, before any file's agents are added.
func (a *assembly) dropOwnPlugins() {
	if item := switchedOffBy(a.layers, planPlugin); item != nil {
		a.Agents = slices.DeleteFunc(a.Agents, func(agent *Agent) bool { return agent.ID == "plan" })
		a.DisabledAt["plan"] = item.Span
	}
	for _, id := range []string{RulesPlugin, agentsPlugin} {
		if item := switchedOffBy(a.layers, id); item != nil {
			a.facts = append(a.facts, &OwnPluginOff{Location: Location{At: item.Span}, ID: id})
			return
		}
	}
}
