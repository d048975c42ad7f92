package finding

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/source"
)

var file = &source.File{Path: "opencode.json", Text: strings.Repeat("x", mostOfOneWording+1)}

func at(offset int) source.Span { return source.Span{File: file, Start: offset, End: offset + 1} }

func TestFindingsWithOneRootMergeThere(t *testing.T) {
	mild := &Finding{At: at(1), Level: Warning, Root: &Root{At: at(5), Message: "mild"}}
	grave := &Finding{At: at(2), Level: Error, Root: &Root{At: at(5), Message: "grave", Advice: "move it"}}
	alone := &Finding{At: at(3), Level: Warning, Root: &Root{At: at(6)}}
	got := Merged([]*Finding{mild, grave, alone})
	if len(got) != 2 || got[0] != alone {
		t.Fatalf("got %+v", got)
	}
	f := got[1]
	if f.At != at(5) || f.Level != Error || f.Text() != "grave (and 1 more like it); move it" {
		t.Errorf("merged into %+v", f)
	}
	if len(f.Related) != 2 || f.Related[0].At != grave.At {
		t.Errorf("related places: %+v", f.Related)
	}
	if !slices.Equal(Unmerged(got), []*Finding{alone, mild, grave}) {
		t.Errorf("unmerged into %+v", Unmerged(got))
	}
}

func TestOnlyAFrequentHabitMerges(t *testing.T) {
	var notes []*Finding
	for i := range mostAlike + 1 {
		notes = append(notes, &Finding{At: at(i), Level: Note, Habit: "same", Message: "needless"})
	}
	if got := Merged(notes[:mostAlike]); !slices.Equal(got, notes[:mostAlike]) {
		t.Errorf("a few were merged into %+v", got)
	}
	warning := &Finding{At: at(9), Level: Warning, Habit: "same"}
	got := Merged(append(notes, warning))
	if len(got) != 2 || got[1] != warning || got[0].At != at(0) || len(got[0].Related) != mostAlike {
		t.Errorf("got %+v", got)
	}
}

func TestAFloodOfNotesLeavesOneForEachRule(t *testing.T) {
	var notes []*Finding
	for i := range mostNotes {
		notes = append(notes, &Finding{Rule: "many", At: at(i), Level: Note})
	}
	if got := Merged(notes); !slices.Equal(got, notes) {
		t.Errorf("a handful were merged into %+v", got)
	}
	warning := &Finding{Rule: "many", At: at(7), Level: Warning}
	single := &Finding{Rule: "one", At: at(8), Level: Note}
	all := slices.Concat(notes, []*Finding{warning, single})
	got := Merged(all)
	if len(got) != 3 || got[1] != warning || got[2] != single || len(got[0].Related) != mostNotes-1 {
		t.Errorf("got %+v", got)
	}
	if !slices.Equal(Unmerged(got), all) {
		t.Errorf("unmerged into %+v", Unmerged(got))
	}
}

func TestManyFindingsOfOneWordingAreOne(t *testing.T) {
	var all []*Finding
	for i := range mostOfOneWording + 1 {
		all = append(all, &Finding{Rule: "some-rule", Level: Warning, At: at(i), Message: fmt.Sprintf(`"%d" is wrong`, i)})
	}
	if got := Merged(all[1:]); len(got) != mostOfOneWording {
		t.Errorf("a few became %d", len(got))
	}
	if got := Merged(all); len(got) != 1 || len(got[0].Members) != len(all) {
		t.Errorf("many became %d", len(got))
	}
	for _, f := range all {
		f.Itemised = true
	}
	if got := Merged(all); len(got) != len(all) {
		t.Errorf("itemised ones became %d", len(got))
	}
}
