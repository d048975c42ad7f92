package analyzers

import (
	"fmt"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "duplicate-rule", Level: finding.Warning,
		Summary: "The same action and resource twice in one list.",
		Doc: "Only the last of them counts. If both block a skill, `enable` cannot tell which to remove and " +
			"refuses. `--fix` removes one of two that have the same effect: the one that `disable` wrote, else the " +
			"first. If that would part a comment from its rule, and the first place is as good, the second goes.",
	},
	Bad:  rules("deny shell git push *", "ask shell git push *"),
	Good: rules("ask shell git push *"),
	Run:  findDuplicateRules,
})

func findDuplicateRules(p *Pass) {
	type scopeInList struct {
		list  *source.Node
		scope policy.Key
	}
	latest := map[scopeInList]int{}
	for i, r := range p.freshRules {
		if r.Form != opencode.Listed && r.Form != opencode.Policy {
			continue
		}
		key := scopeInList{list: r.Item.Parent, scope: r.Key()}
		if at, twice := latest[key]; twice && !p.isMisplacedRepeat(r, p.freshRules[at]) {
			reportDuplicateRule(p, p.freshRules[at], r, p.freshRules[at+1:i])
		}
		latest[key] = i
	}
}

// isMisplacedRepeat reports whether a default is written again below rules that it then shadows.
// Removing the first would leave those dead, so it is for shadowed-rule.
func (p *Pass) isMisplacedRepeat(later, earlier *opencode.Rule) bool {
	return later.Effect == earlier.Effect && isCatchAll(later) && p.misplacedRules()[later]
}

func reportDuplicateRule(p *Pass, earlier, later *opencode.Rule, between []*opencode.Rule) {
	f := finding.Finding{
		Related:  finding.Link(earlier.At(), "first written here"),
		Subjects: []source.Span{earlier.At()},
	}
	if earlier.Effect == later.Effect {
		f.Message = fmt.Sprintf("%s is written twice", later)
		f.Advice = "remove the first"
		f.Habit = "twice"
		f.Fix = removeDuplicateRule(p, earlier, later, between)
	} else {
		f.Message = fmt.Sprintf("%s repeats a rule that says %s, and OpenCode follows this later one",
			later, earlier.Effect)
		f.Advice = "remove the one that you do not mean"
	}
	if edit.Blocks(earlier) && edit.Blocks(later) && later.NamesSkill() {
		f.Message += fmt.Sprintf(", which makes enable refuse %q as ambiguous", later.Resource)
	}
	p.ReportRule(later, f)
}

// removeDuplicateRule removes the one that disable wrote, else the first.
func removeDuplicateRule(p *Pass, earlier, later *opencode.Rule, between []*opencode.Rule) *finding.Fix {
	isMarked := func(r *opencode.Rule) bool { return edit.OriginOf(p.Setup, r) == edit.ByMarker }
	if isMarked(later) && !isMarked(earlier) && undisturbed(later, between) {
		fix := p.removeOwned(later)
		fix.Unsure = later.Layer.Doc.Root.Incomplete
		return fix
	}
	if fix := p.removeOwned(earlier); fix != nil {
		return fix
	}
	fix := &finding.Fix{Title: "remove the first", Edits: edit.Remove(earlier), Ground: finding.Neutral, Safe: true}
	// A comment that is left behind would seem to be about the next rule.
	hasComment := func(r *opencode.Rule) bool { return r.Layer.Doc.HasComment(r.Item) }
	if len(between) > 0 && hasComment(earlier) && !hasComment(later) && undisturbed(later, between) {
		fix.Title = "remove the second"
		fix.Edits = edit.Remove(later)
	}
	return fix
}
