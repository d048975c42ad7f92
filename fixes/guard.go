package fixes

import (
	"errors"
	"fmt"
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/source"
)

// Apply returns the draft with the fixes made, or the guard's reason to refuse
// them. They must all be of one kind.
func (d *Draft) Apply(fixes ...*finding.Fix) (*Draft, error) {
	return newGuard(d).apply(fixes)
}

// guard decides whether edits to a draft may be made.
type guard struct {
	draft *Draft
	// docs and layers are those of the draft.
	docs   map[string]*source.Document
	layers map[string]*opencode.Layer
	// untouchable holds the parts of a file that no fix may edit, once a fix has asked.
	untouchable map[*opencode.Layer][]source.Span
}

func newGuard(d *Draft) *guard {
	return &guard{draft: d, docs: d.docs(), layers: d.layers(), untouchable: map[*opencode.Layer][]source.Span{}}
}

func (g *guard) apply(fixes []*finding.Fix) (*Draft, error) {
	var edits []source.Edit
	var released []source.Span
	for _, fix := range fixes {
		if promiseOf(fix) != promiseOf(fixes[0]) {
			return nil, errors.New("the fixes are not of one kind")
		}
		if err := g.admit(fix); err != nil {
			return nil, err
		}
		edits = append(edits, fix.Edits...)
		released = append(released, g.released(fix)...)
	}
	c := claimOf(fixes)
	next, err := g.try(edits, released, c)
	if err == nil && c.promise == lessAccess && g.draft.Setups[0].Live() {
		err = g.draft.SparesOtherProjects(next)
	}
	if err != nil {
		return nil, err
	}
	return next, nil
}

// admit holds the checks that need no trial: where the edits are, and who owns the rule.
func (g *guard) admit(fix *finding.Fix) error {
	if err := g.checkPlaces(fix.Edits); err != nil {
		return err
	}
	if slices.ContainsFunc(fix.Edits, g.isUntouchable) {
		return errors.New("ocvet never edits a policy or a wildcard that blocks skills")
	}
	if fix.Ground == finding.Owned && !g.removesOwned(fix) {
		return errors.New("the rule is not one that disable wrote")
	}
	return nil
}

// checkPlaces checks that edits are in text which ocvet can see as OpenCode does.
func (g *guard) checkPlaces(edits []source.Edit) error {
	if len(edits) == 0 {
		return errors.New("the file's layout has no place for the edit")
	}
	for _, e := range edits {
		doc := g.docs[e.File.Real]
		switch {
		case doc == nil || doc.Err != nil && !doc.Err.Checked():
			return fmt.Errorf("%s is not a file that ocvet edits", e.File.Path)
		case slices.ContainsFunc(doc.Placeholders, func(p source.Placeholder) bool { return splits(e, p.Span) }):
			return errors.New("the place for the edit comes from a placeholder")
		}
	}
	return nil
}

// splits reports whether an edit starts or ends inside a span.
func splits(e source.Edit, span source.Span) bool {
	isInside := func(offset int) bool { return span.Start < offset && offset < span.End }
	return isInside(e.Start) || isInside(e.End)
}

func overlap(a, b source.Span) bool { return a.Start < b.End && b.Start < a.End }

func (g *guard) isUntouchable(e source.Edit) bool {
	layer := g.layers[e.File.Real]
	if layer == nil {
		return false
	}
	parts := lazy.Remember(g.untouchable, layer, func() []source.Span { return edit.Untouchable(layer) })
	return slices.ContainsFunc(parts, func(part source.Span) bool { return overlap(e.Span, part) })
}

// removesOwned reports whether all that a fix does to OpenCode's files is to
// take out one owned rule.
func (g *guard) removesOwned(fix *finding.Fix) bool {
	isOwner := func(s *opencode.Setup) bool { return edit.IsOwned(s, fix.Rule) }
	if fix.Rule == nil || !slices.ContainsFunc(g.draft.Setups, isOwner) {
		return false
	}
	inSidecar := func(e source.Edit) bool { return g.layers[e.File.Real] == nil }
	return slices.Equal(slices.DeleteFunc(slices.Clone(fix.Edits), inSidecar), edit.RemoveOwned(fix.Rule))
}

// try makes the edits and checks the setups as they leave them. The released
// comments are those that may go.
func (g *guard) try(edits []source.Edit, released []source.Span, c claim) (*Draft, error) {
	next, err := g.draft.edited(edits)
	if err != nil {
		return nil, err
	}
	check := func(before, after *Draft) error {
		old, changed := editedDocs(before, after)
		if err := checkText(old, changed, released); err != nil {
			return err
		}
		return c.holdsBetween(before, after)
	}
	if err := check(g.draft, next); err != nil {
		return nil, err
	}
	if err := g.eachRendering(edits, check); err != nil {
		return nil, err
	}
	return next, nil
}

// editedDocs returns both versions of each file that differs between two drafts.
func editedDocs(before, after *Draft) (old, changed []*source.Document) {
	docsAfter := after.docs()
	for path, doc := range before.docs() {
		if now := docsAfter[path]; now == nil || now.File.Text != doc.File.Text {
			old = append(old, doc)
			changed = append(changed, now)
		}
	}
	return old, changed
}
