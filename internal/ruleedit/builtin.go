package ruleedit

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// Top-level rules come after those that OpenCode gives its own agents. So a new
// ask would lift each of their denies, and an allow would let plan and explore edit.

// keepBuiltInDenies gives each built-in agent exceptions to a new top-level rule.
// before is the setup without that rule.
func (s site) keepBuiltInDenies(before *opencode.Setup, n newRule) (site, error) {
	isKept := func(r *opencode.Rule) bool {
		return r.Form == opencode.BuiltIn && r.Effect == policy.Deny && !s.isClosing(r)
	}
	guarded := n
	if n.Effect == policy.Allow {
		guarded.Action = "edit"
		guarded.scope = before.Scope(guarded.Action, n.Resource)
	}
	if n.Effect == policy.Deny || !n.covers(n.scope, guarded.scope) {
		return s, nil
	}
	for _, agent := range before.Agents {
		decides := func(r *opencode.Rule) bool { return isKept(r) && guarded.finds(decidedBy(agent, r)) }
		if agent.Internal() || !slices.ContainsFunc(guarded.live(agent.Rules), decides) {
			continue
		}
		// The exceptions come after all of the agent's rules, so they repeat its own as well.
		stays := func(r *opencode.Rule) bool { return isKept(r) || r.Agent != "" || n.yieldsTo(r) }
		rules := slices.DeleteFunc(slices.Clone(agent.Rules), s.isClosing)
		specs, err := guarded.exceptions(rules, stays)
		for i := range specs {
			specs[i].Comment = n.note()
		}
		own := site{draft: s.draft, path: s.path, agent: agent.CalledAs()}
		if err == nil {
			own, err = own.append(n.scope, specs)
		}
		if err != nil {
			return s, fmt.Errorf("agent %q would lose its built-in deny: %w", agent.ID, err)
		}
		s.draft = own.draft
	}
	return s, nil
}
