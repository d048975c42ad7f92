package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/spelling"
	"ocvet/internal/workspace"
)

// This file is the part of unknown-agent about an entry that was meant for another agent, and makes a new one.

func (p *Pass) findEntriesForOtherAgents() {
	builtIn := p.builtInAgents()
	described := p.describedAgents()
	for _, agent := range p.Agents {
		if agent.BuiltIn || p.isShared(agent.At) {
			continue
		}
		onlyAdjusts := !slices.Contains(described, agent.CalledAs())
		meant := spelling.Closest(agent.ID, builtIn)
		other := "the built-in "
		if meant == "" && onlyAdjusts {
			meant = meantAmong(agent.ID, described)
			other = ""
		}
		if meant == "" {
			continue
		}
		f := finding.Finding{
			At:      agent.At,
			Message: fmt.Sprintf("%q is a new agent, and changes nothing for %s%q", agent.ID, other, meant),
			Advice:  fmt.Sprintf("if you meant that one, write %q", meant),
		}
		restricts := func(r *opencode.Rule) bool { return r.Effect.Restricts() }
		// Plugins bring agents with such names as "explorer".
		mayBePlugins := len(agent.ID) != len(meant) && (p.HasPlugins() || p.hasSettingsOfAgentPlugin())
		if onlyAdjusts && !mayBePlugins && slices.ContainsFunc(agent.Own, restricts) {
			f.Level = finding.Warning
		}
		p.Report(f)
	}
}

// describedAgents returns the names of those that have a file of their own, a description or a prompt.
func (p *Pass) describedAgents() []string {
	var names []string
	for _, layer := range p.Layers {
		for _, d := range layer.Declarations {
			has := func(key string) bool { return d.Entry.Get(key) != nil }
			if !layer.IsConfig() || has("description") || has("prompt") || has("system") {
				names = append(names, d.ID)
			}
		}
	}
	return names
}

// meantAmong returns the agent that a name is a slip for, or whose file it names without the
// folder, or without Copilot's ending.
func meantAmong(name string, agents []string) string {
	isItsFile := func(id string) bool { return strings.TrimSuffix(path.Base(id), ".agent") == name }
	if at := slices.IndexFunc(agents, isItsFile); at >= 0 {
		return agents[at]
	}
	// Agents are often numbered, or named for a model's version.
	if strings.ContainsAny(name, "0123456789") {
		return ""
	}
	return spelling.Closest(name, agents)
}

// hasSettingsOfAgentPlugin reports whether a well-known plugin of agents is set up here. An unseen file may list it.
func (p *Pass) hasSettingsOfAgentPlugin() bool {
	isSettings := func(e workspace.Entry) bool {
		return strings.HasPrefix(e.Name, "oh-my-open") && strings.HasPrefix(path.Ext(e.Name), ".json")
	}
	return slices.ContainsFunc(p.ConfigFolders, func(folder opencode.ConfigFolder) bool {
		entries, _ := p.Tree().List(folder.Dir) // the walk for agents reports one that cannot be listed
		return slices.ContainsFunc(entries, isSettings)
	})
}
