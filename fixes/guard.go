package fixes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// guard decides whether edits to some setups may be made.
type guard struct {
	setups []*opencode.Setup
	// protected holds, for each file that may be edited, the parts that may not.
	protected map[string][]source.Span
	docs      map[string]*source.Document
}

func newGuard(setups []*opencode.Setup) *guard {
	g := &guard{setups, map[string][]source.Span{}, documents(setups)}
	for _, s := range setups {
		for _, layer := range s.Layers {
			g.protected[layer.Doc.File.Real] = edit.Untouchable(layer)
		}
	}
	return g
}

// documents returns the files that edits can be made in, by real path.
func documents(setups []*opencode.Setup) map[string]*source.Document {
	docs := map[string]*source.Document{}
	for _, s := range setups {
		for _, layer := range s.Layers {
			docs[layer.Doc.File.Real] = layer.Doc
		}
		if s.Sidecar.Doc != nil {
			docs[s.Sidecar.File.Real] = s.Sidecar.Doc
		}
	}
	delete(docs, "")
	return docs
}

// admit holds the checks that need no trial: where the edits are, and who owns the rule.
func (g *guard) admit(fix *finding.Fix) error {
	if len(fix.Edits) == 0 {
		return errors.New("the file's layout has no place for the edit")
	}
	if fix.Ground == finding.Owned && fix.Rule != nil && !slices.ContainsFunc(g.setups, func(s *opencode.Setup) bool { return edit.OriginOf(s, fix.Rule) != edit.NotOwned }) {
		return errors.New("the rule is not one that disable wrote")
	}
	for _, edit := range fix.Edits {
		doc := g.docs[edit.File.Real]
		switch {
		case doc == nil || doc.Err != nil && !doc.Err.Checked():
			return fmt.Errorf("%s is not a file that ocvet edits", edit.File.Path)
		case edit.File.Template:
			return fmt.Errorf("%s is a template, which ocvet never edits", edit.File.Path)
		case slices.ContainsFunc(g.protected[edit.File.Real], func(part source.Span) bool { return edit.Start < part.End && part.Start < edit.End }):
			return errors.New("ocvet never edits a policy or a wildcard that blocks skills")
		case slices.ContainsFunc(doc.Placeholders, func(p source.Placeholder) bool {
			return p.Start < edit.Start && edit.Start < p.End || p.Start < edit.End && edit.End < p.End
		}):
			return errors.New("the place for the edit comes from a placeholder")
		}
	}
	return nil
}

// compare holds the checks on the setups as the edits leave them.
func (g *guard) compare(after []*opencode.Setup, fixes []*finding.Fix) error {
	var exempt []*policy.Scope
	mayGo, edited := map[string]int{}, map[string]bool{}
	for _, fix := range fixes {
		exempt = append(exempt, fix.Exempt...)
		for _, comment := range fix.Comments {
			mayGo[comment.Source()]++
		}
		for _, edit := range fix.Edits {
			edited[edit.File.Real] = true
		}
	}
	docs := documents(after)
	for path := range edited {
		if err := keepsText(g.docs[path], docs[path], mayGo); err != nil {
			return err
		}
	}
	p := proof{policy.NewProver(), fixes[0].Ground, exempt}
	for i, before := range g.setups {
		if err := p.holds(before, after[i], edited); err != nil {
			return err
		}
	}
	return nil
}

// keepsText checks that a file still parses, with all its comments but those that may go.
func keepsText(before, after *source.Document, mayGo map[string]int) error {
	if after == nil || after.Err != nil {
		return errors.New("the file would not parse")
	}
	kept := map[string]int{}
	for _, comment := range after.Comments {
		kept[strings.TrimSpace(comment.Source())]++
	}
	for _, comment := range before.Comments {
		text := comment.Source()
		if kept[strings.TrimSpace(text)]--; kept[strings.TrimSpace(text)] >= 0 {
			continue
		}
		if mayGo[text]--; mayGo[text] < 0 {
			return errors.New("a comment would be lost")
		}
	}
	return nil
}
