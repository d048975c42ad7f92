package routes

import (
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// NotJudged returns the agent's shell allows for programs or flags that the catalogue lacks.
func (s *Search) NotJudged(agent *opencode.Agent) []*opencode.Rule {
	a := s.actorOf(agent)
	var rules []*opencode.Rule
	for _, allow := range a.shell.allows {
		if !s.finder.judges(allow.pattern.String()) || allow.endsInSeveralWords() {
			rules = append(rules, a.shellRules[allow.rule].rule)
		}
	}
	return rules
}

// judges reports whether the catalogue knows all that a pattern names, behind any wrapper.
func (f *Finder) judges(pattern string) bool {
	head := opencode.LiteralStart(pattern)
	if head == "" {
		return true
	}
	if wrapper, inner, found := unwrap(head); found && inner != "" {
		return f.judges(pattern[len(wrapper):])
	}
	if catalogue.KnowsPartly(pattern) {
		return false
	}
	if len(f.projectFormsFor(head)) > 0 || f.hasFormFor(head) {
		return true
	}
	// A program that has forms may well do the same with flags that none of them has.
	entry := catalogue.Lookup(head)
	hasOtherFlags := entry != nil && len(entry.Forms) > 0 && head != pattern && !catalogue.AsksAboutProgram(head)
	return catalogue.Judges(pattern) && !hasOtherFlags
}

func (f *Finder) hasFormFor(head string) bool {
	fits := func(form *catalogue.Form) bool { return strings.HasPrefix(form.Line, head) }
	for _, effect := range []catalogue.Effect{catalogue.Read, catalogue.Write, catalogue.Fetch, catalogue.Expose} {
		if slices.ContainsFunc(f.formsFor(head, effect), fits) {
			return true
		}
	}
	return false
}

// UnjudgedServers returns the MCP servers that have a tool which the agent may use unasked.
func (s *Search) UnjudgedServers(agent *opencode.Agent) []string {
	prover := policy.NewProver()
	var names []string
	for _, server := range s.setup.MCPServers() {
		tools := policy.NewScope(opencode.ToolPrefix(server.Name)+"*", "*")
		_, allowed := prover.Violates(agent.Access, tools, []policy.Effect{policy.Ask, policy.Deny})
		if allowed != policy.No && !server.Off {
			names = append(names, server.Name)
		}
	}
	return names
}
