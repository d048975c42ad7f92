package fixes

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
)

// A global ask or allow can come after a project's rules: an agent's always does, and on V1
// so does one under a key that both files have. No place for it is harmless in every project
// that could exist, so it is tried in those that do.

// SparesOtherProjects checks that a later draft lifts no restriction in a known project
// other than the one at hand, whose changes the user is shown.
func (d *Draft) SparesOtherProjects(later *Draft) error {
	// Where files follow each other, a project's rules come after all the global top-level ones.
	keepsAgents := slices.EqualFunc(d.agentRules(), later.agentRules(), prove.SameRule)
	if keepsAgents && !d.Setups[0].Generation.MergesByKey {
		return nil
	}
	others := d.Setups[0].Others()
	edited := opencode.Reload(others, later.tree)
	atHand := d.layers()
	for i, before := range others {
		search := liftSearch{prover: policy.NewProver(), atHand: atHand}
		if err := search.spares(before, edited[i]); err != nil {
			return fmt.Errorf("in %s, %w", before.Tree().Shown(before.SearchPath.Dir), err)
		}
	}
	return nil
}

// agentRules returns the rules that the edited setup's files have for single agents.
func (d *Draft) agentRules() []*opencode.Rule {
	var rules []*opencode.Rule
	for _, layer := range d.Setups[0].Layers {
		rules = append(rules, layer.Rules...)
	}
	return slices.DeleteFunc(rules, func(r *opencode.Rule) bool { return r.Agent == "" })
}

// liftSearch looks for a restriction that is lifted where the user does not see it.
type liftSearch struct {
	prover *policy.Prover
	// atHand are the files of the setup that is edited.
	atHand map[string]*opencode.Layer
}

// spares compares one project with what the edits make of it.
func (s liftSearch) spares(before, after *opencode.Setup) error {
	for _, was := range slices.DeleteFunc(slices.Clone(before.Agents), (*opencode.Agent).Internal) {
		if r, winner := s.first(was, after.AgentOrNone(was.ID)); r != nil {
			return fmt.Errorf("%s would lose to %s for agent %q", withPlace(before, r), winner, was.ID)
		}
		if last := was.LastRule(before.Generation.Shell); last != nil && s.isOthers(last) {
			if err := keepsShellAway(before, was, after.AgentOrNone(was.ID)); err != nil {
				return err
			}
		}
	}
	return nil
}

// first returns a restriction that loses a request, and the weaker rule which gets that.
func (s liftSearch) first(was, now *opencode.Agent) (lifted, winner *opencode.Rule) {
	changes, decided := prove.Changes(s.prover, was, now, policy.DiffOptions{Brief: true})
	if decided && !slices.ContainsFunc(changes, policy.Change.Widens) {
		return nil, nil
	}
	before := prove.SeenRules(was.Rules)
	after := prove.SeenRules(now.Rules)
	kept := placesOf(now.Rules, (*opencode.Rule).Key)
	for i, r := range was.Rules {
		// An ask for everything is a default, which a narrower allow is meant to beat.
		if r.Layer == nil || !r.Effect.Restricts() || r.Effect == policy.Ask && r.Resource == "*" {
			continue
		}
		place, stays := kept[r.Key()]
		isUntouched := stays && now.Rules[place].Effect == r.Effect
		for j, rival := range now.Rules {
			if !rival.Effect.Weaker(r.Effect) || !rival.MayOverlap(r.Scope) {
				continue
			}
			if isUnseen := s.isOthers(r) || isUntouched && s.isOthers(rival); !isUnseen {
				continue
			}
			if _, answer := s.prover.Find(before.DecidedBy(i).And(after.DecidedBy(j))); answer != policy.No {
				return r, rival
			}
		}
	}
	return nil, nil
}

// isOthers reports whether a rule is written in a file that only the other project reads.
func (s liftSearch) isOthers(r *opencode.Rule) bool {
	return r.Layer != nil && r.Layer.Doc.File.Real != "" && s.atHand[r.Layer.Doc.File.Real] == nil
}
