package analyzers

import (
	"cmp"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

// isCatchAll reports whether a rule matches every request of its action.
func isCatchAll(r *opencode.Rule) bool { return r.Scope.Resource.MatchesAll() }

// hasExceptions reports whether some rule between a loser and its winner carves
// a part out of the loser. Moving the loser down would override that rule.
func hasExceptions(p *Pass, loser, winner *opencode.Rule) bool {
	s := p.segmentOf(loser)
	if s == nil {
		return false
	}
	return slices.ContainsFunc(s.exceptionsTo(p.prover, loser), func(exception *opencode.Rule) bool {
		return exception.Layer == winner.Layer && exception.Item.Start < winner.Item.Start
	})
}

// putInForce is the fix that makes a restriction win over a weaker rule that follows it in its file.
func putInForce(p *Pass, restriction, winner *opencode.Rule) *finding.Fix {
	fix := reorder(p, restriction, winner)
	if restriction.ResourceNode == nil || !restriction.Plain() || !winner.Effect.Weaker(restriction.Effect) {
		return fix
	}
	if fix != nil && p.needsBothKeys(edit.SectionOf(restriction), restriction.Action) {
		if run := p.deniesAbove(winner); run.holds[restriction] {
			return run.fix
		}
		// The winner would pass other rules too, which a project could then turn to its own use.
		fix = cmp.Or(fix.Fallback, fix)
	}
	return p.orUnderOwnKey(fix, edit.SectionOf(restriction), specOf(restriction))
}

func specOf(r *opencode.Rule) edit.Spec {
	return edit.Spec{Action: r.Action, Resource: r.ResourceNode.Text, Effect: r.Effect}
}

// runOfDenies is the denies right above a misplaced default, and the one fix for them all.
type runOfDenies struct {
	holds map[*opencode.Rule]bool
	fix   *finding.Fix
}

func (p *Pass) deniesAbove(winner *opencode.Rule) runOfDenies {
	return lazy.Remember(p.runsAbove, winner, func() runOfDenies {
		run := runOfDenies{holds: map[*opencode.Rule]bool{}}
		s := p.segmentOf(winner)
		// One of the denies may be suppressed, and is then to stay as it is.
		if s == nil || !isCatchAll(winner) || strings.Contains(winner.Layer.Doc.File.Text, ignoreWord) {
			return run
		}
		var first *opencode.Rule
		var denies []edit.Spec
		for _, r := range slices.Backward(s.rules[:s.position[winner]]) {
			isPlainDeny := r.Effect == policy.Deny && r.Plain() && r.Item.Parent == winner.Item.Parent && !isCatchAll(r)
			if !isPlainDeny || r.ResourceNode == nil || overridesException(p, edit.SectionOf(r), specOf(r)) {
				break
			}
			first = r
			run.holds[r] = true
			denies = append(denies, specOf(r))
		}
		if first != nil {
			slices.Reverse(denies)
			run.fix = p.orUnderOwnKey(reorder(p, first, winner), edit.SectionOf(first), denies...)
		}
		return run
	})
}

// reorder moves one of the two rules past the other.
func reorder(p *Pass, restriction, winner *opencode.Rule) *finding.Fix {
	if !winner.Effect.Weaker(restriction.Effect) {
		return nil
	}
	moveDown := &finding.Fix{
		Title:  "move the " + string(restriction.Effect) + " after the rule that wins",
		Edits:  edit.Move(restriction, winner),
		Unsure: restriction.Effect != policy.Deny || restriction.Item.Parent != winner.Item.Parent,
	}
	if moveDown.Edits == nil {
		return nil
	}
	isExcepted := hasExceptions(p, restriction, winner)
	// A misplaced default is one line to move, and the rules that it overrides keep their order and comments.
	isDefault := isCatchAll(winner) && !isCatchAll(restriction) && restriction.Item.Parent == winner.Item.Parent
	if !isExcepted && !isDefault {
		return moveDown
	}
	moveUp := &finding.Fix{
		Title:  "move the rule that wins above the " + string(restriction.Effect),
		Edits:  edit.MoveBefore(winner, restriction),
		Unsure: true,
	}
	if moveUp.Edits == nil && !isExcepted {
		return moveDown
	}
	if !isExcepted || winner.Effect != policy.Allow { // then no exception lets anything through today
		moveUp.Fallback = moveDown
	}
	return moveUp
}
