package finding

import (
	"fmt"
	"slices"

	"ocvet/internal/lazy"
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
	// mostOfOneWording is the same for findings that have no habit, and differ only in the names that they quote.
	mostOfOneWording = 20
	// mostNotes is how many notes are still shown before each rule gets just one.
	mostNotes = 5
)

// Merged returns sorted findings with one in place of all that share a root,
// one in place of a habit that is repeated many times, and few notes.
func Merged(findings []*Finding) []*Finding {
	merged := mergeBy(mergeBy(findings, rootOf, mergeAtRoot), habitOf, mergePast(mostAlike))
	if len(merged) > mostOfOneWording { // most runs need not compile the pattern
		merged = mergeBy(merged, wordingOf, mergePast(mostOfOneWording))
	}
	if Count(merged, Note) > mostNotes {
		merged = mergeBy(merged, ruleOfNote, mergeAtFirst)
	}
	slices.SortStableFunc(merged, compare)
	return merged
}

// group is what the findings that can be merged have in common. Those of the zero group stand alone.
type group struct {
	rule  string
	root  source.Span
	habit string
	level Level
}

// mergeBy returns the findings in no order, with what merge makes of each group of several.
func mergeBy(findings []*Finding, groupOf func(*Finding) group, merge func([]*Finding) []*Finding) []*Finding {
	groups := map[group][]*Finding{}
	for _, f := range findings {
		key := groupOf(f)
		groups[key] = append(groups[key], f)
	}
	var merged []*Finding
	for key, members := range groups {
		if key != (group{}) && len(members) > 1 {
			members = merge(members)
		}
		merged = append(merged, members...)
	}
	return merged
}

func rootOf(f *Finding) group {
	if f.Root == nil {
		return group{}
	}
	return group{rule: f.Rule, root: f.Root.At}
}

func mergeAtRoot(members []*Finding) []*Finding { return []*Finding{atRoot(members)} }

func habitOf(f *Finding) group {
	if f.Habit == "" {
		return group{}
	}
	return group{rule: f.Rule, habit: f.Habit, level: f.Level}
}

// mergePast merges a group only if it has more members than are shown one by one.
func mergePast(most int) func([]*Finding) []*Finding {
	return func(members []*Finding) []*Finding {
		if len(members) <= most {
			return members
		}
		return mergeAtFirst(members)
	}
}

var quotedText = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)

func wordingOf(f *Finding) group {
	if f.Habit != "" || f.Itemised || f.Enforced {
		return group{}
	}
	return group{rule: f.Rule, habit: quotedText().ReplaceAllString(f.Text(), ""), level: f.Level}
}

func ruleOfNote(f *Finding) group {
	if f.Level != Note {
		return group{}
	}
	return group{rule: f.Rule, level: Note}
}

func mergeAtFirst(members []*Finding) []*Finding {
	return []*Finding{atFirst(Sorted(Unmerged(members)))}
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
		Habit:   worst.Habit,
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
