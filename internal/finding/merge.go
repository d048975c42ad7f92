package finding

import (
	"fmt"
	"slices"

	"ocvet/internal/source"
)

// Rules report each place by itself, so that a comment, a baseline and a fix
// can each deal with one. Only for people are the findings of one mistake merged.

// Root is the one line that causes several findings, and how one of them reads from there.
type Root struct {
	At              source.Span
	Message, Advice string
}

const (
	// mostAlike is how many findings of one habit are still shown one by one.
	mostAlike = 3
	// mostNotes is how many notes are still shown before each rule gets just one.
	mostNotes = 5
)

// group is what the findings that can be merged have in common.
type group struct {
	rule  string
	root  source.Span
	habit string
	level Level
}

func groupOf(f *Finding) (group, bool) {
	if f.Root != nil {
		return group{rule: f.Rule, root: f.Root.At}, true
	}
	return group{rule: f.Rule, habit: f.Habit, level: f.Level}, f.Habit != ""
}

// Merged returns sorted findings with one in place of all that share a root,
// one in place of a habit that is repeated many times, and few notes.
func Merged(findings []*Finding) []*Finding {
	merged := mergeGroups(findings)
	if Count(merged, Note) > mostNotes {
		merged = oneNoteForEachRule(merged)
	}
	return merged
}

func mergeGroups(findings []*Finding) []*Finding {
	var merged []*Finding
	groups := map[group][]*Finding{}
	for _, f := range findings {
		if key, ok := groupOf(f); ok {
			groups[key] = append(groups[key], f)
		} else {
			merged = append(merged, f)
		}
	}
	for _, members := range groups {
		switch {
		case members[0].Root != nil && len(members) > 1:
			merged = append(merged, atRoot(members))
		case len(members) > mostAlike:
			merged = append(merged, atFirst(members))
		default:
			merged = append(merged, members...)
		}
	}
	slices.SortStableFunc(merged, compare)
	return merged
}

// oneNoteForEachRule leaves the first note of each rule, with the others as its related places.
func oneNoteForEachRule(findings []*Finding) []*Finding {
	var kept []*Finding
	notes := map[string][]*Finding{}
	for _, f := range findings {
		if f.Level == Note {
			notes[f.Rule] = append(notes[f.Rule], f)
		} else {
			kept = append(kept, f)
		}
	}
	for _, ofRule := range notes {
		if len(ofRule) == 1 {
			kept = append(kept, ofRule[0])
		} else {
			kept = append(kept, atFirst(Sorted(Unmerged(ofRule))))
		}
	}
	slices.SortStableFunc(kept, compare)
	return kept
}

// atRoot speaks of the worst member, and lists it first.
func atRoot(members []*Finding) *Finding {
	ranked := slices.Clone(members)
	slices.SortStableFunc(ranked, func(a, b *Finding) int { return weight(b) - weight(a) })
	worst := ranked[0]
	f := &Finding{
		Rule:    worst.Rule,
		Level:   worst.Level,
		At:      worst.Root.At,
		Message: andMore(worst.Root.Message, members),
		Advice:  worst.Root.Advice,
		Fix:     worst.Fix,
		Members: members,
	}
	for _, member := range ranked {
		f.Related = append(f.Related, Related{At: member.At, Message: member.Message})
	}
	return f
}

// weight ranks by level, and then puts first what can be fixed.
func weight(f *Finding) int {
	if f.Fix != nil {
		return 2*int(f.Level) + 1
	}
	return 2 * int(f.Level)
}

func atFirst(members []*Finding) *Finding {
	f := *members[0]
	f.Message = andMore(f.Message, members)
	f.Members = members
	f.Related = slices.Clone(f.Related)
	for _, member := range members[1:] {
		f.Related = append(f.Related, Related{At: member.At, Message: member.Text()})
	}
	return &f
}

func andMore(message string, members []*Finding) string {
	return fmt.Sprintf("%s (and %d more like it)", message, len(members)-1)
}

// Unmerged returns the findings as the rules reported them.
func Unmerged(findings []*Finding) []*Finding {
	var all []*Finding
	for _, f := range findings {
		if f.Members == nil {
			all = append(all, f)
		}
		all = append(all, f.Members...)
	}
	return all
}
