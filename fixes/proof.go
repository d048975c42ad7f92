package fixes

import (
	"errors"
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// proof shows that edits keep to their ground.
type proof struct {
	prover *policy.Prover
	ground finding.Ground
	exempt []*policy.Scope
}

// mostUnknown is how many unknown rules a proof will try one by one.
const mostUnknown = 64

var errUnproven = errors.New("it cannot be proven that access stays as it should")

func (p proof) holds(before, after *opencode.Setup, edited map[string]bool) error {
	switch {
	case after.Generation != before.Generation || len(after.Layers) != len(before.Layers):
		return errUnproven
	case after.Fatal() != nil && before.Fatal() == nil:
		return errors.New("OpenCode would refuse to start")
	case len(after.Gaps()) > len(before.Gaps()):
		return errUnproven
	case len(after.Agents) != len(before.Agents):
		return errors.New("an agent would come or go")
	case len(after.Rejections()) > len(before.Rejections()):
		return errors.New("OpenCode would reject more than it does")
	}
	p.exempt = slices.Concat(p.exempt, after.Generation.NeverAsked())
	done := map[[2]*policy.List]bool{}
	for _, agent := range after.Agents {
		was := before.AgentOrNone(agent.ID)
		if pair := [2]*policy.List{was.Access.Rules, agent.Access.Rules}; !done[pair] {
			done[pair] = true
			if err := p.compare(was.Rules, agent.Rules, was.Access, agent.Access); err != nil {
				return fmt.Errorf("for agent %q, %w", agent.ID, err)
			}
		}
	}
	for i, layer := range before.Layers {
		if p.ground == finding.Neutral && edited[layer.Doc.File.Real] {
			if err := p.sameAlone(layer, after.Layers[i], after.Generation); err != nil {
				return err
			}
		}
	}
	return nil
}

// sameAlone checks that a file says the same by itself, so that no unseen file
// before or after it can tell the difference.
func (p proof) sameAlone(before, after *opencode.Layer, generation *opencode.Generation) error {
	if generation.MergesByKey { // where even the place of a dead rule matters
		if !slices.EqualFunc(before.Rules, after.Rules, sameRule) {
			return errUnproven
		}
		return nil
	}
	owners := map[string][2][]*opencode.Rule{}
	for side, layer := range []*opencode.Layer{before, after} {
		for _, r := range layer.Rules {
			if lists := owners[r.Agent]; r.Form != opencode.Policy {
				lists[side] = append(lists[side], r)
				owners[r.Agent] = lists
			}
		}
	}
	for _, lists := range owners {
		if err := p.compare(lists[0], lists[1], policy.Access{}, policy.Access{}); err != nil {
			return err
		}
	}
	return nil
}

func sameRule(a, b *opencode.Rule) bool {
	return a.Agent == b.Agent && a.Key() == b.Key() && a.EffectText() == b.EffectText()
}

// compare diffs two lists with no unknown rule matching, then with each alone at
// its widest. The last match decides, so that covers every mix of them.
func (p proof) compare(was, now []*opencode.Rule, before, after policy.Access) error {
	was, now = withoutRepeats(was), withoutRepeats(now)
	unknownWas, unknownNow := opencode.UnknownIn(was), opencode.UnknownIn(now)
	if len(unknownNow) > mostUnknown || !slices.EqualFunc(unknownWas, unknownNow, func(i, j int) bool { return sameRule(was[i], now[j]) }) {
		return errUnproven
	}
	diff := func(i, j int, effect policy.Effect) error {
		before.Rules, after.Rules = opencode.Supposing(was, i, effect), opencode.Supposing(now, j, effect)
		changes, decided := p.prover.Diff(before, after, policy.DiffOptions{Ignore: p.exempt, Brief: true})
		for _, change := range changes {
			if p.ground != finding.Narrows || change.Widens() {
				return fmt.Errorf("the effect of a %s request would change", change.Action)
			}
		}
		if !decided {
			return errUnproven
		}
		return nil
	}
	err := diff(policy.NoRule, policy.NoRule, policy.Unknown)
	for n, i := range unknownWas {
		for _, effect := range was[i].Effects() {
			if err == nil {
				err = diff(i, unknownNow[n], effect)
			}
		}
	}
	return err
}

// withoutRepeats leaves out each rule whose very patterns come again later.
func withoutRepeats(rules []*opencode.Rule) []*opencode.Rule {
	last := make(map[policy.Key]*opencode.Rule, len(rules))
	for _, r := range rules {
		if !r.Unknown {
			last[r.Key()] = r
		}
	}
	return slices.DeleteFunc(slices.Clone(rules), func(r *opencode.Rule) bool { return !r.Unknown && last[r.Key()] != r })
}
