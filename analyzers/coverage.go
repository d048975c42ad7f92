package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// deadRule is a rule that decides no request.
type deadRule struct {
	rule *opencode.Rule
	// winner decides the witness in its place. It is nil if it is undecided
	// whether the rule is dead.
	winner  *opencode.Rule
	witness policy.Request
	// alone is set if the winner covers it without help, and replaced if the
	// winner's key took the place of its own.
	alone, replaced bool
}

func (d deadRule) cover() string {
	switch {
	case d.replaced:
		return fmt.Sprintf("%s replaces it", d.winner)
	case d.winner.Form == opencode.BuiltIn:
		return fmt.Sprintf("OpenCode's own %s comes last and covers it", d.winner)
	case d.alone:
		return fmt.Sprintf("%s comes later and covers it", d.winner)
	default:
		return fmt.Sprintf("later rules, %s among them, cover it together", d.winner)
	}
}

// coverKey identifies a run of rules that several setups can share.
type coverKey struct {
	first, last *opencode.Rule
	length      int
}

// deadRules finds the rules that their own folder's files, or earlier ones,
// make dead. That a project or an agent overrides a rule does not make it so.
func (p *Pass) deadRules() []deadRule {
	if p.examined {
		return p.dead
	}
	p.examined = true
	p.examine(p.Top)
	for _, agent := range p.Agents {
		p.examine(agent.Own)
	}
	for _, r := range p.Overwritten {
		if winner, request := p.replacement(r); winner != nil && winner.Layer.Folder == r.Layer.Folder {
			p.dead = append(p.dead, deadRule{rule: r, winner: winner, witness: request, replaced: true})
		}
	}
	return p.dead
}

func (p *Pass) examine(owned []*opencode.Rule) {
	done := map[string]bool{}
	for first, r := range owned {
		if done[r.Layer.Folder] {
			continue
		}
		done[r.Layer.Folder] = true
		rivals := slices.DeleteFunc(slices.Clone(owned[first:]), func(other *opencode.Rule) bool {
			return other.Layer.Folder != r.Layer.Folder && !p.precedes(other.Layer, r.Layer)
		})
		key := coverKey{r, rivals[len(rivals)-1], len(rivals)}
		if _, known := p.covered[key]; !known {
			p.covered[key] = p.deadAmong(append(rivals, p.Generation.Closing...))
		}
		p.dead = append(p.dead, p.covered[key]...)
	}
}

// deadAmong examines the rules that are in the same folder as the first.
func (p *Pass) deadAmong(rules []*opencode.Rule) []deadRule {
	list := opencode.ListOf(rules)
	for i, r := range rules {
		if r.Substituted || r.Unknown { // on another machine it may cover nothing
			list.Rules[i].Effect = policy.Unknown
		}
	}
	var dead []deadRule
	for i, r := range rules {
		// Switching a tool on says that it is there, and permission rules then refine it.
		if !r.Plain() || r.Layer.Folder != rules[0].Layer.Folder || r.Form == opencode.Switched && r.Effect == policy.Allow {
			continue
		}
		switch coverage := p.prover.Coverage(list, i); {
		case p.prover.Exhausted():
			return dead
		case coverage.Covered == policy.Undecided:
			dead = append(dead, deadRule{rule: r})
		case coverage.Covered == policy.Yes:
			winner := rules[coverage.Winner]
			dead = append(dead, deadRule{rule: r, winner: winner, witness: coverage.Witness, alone: p.prover.Covers(winner.Scope, r.Scope) == policy.Yes})
		}
	}
	return dead
}

// replacement returns the rule that gives a weaker effect to the requests of one
// that was overwritten, if there is such a rule.
func (p *Pass) replacement(r *opencode.Rule) (*opencode.Rule, policy.Request) {
	if agent := p.agentOf(r.Agent); agent != nil && r.Plain() {
		if effect, winner := p.decide(agent, r.Sample()); effect.Weaker(r.Effect) && winner != nil && winner.Plain() && winner.Agent == r.Agent {
			return winner, r.Sample()
		}
	}
	return nil, policy.Request{}
}

// precedes reports whether one file loads before another, and in another folder.
func (p *Pass) precedes(a, b *opencode.Layer) bool {
	return a.Folder != b.Folder && slices.Index(p.Layers, a) < slices.Index(p.Layers, b)
}
