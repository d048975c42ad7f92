package fixes

import (
	"errors"
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
)

var errUnproven = errors.New("it cannot be proven that access stays as it should")

// proof shows that edits keep to their claim.
type proof struct {
	claim
	prover *policy.Prover
	// proven holds the edited files that have passed by themselves. Setups share them.
	proven map[*opencode.Layer]bool
}

func newProof(c claim) *proof {
	return &proof{claim: c, prover: policy.NewProver(), proven: map[*opencode.Layer]bool{}}
}

// holds compares a setup with what the edits make of it.
func (p *proof) holds(before, after *opencode.Setup) error {
	if before == after {
		return nil
	}
	if err := loadsAsWell(before, after); err != nil {
		return err
	}
	if err := p.holdsForAgents(before, after); err != nil {
		return err
	}
	for i, old := range before.Layers {
		edited := after.Layers[i]
		if !p.alone || p.proven[old] || old.Doc.File.Text == edited.Doc.File.Text {
			continue
		}
		if err := p.sameAlone(old, edited); err != nil {
			return err
		}
		p.proven[old] = true
	}
	return nil
}

// loadsAsWell checks that OpenCode would load the same files and agents, and no less of them.
func loadsAsWell(before, after *opencode.Setup) error {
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
	default:
		return nil
	}
}

// holdsForAgents compares what each agent may do in the setup as it is seen.
func (p *proof) holdsForAgents(before, after *opencode.Setup) error {
	compared := map[[2]*policy.List]bool{} // agents with the same rules share a list
	for _, now := range after.Agents {
		was := before.AgentOrNone(now.ID)
		pair := [2]*policy.List{was.Access.Rules, now.Access.Rules}
		if compared[pair] {
			continue
		}
		compared[pair] = true
		if err := p.compare(was, now, after.Generation); err != nil {
			return fmt.Errorf("for agent %q, %w", now.ID, err)
		}
	}
	return nil
}

// sameAlone checks that a file says the same by itself, so that no unseen file
// before or after it can tell the difference.
func (p *proof) sameAlone(before, after *opencode.Layer) error {
	generation := after.Generation()
	if generation.MergesByKey { // where even the place of a dead rule matters
		if !slices.EqualFunc(before.Rules, after.Rules, prove.SameRule) {
			return errUnproven
		}
		return nil
	}
	compared := map[string]bool{}
	for _, r := range slices.Concat(before.Rules, after.Rules) {
		if compared[r.Agent] {
			continue
		}
		compared[r.Agent] = true
		if err := p.compare(alone(before, r.Agent), alone(after, r.Agent), generation); err != nil {
			return err
		}
	}
	return nil
}

// alone returns an agent with nothing but one file's rules for it, or its top-level ones.
func alone(layer *opencode.Layer, agent string) *opencode.Agent {
	isOthers := func(r *opencode.Rule) bool { return r.Agent != agent || r.Form == opencode.Policy }
	return &opencode.Agent{Rules: slices.DeleteFunc(slices.Clone(layer.Rules), isOthers)}
}

// compare checks each change between two versions of an agent against the claim.
func (p *proof) compare(was, now *opencode.Agent, generation *opencode.Generation) error {
	was = withoutRepeats(was)
	now = withoutRepeats(now)
	if err := p.check(was, now, slices.Concat(p.own, generation.NeverAsked()), p.permits); err != nil {
		return err
	}
	if len(p.own) == 0 {
		return nil
	}
	permitsEither := func(change policy.Change) bool { return p.permits(change) || p.permitsOwn(change) }
	return p.check(was, now, generation.NeverAsked(), permitsEither)
}

// check checks the changes of all requests but the ignored ones.
func (p *proof) check(was, now *opencode.Agent, ignored []*policy.Scope, permits func(policy.Change) bool) error {
	changes, decided := prove.Changes(p.prover, was, now, policy.DiffOptions{Ignore: ignored, Brief: true})
	for _, change := range changes {
		if !permits(change) {
			return fmt.Errorf("the effect of a %s request would change", change.Action)
		}
	}
	if !decided {
		return errUnproven
	}
	return nil
}

// withoutRepeats returns the agent without each rule whose very patterns come again later.
func withoutRepeats(agent *opencode.Agent) *opencode.Agent {
	last := make(map[policy.Key]*opencode.Rule, len(agent.Rules))
	for _, r := range agent.Rules {
		if !r.Unknown {
			last[r.Key()] = r
		}
	}
	isRepeated := func(r *opencode.Rule) bool { return !r.Unknown && last[r.Key()] != r }
	return &opencode.Agent{Rules: slices.DeleteFunc(slices.Clone(agent.Rules), isRepeated), Access: agent.Access}
}
