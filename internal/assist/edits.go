package assist

import (
	"slices"
	"strings"

	"ocvet/internal/check"
	"ocvet/internal/finding"
	"ocvet/internal/linediff"
	"ocvet/internal/source"
)

// SafeFixes returns the edits that --fix would make for the findings in the file.
func (c *Cursor) SafeFixes() []source.Edit {
	narrowed := *c.Session
	narrowed.Target.Files = []string{c.Path}
	var edits []source.Edit
	for _, change := range check.PlanSafeFixes(&narrowed) {
		end := 0
		for _, line := range linediff.Compare(change.Old, &source.File{Text: change.New}) {
			switch line.Mark {
			case '+':
				edits = append(edits, source.Insert(change.Old, end, line.Source()))
			case '-':
				edits = append(edits, source.Delete(change.Old, line.Start, line.End))
				end = line.End
			default:
				end += len(line.Source())
			}
		}
	}
	return edits
}

const (
	ignoreWord    = "ocvet:ignore "
	reasonToWrite = " TODO: say why this is meant"
)

// Suppression returns the edit that hides one of the file's findings with a comment.
// It reports false if no comment can, or if one would bring another finding.
func (c *Cursor) Suppression(f *finding.Finding) (source.Edit, bool) {
	if !strings.HasPrefix(c.text(), f.At.File.Text) {
		return source.Edit{}, false
	}
	for _, edit := range suppressingEdits(f) {
		text, _ := source.Apply(c.text(), []source.Edit{edit}) // one edit overlaps no other
		edited, err := c.with(text)
		if err == nil && onlyHides(f.Rule, c.Findings, check.Session(edited.Session).Findings) {
			return edit, true
		}
	}
	return source.Edit{}, false
}

// suppressingEdits lists a new comment above a finding, then its rule added to one that is there.
func suppressingEdits(f *finding.Finding) []source.Edit {
	file := f.At.File
	line := file.LineAt(f.At.Start)
	indent := strings.TrimSuffix(line.Source(), strings.TrimLeft(line.Source(), " \t"))
	opener := "// "
	if syntaxOf(file.Real) == frontmatterSyntax {
		opener = "# "
	}
	edits := []source.Edit{source.Insert(file, line.Start, indent+opener+ignoreWord+f.Rule+reasonToWrite+file.EOL())}
	above := file.LineAt(max(line.Start-1, 0))
	if at := strings.Index(above.Source(), ignoreWord); at >= 0 {
		edits = append(edits, source.Insert(file, above.Start+at+len(ignoreWord), f.Rule+","))
	}
	return edits
}

// onlyHides reports whether one rule has fewer findings than before, and no other has more or fewer.
func onlyHides(rule string, before, after []*finding.Finding) bool {
	hidden := map[string]int{}
	for _, f := range finding.Unmerged(before) {
		hidden[f.Rule]++
	}
	for _, f := range finding.Unmerged(after) {
		hidden[f.Rule]--
	}
	return hidden[rule] > 0 && !slices.ContainsFunc(slices.Concat(before, after), func(f *finding.Finding) bool {
		return f.Rule != rule && hidden[f.Rule] != 0
	})
}
