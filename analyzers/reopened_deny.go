package analyzers

import (
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "reopened-deny", Level: finding.Warning, Security: true,
		Summary: "A deny or an ask that a later rule, layer or agent opens again.",
		Doc: "A project's rules come after the global ones, and an agent's come after both. So a broad allow there " +
			"undoes every deny and ask that it covers. The finding is at the rule that opens it.\n\n" +
			"It also finds a guard that a later allow cuts into, in any list: `src/*` after a deny of `*.env`, " +
			"`*.json` after `secrets/*`, `cat *` after `*.env*`, or `git *` after `* --force*`. It knows the common " +
			"secrets and dangerous flags. Where any other folder and kind of file meet, as `*.sql` and `src/*` do, " +
			"the later allow is a note.\n\n" +
			"It is a note where that looks deliberate: the rule is an exception to the restriction, or it gives " +
			"one agent back a whole tool, skills or subagents by name, the one folder that it may edit, or a " +
			"command that its name has. So it is if the agent has its own ask or narrower deny " +
			"for that command, and for a pattern under `glob` or `list`, " +
			"which guards only names, or if its name or description says `yolo`, `unrestricted` or the like. " +
			"An agent's allow list after its own `*` rule is not reported.",
	},
	Bad: rules("deny shell git push *").with("agents/release.md", `---
permissions:
  - { action: shell, resource: "git *", effect: allow }
---`),
	Good: rules("deny shell git push *").with("agents/release.md", `---
permissions:
  - { action: shell, resource: "git tag *", effect: allow }
---`),
	YieldsTo: []string{"duplicate-rule", "shadowed-rule", "unknown-action"},
	Run:      findReopenedDenies,
})

func findReopenedDenies(p *Pass) {
	top := p.segmentsFor("")
	checkSegments(p, top, 0)
	for _, agent := range p.Agents {
		if len(agent.Own) > 0 {
			checkSegments(p, slices.Concat(top, p.segmentsFor(agent.Own[0].Agent)), len(top))
		}
	}
	for _, replaced := range replacements(p) {
		reportOpener(p, replaced)
	}
}

// checkSegments judges each segment from an index on, by itself and against those before it.
func checkSegments(p *Pass, chain []*segment, from int) {
	for at := from; at < len(chain); at++ {
		if p.holdsFresh(chain[at]) {
			findHolesInGuards(p, chain[at])
		}
		for candidates := range reopeningsAt(p, chain, at) {
			reportOpener(p, candidates)
		}
	}
}

// reportOpener makes one finding of all that one rule reopens.
func reportOpener(p *Pass, candidates []reopening) {
	var careless, deliberate []reopening
	runsFree := len(candidates) > 0 && isMeantToRunFree(p, candidates[0].opener)
	for _, o := range candidates {
		switch {
		case isAllowListEntry(p, o.opener, o.restriction), p.Generation.MergesByKey && isRepeatedInVain(p, o):
		case runsFree, isDeliberate(p, o, candidates):
			deliberate = append(deliberate, o)
		case o.isReal(p):
			careless = append(careless, o)
		}
	}
	if careless == nil {
		noteException(p, deliberate)
		return
	}
	worst := gravest(careless)
	f := describeReopenings(p, worst)
	f.Habit = f.Advice + worst[0].restriction.String()
	f.Fix = repeatRestrictions(p, careless)
	p.ReportRule(worst[0].opener, f)
}

// noteException names one restriction, as that is enough for a note. An ask
// counts only if one of the two rules covers the other.
func noteException(p *Pass, candidates []reopening) {
	at := slices.IndexFunc(candidates, func(o reopening) bool {
		return o.restriction.Effect == policy.Deny && o.isReal(p)
	})
	if at < 0 {
		at = slices.IndexFunc(candidates, func(o reopening) bool {
			isNested := covers(p.prover, o.opener, o.restriction) || covers(p.prover, o.restriction, o.opener)
			return o.restriction.Effect == policy.Ask && isNested && o.isReal(p)
		})
	}
	if at < 0 {
		return
	}
	f := describeReopenings(p, candidates[at:at+1])
	f.Level = finding.Note
	f.Habit = "exception"
	p.ReportRule(candidates[at].opener, f)
}

// gravest returns the reopened denies or, if there are none, the asks.
func gravest(opened []reopening) []reopening {
	denies := slices.DeleteFunc(slices.Clone(opened), func(o reopening) bool {
		return o.restriction.Effect != policy.Deny
	})
	if len(denies) == 0 {
		return opened
	}
	return denies
}

func describeReopenings(p *Pass, opened []reopening) finding.Finding {
	first := opened[0]
	what := first.restriction.String()
	each := "the " + string(first.restriction.Effect)
	if len(opened) > 1 {
		what += fmt.Sprintf(" and %d more", len(opened)-1)
		each = "each " + string(first.restriction.Effect)
	}
	f := finding.Finding{
		Message: fmt.Sprintf("%s comes later and reopens %s, so %s", first.opener, what, first.result(p)),
		Advice:  fmt.Sprintf("narrow it, or repeat %s after it", each),
	}
	if first.restriction.Item.Parent == first.opener.Item.Parent {
		f.Advice = fmt.Sprintf("narrow it, or move %s after it", each)
	}
	if keepsEarlierPlace(p, first) {
		f.Advice += fmt.Sprintf(" under the key %q, since V1 leaves a repeated pattern where the first file put it",
			edit.SectionOf(first.opener).In(p.Setup).OwnKey(first.restriction.Action))
	}
	if first.restriction.Key() == first.opener.Key() || isCatchAll(first.restriction) {
		f.Advice = "remove it, unless that is meant"
	}
	for _, o := range opened {
		f.Evidence = append(f.Evidence, o.restriction.At())
		f.Related = append(f.Related, finding.Related{At: o.restriction.At(), Message: "this rule loses"})
	}
	return f
}

// keepsEarlierPlace reports whether V1 would merge a repeat of the restriction into the first one.
func keepsEarlierPlace(p *Pass, o reopening) bool {
	areKeyed := o.restriction.ResourceNode != nil && o.opener.ResourceNode != nil
	areApart := o.restriction.Layer != o.opener.Layer
	return p.Generation.MergesByKey && areKeyed && areApart && agentActionOf(o.restriction) == agentActionOf(o.opener)
}

// Past so many rules, repeating them is not the evident fix.
const mostRepeats = 50

// repeatRestrictions writes them again after their opener, with the exceptions that each had.
func repeatRestrictions(p *Pass, opened []reopening) *finding.Fix {
	opener := opened[0].opener
	var repeats []*opencode.Rule
	for _, o := range opened {
		if o.restriction.ResourceNode == nil || covers(p.prover, o.restriction, opener) {
			continue
		}
		if len(repeats) >= mostRepeats {
			return nil
		}
		repeats = append(repeats, o.restriction)
		if s := p.segmentOf(o.restriction); s != nil {
			repeats = append(repeats, s.exceptionsTo(p.prover, o.restriction)...)
		}
	}
	var specs []edit.Spec
	onlyDenies := true
	for i, r := range repeats {
		// A rule that comes up twice has its effect from the later place.
		if r.Plain() && r.ResourceNode != nil && !slices.Contains(repeats[i+1:], r) {
			specs = append(specs, specOf(r))
			onlyDenies = onlyDenies && r.Effect == policy.Deny
		}
	}
	if specs == nil {
		return nil
	}
	fix := &finding.Fix{
		Title:  "repeat what it reopens after it",
		Edits:  edit.After(opener, specs...),
		Unsure: opener.Form != opencode.Listed || !onlyDenies,
	}
	return p.orUnderOwnKey(fix, edit.SectionOf(opener), specs...)
}
