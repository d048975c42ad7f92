package routes

import (
	"ocvet/internal/catalogue"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// NotJudged returns the agent's shell allows for programs that the catalogue lacks.
func (s *Search) NotJudged(agent *opencode.Agent) []*opencode.Rule {
	a := s.actorOf(agent)
	var rules []*opencode.Rule
	for _, allow := range a.shell.allows {
		if allow.head != "" && !s.finder.judges(allow.pattern.String()) {
			rules = append(rules, a.shellRules[allow.rule].rule)
		}
	}
	return rules
}

// judges reports whether the catalogue knows all that a pattern names, behind any wrapper.
func (f *Finder) judges(pattern string) bool {
	head := opencode.LiteralStart(pattern)
	if wrapper, inner, found := unwrap(head); found && inner != "" {
		return f.judges(pattern[len(wrapper):])
	}
	return catalogue.Judges(pattern) || len(f.projectFormsFor(head)) > 0 || len(f.formsFor(head, catalogue.Run)) > 0
}

// UnjudgedServers returns the MCP servers that have a tool which the agent may use unasked.
func (s *Search) UnjudgedServers(agent *opencode.Agent) []string {
	prover := policy.NewProver()
	var names []string
	for _, server := range s.setup.MCPServers() {
		tools := policy.NewScope(opencode.ToolPrefix(server.Name)+"*", "*")
		_, allowed := prover.Violates(agent.Access, tools, []policy.Effect{policy.Ask, policy.Deny})
		if allowed != policy.No && !server.Off() {
			names = append(names, server.Name)
		}
	}
	return names
}
