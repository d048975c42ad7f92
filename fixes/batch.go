package fixes

import (
	"slices"
	"sort"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/source"
)

// compatible picks wanted fixes that can be made together. Those that the guard
// may refuse come last, so that they keep out none that it will accept.
func compatible(findings []*finding.Finding, wanted func(*finding.Fix) bool) []*finding.Finding {
	var batch []*finding.Finding
	taken := takenEdits{}
	for _, unsure := range []bool{false, true} {
		for _, f := range findings {
			isCandidate := f.Fix != nil && f.Fix.Unsure == unsure && wanted(f.Fix)
			if !isCandidate || slices.ContainsFunc(f.Fix.Edits, taken.clashWith) {
				continue
			}
			batch = append(batch, f)
			for _, e := range f.Fix.Edits {
				taken.add(e)
			}
		}
	}
	return batch
}

// byKind groups findings whose fixes the guard is likely to judge alike.
func byKind(findings []*finding.Finding) [][]*finding.Finding {
	type kind struct {
		rule   string
		unsure bool
	}
	var groups [][]*finding.Finding
	places := map[kind]int{}
	for _, f := range findings {
		key := kind{rule: f.Rule, unsure: f.Fix.Unsure}
		if _, known := places[key]; !known {
			places[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], f)
	}
	return groups
}

func fixesOf(findings []*finding.Finding) []*finding.Fix {
	fixes := make([]*finding.Fix, len(findings))
	for i, f := range findings {
		fixes[i] = f.Fix
	}
	return fixes
}

// takenEdits holds edits that do not overlap, sorted, by the real path of their file.
type takenEdits map[string][]source.Edit

func (t takenEdits) placeOf(e source.Edit) int {
	sorted := t[e.File.Real]
	return sort.Search(len(sorted), func(i int) bool { return sorted[i].Start > e.Start })
}

func (t takenEdits) add(e source.Edit) {
	sorted := t[e.File.Real]
	at := t.placeOf(e)
	// Thousands of rules may move to one place. The first of them stands for all.
	if at > 0 && sorted[at-1].Span == e.Span {
		return
	}
	t[e.File.Real] = slices.Insert(sorted, at, e)
}

func (t takenEdits) clashWith(e source.Edit) bool {
	const reach = 2 // on each side, an insertion and the edit that it touches
	sorted := t[e.File.Real]
	at := t.placeOf(e)
	neighbours := sorted[max(at-reach, 0):min(at+reach, len(sorted))]
	return slices.ContainsFunc(neighbours, func(other source.Edit) bool { return clash(e, other) })
}

// clash reports whether two edits overlap, both supply or need the same comma,
// or both start the same key.
func clash(a, b source.Edit) bool {
	touch := a.Start <= b.End && b.Start <= a.End
	oneInserts := (a.Start == a.End) != (b.Start == b.End)
	startAlike := a.New != "" && firstLine(a.New) == firstLine(b.New)
	return overlap(a.Span, b.Span) || touch && (a.New == "," || b.New == "," || oneInserts || startAlike)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimLeft(text, ", \t\r\n"), "\n")
	return line
}
