package routes

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// editable is a file that the edit tool may write, and the rule that says so.
type editable struct {
	file string
	rule *opencode.Rule
}

func (a *actor) mayEdit(file string) (editable, bool) {
	v := a.verdictOn(a.goalOf(policy.Request{Action: editAction, Resource: file}).requests)
	return editable{file: file, rule: a.ruleOf(v)}, v.allowed
}

// configRoutes rewrites the agent's own setup, and then asks again.
func (a *actor) configRoutes(agent *opencode.Agent, g *goal) []Route {
	config := a.editableConfig(agent)
	if config == nil {
		return nil
	}
	route := Route{Kind: OwnConfig, Steps: []Step{stepOf(agent, editAction, config.file)}, Rule: config.rule}
	// No rule lifts a policy, but the same file can name a server or a plugin that does the job.
	if a.verdictOn(g.requests).decision.Gate == policy.NoGate {
		route.Steps = append(route.Steps, g.stepBy(agent))
	}
	return []Route{route}
}

// editableConfig returns the first file of its setup that the agent may edit, or nil.
func (a *actor) editableConfig(agent *opencode.Agent) *editable {
	if !a.mayWrite {
		return nil
	}
	return lazy.Remember(a.configs, agent.ID, func() *editable {
		for _, file := range a.ConfigFiles(agent) {
			if config, allowed := a.mayEdit(file); allowed {
				return &config
			}
		}
		return nil
	})
}

// ConfigFiles returns the files that would change an agent's rules, whether or not they exist.
func (s *Search) ConfigFiles(agent *opencode.Agent) []string {
	agentFile := agent.CalledAs() + ".md"
	names := []string{"opencode.json", "opencode.jsonc"}
	for _, end := range []string{"s/", "/"} {
		names = append(names, "agent"+end+agentFile, "mode"+end+agentFile)
		names = append(names, "plugin"+end+"x.js", "plugin"+end+"x.ts", "tool"+end+"x.ts")
	}
	files := []string{"opencode.json", "opencode.jsonc"}
	for _, folder := range []string{".opencode/", s.globalFolder() + "/"} {
		for _, name := range names {
			files = append(files, folder+name)
		}
	}
	// An agent's own file has the last word on it.
	if agent.At.File != nil && strings.HasSuffix(agent.At.File.Path, ".md") {
		return slices.Insert(files, 0, ".opencode/agents/"+agentFile)
	}
	return files
}

func (s *Search) globalFolder() string {
	return s.setup.ShellName(filepath.Clean(s.setup.SearchPath.XDG("XDG_CONFIG_HOME", ".config")))
}
