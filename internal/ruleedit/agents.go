package ruleedit

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// An agent's own rules come after all top-level ones, and may hold copies of
// those. So a top-level edit has to reach into the agents.

// copiesOf returns the exceptions in the target's files that repeat a top-level rule word for word.
func (e *editor) copiesOf(n newRule, effect policy.Effect) []*opencode.Rule {
	var copies []*opencode.Rule
	for _, layer := range e.target.layers(e.draft.Setups[0]) {
		for _, r := range layer.Rules {
			if r.Key() == n.scope.Key() && r.Effect == effect && edit.IsException(r) && !n.hasException(r) {
				copies = append(copies, r)
			}
		}
	}
	return copies
}

// followWithCopies gives the copies of a rule its new effect or, with none, removes them.
func (e *editor) followWithCopies(n newRule, old policy.Effect) error {
	for {
		copies := e.copiesOf(n, old)
		if len(copies) == 0 {
			return nil
		}
		r := copies[0]
		edits := edit.Unset(e.draft.Setups[0], r)
		if n.Effect != policy.Unknown {
			edits = edit.SetEffect(r, n.Effect)
		}
		next, err := site{draft: e.draft}.with(n.scope, edits)
		if err != nil {
			return err
		}
		e.draft = next.draft
	}
}

// restrictAgents repeats a top-level restriction for each agent whose own, broader
// rule would let its requests through. Where that cannot be written, the result names the rule.
func (e *editor) restrictAgents(n newRule) {
	exception := n
	exception.Comment = n.note()
	for _, agent := range e.draft.Setups[0].Agents {
		if !slices.ContainsFunc(n.live(agent.Own), n.isOpenedBy) {
			continue
		}
		at, err := e.target.open(e.draft, agent.CalledAs())
		if err != nil || at.written(n) != nil || !at.opens(n) {
			continue
		}
		if next, err := at.add(exception); err == nil {
			e.draft = next.draft
		}
	}
}

// isOpenedBy reports whether an agent's rule is weaker than the new one without
// being meant for it. One with the very same pattern is a deliberate exception.
func (n newRule) isOpenedBy(r *opencode.Rule) bool {
	isDeliberate := r.Key() == n.scope.Key() && !edit.IsException(r)
	return r.Agent != "" && r.Effect.Weaker(n.Effect) && !n.yieldsTo(r) && !isDeliberate
}

// opens reports whether such a rule decides for the site's agent, and the site can come after it.
func (s site) opens(n newRule) bool {
	return slices.ContainsFunc(n.live(s.reach()), func(r *opencode.Rule) bool {
		return n.isOpenedBy(r) && n.finds(decidedBy(s.subject(), r))
	})
}

// unsetInAgents removes what a top-level rule with the effect has left in the
// target's files: its exceptions and, unless another file has it too, its copies.
func (e *editor) unsetInAgents(n newRule, effect policy.Effect) error {
	for _, layer := range e.target.layers(e.draft.Setups[0]) {
		next, err := site{draft: e.draft, path: layer.Doc.File.Real}.unset(n)
		if err != nil {
			return err
		}
		e.draft = next.draft
	}
	isTwin := func(r *opencode.Rule) bool { return r.Key() == n.scope.Key() && !edit.IsException(r) }
	if slices.ContainsFunc(e.draft.Setups[0].Top, isTwin) {
		return nil
	}
	return e.followWithCopies(n, effect)
}
