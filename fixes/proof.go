package fixes

import (
	"errors"
	"fmt"
	"slices"

	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/prove"
)

var errUnproven = errors.New("it cannot be proven that access stays as it should")

// proof shows that edits keep to their claim.
type proof struct {
	claim
	prover *policy.Prover
	// proven holds the edited files that have passed by themselves, and whether
	// only their rules changed. Setups share them.
	proven map[*opencode.Layer]bool
}

// holdsBetween compares each setup of a draft with what a later draft makes of it.
func (c claim) holdsBetween(before, after *Draft) error {
	p := &proof{claim: c, prover: policy.NewProver(), proven: map[*opencode.Layer]bool{}}
	for i, s := range before.Setups {
		if err := p.holds(s, after.Setups[i]); err != nil {
			return err
		}
	}
	return nil
}

// holds compares a setup with what the edits make of it.
func (p *proof) holds(before, after *opencode.Setup) error {
	if before == after {
		return nil
	}
	if err := loadsAsWell(before, after); err != nil {
		return err
	}
	if p.onlyRestricts() {
		if err := givesNoShellBack(before, after); err != nil {
			return err
		}
	}
	for i, old := range before.Layers {
		if old.Doc.File.Text == after.Layers[i].Doc.File.Text {
			continue
		}
		if err := p.holdsForFile(editedFile{before: before, after: after, index: i}); err != nil {
			return err
		}
	}
	if err := p.holdsIfV1Runs(before, after); err != nil {
		return err
	}
	// Where the rules of files simply follow each other, what holds for each file holds for all.
	if !after.Generation.MergesByKey && p.promise != ownRequests {
		return nil
	}
	return p.holdsForAgents(before, after)
}

// holdsIfV1Runs is for edits that show a guess of V2 to be wrong, as when they mend a file's only key of V1's.
func (p *proof) holdsIfV1Runs(before, after *opencode.Setup) error {
	asV1 := after.Dialects.Choose()
	if !before.Guessed || before.Generation == opencode.V1 || asV1.Generation != opencode.V1 {
		return nil
	}
	return p.holds(before.Loader().Load(before.SearchPath, asV1), after.Loader().Load(after.SearchPath, asV1))
}

// holdsForFile checks an edited file by itself, and what it makes this setup run.
func (p *proof) holdsForFile(f editedFile) error {
	onlyRules, proven := p.proven[f.old()]
	if !proven {
		onlyRules = f.changesOnlyRules()
		err := p.holdsAlone(f)
		if err == nil && !onlyRules {
			err = switchesNothingOn(f)
		}
		if err != nil {
			return err
		}
		p.proven[f.old()] = onlyRules
	}
	// Only a config can complete what another file has begun, such as a server's entry.
	if onlyRules || !f.old().IsConfig() {
		return nil
	}
	return startsNothing(inventory.Configured(f.before), inventory.Configured(f.after))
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
	case !slices.Equal(slices.Sorted(slices.Values(after.AgentIDs())), slices.Sorted(slices.Values(before.AgentIDs()))):
		return errors.New("an agent would come or go")
	case before.Fatal() == nil && !slices.Equal(startingAgents(before), startingAgents(after)):
		return errors.New("sessions could start with another agent, which may do more")
	case len(after.Subagents()) > len(before.Subagents()) || after.SubagentDepth > before.SubagentDepth:
		return errors.New("an agent could hand more work to others")
	case len(after.Skills.Skills) > len(before.Skills.Skills):
		return errors.New("more skills would load, and their scripts with them")
	case len(after.Rejections()) > len(before.Rejections()):
		return errors.New("OpenCode would reject more than it does")
	default:
		return nil
	}
}

// startingAgents names all that can start a session, since an unseen default_agent could pick any.
func startingAgents(s *opencode.Setup) []string {
	var ids []string
	for _, agent := range s.Agents {
		if agent.CanStart() {
			ids = append(ids, agent.ID)
		}
	}
	return slices.Sorted(slices.Values(ids))
}

// holdsForAgents compares what each agent may do in the setup as it is seen.
func (p *proof) holdsForAgents(before, after *opencode.Setup) error {
	compared := map[[2]*policy.List]bool{} // agents with the same rules share a list
	for _, now := range after.Agents {
		was := before.Agent(now.ID)
		pair := [2]*policy.List{was.Access.Rules, now.Access.Rules}
		if compared[pair] {
			continue
		}
		compared[pair] = true
		if err := p.compare(p.prover, was, now, after.Generation); err != nil {
			return fmt.Errorf("for agent %q, %w", now.ID, err)
		}
	}
	return nil
}

// compare checks each change between two versions of an agent against the claim.
func (c claim) compare(prover *policy.Prover, was, now *opencode.Agent, generation *opencode.Generation) error {
	before, after := differingParts(was.Rules, now.Rules)
	if c.evident(withoutRepeats(before), withoutRepeats(after)) {
		return nil
	}
	// A rule that goes may be repeated outside those parts.
	was = &opencode.Agent{Rules: withoutRepeats(was.Rules), Access: was.Access}
	now = &opencode.Agent{Rules: withoutRepeats(now.Rules), Access: now.Access}
	if c.evident(was.Rules, now.Rules) {
		return nil
	}
	check := func(ignored []*policy.Scope, permits func(policy.Change) bool) error {
		changes, decided := prove.Changes(prover, was, now, policy.DiffOptions{Ignore: ignored, Brief: true})
		if at := slices.IndexFunc(changes, func(change policy.Change) bool { return !permits(change) }); at >= 0 {
			return fmt.Errorf("the effect of a %s request would change", changes[at].Action)
		}
		if !decided {
			return errUnproven
		}
		return nil
	}
	err := check(slices.Concat(c.own, generation.NeverAsked()), c.permits)
	if err != nil || len(c.effects) == 0 {
		return err
	}
	getsOne := func(change policy.Change) bool { return slices.Contains(c.effects, change.After.Effect) }
	return check(generation.NeverAsked(), getsOne)
}
