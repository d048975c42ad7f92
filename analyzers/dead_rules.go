package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// death is the way in which a rule comes to decide no request.
type death uint8

const (
	// coveredByOne means that the winner alone matches all its requests.
	coveredByOne death = iota
	coveredBySeveral
	// replaced means that the winner's key took the place of its own.
	replaced
	// perhapsCovered means that the proof ran past its bound. There is no winner.
	perhapsCovered
)

// deadRule is a rule that decides no request.
type deadRule struct {
	rule *opencode.Rule
	how  death
	// winner decides the witness, which is one of the rule's requests.
	winner  *opencode.Rule
	witness policy.Request
}

// isShadowed reports whether the rule's requests get another effect than its own.
func (d deadRule) isShadowed() bool { return d.winner != nil && d.winner.Effect != d.rule.Effect }

// cause says why the rule is dead.
func (d deadRule) cause() string {
	switch {
	case d.how == replaced:
		return fmt.Sprintf("%s replaces it", d.winner)
	case d.winner.Form == opencode.BuiltIn:
		return fmt.Sprintf("OpenCode's own %s comes last and covers it", d.winner)
	case d.how == coveredByOne:
		return fmt.Sprintf("%s comes later and covers it", d.winner)
	default:
		return fmt.Sprintf("later rules, %s among them, cover it together", d.winner)
	}
}

// deadRules returns the fresh rules that their own folder's files, or earlier ones,
// make dead. That a project or an agent overrides a rule does not make it so.
func (p *Pass) deadRules() []deadRule {
	if p.dead != nil {
		return p.dead
	}
	p.dead = append([]deadRule{}, deadByFolder(p, p.Top)...)
	for _, agent := range p.Agents {
		p.dead = append(p.dead, deadByFolder(p, agent.Own)...)
	}
	for _, r := range p.Overwritten {
		if winner := weakerReplacement(p, r); winner != nil && winner.Layer.Folder == r.Layer.Folder {
			witness := p.example(p.agentOf(r.Agent), r.Scope, r.Sample())
			p.dead = append(p.dead, deadRule{rule: r, how: replaced, winner: winner, witness: witness})
		}
	}
	return p.dead
}

// deadByFolder judges each folder's rules among the rules that are there whenever they are.
func deadByFolder(p *Pass, rules []*opencode.Rule) []deadRule {
	var dead []deadRule
	judged := map[string]bool{}
	for i, first := range rules {
		if judged[first.Layer.Folder] || !p.isFresh(first) {
			continue
		}
		judged[first.Layer.Folder] = true
		rivals := slices.DeleteFunc(slices.Clone(rules[i:]), func(other *opencode.Rule) bool {
			return other.Layer.Folder != first.Layer.Folder && !p.precedes(other.Layer, first.Layer)
		})
		dead = append(dead, deadAmong(p.prover, append(rivals, p.Generation.Closing...))...)
	}
	return dead
}

// deadAmong judges the rules that are in the same folder as the first.
func deadAmong(prover *policy.Prover, rules []*opencode.Rule) []deadRule {
	list := opencode.ListOf(rules)
	for i, r := range rules {
		if r.Substituted || r.Unknown { // on another machine it may cover nothing
			list.Rules[i].Effect = policy.Unknown
		}
	}
	var dead []deadRule
	for i, r := range rules {
		if !r.Plain() || r.Layer.Folder != rules[0].Layer.Folder {
			continue
		}
		coverage := prover.Coverage(list, i)
		switch {
		case prover.Exhausted():
			return dead
		case switchesToolOn(r) && (coverage.Covered != policy.Yes || !switchesFamilyOff(rules[coverage.Winner], r)):
			// That says that the tool is there, and permission rules then refine it.
		case coverage.Covered == policy.Undecided:
			dead = append(dead, deadRule{rule: r, how: perhapsCovered})
		case coverage.Covered == policy.Yes:
			d := deadRule{rule: r, how: coveredBySeveral, winner: rules[coverage.Winner], witness: coverage.Witness}
			if covers(prover, d.winner, r) {
				d.how = coveredByOne
			}
			dead = append(dead, d)
		}
	}
	return dead
}

func switchesToolOn(r *opencode.Rule) bool {
	return r.Form == opencode.Switched && r.Effect == policy.Allow
}

// switchesFamilyOff reports whether a rule is a wildcard that is false, in the same list of tools as another.
func switchesFamilyOff(r, other *opencode.Rule) bool {
	isBeside := r.Form == opencode.Switched && r.Item.Parent == other.Item.Parent
	return isBeside && r.Effect == policy.Deny && !r.Scope.Action.IsLiteral()
}

// weakerReplacement returns the rule that gives a weaker effect to the sample of
// one that was overwritten, or nil.
func weakerReplacement(p *Pass, overwritten *opencode.Rule) *opencode.Rule {
	agent := p.agentOf(overwritten.Agent)
	if agent == nil || !overwritten.Plain() {
		return nil
	}
	effect, winner := p.decide(agent, overwritten.Sample())
	if !effect.Weaker(overwritten.Effect) || winner == nil || !winner.Plain() || winner.Agent != overwritten.Agent {
		return nil
	}
	return winner
}
