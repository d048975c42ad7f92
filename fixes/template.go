package fixes

import (
	"fmt"
	"slices"

	"ocvet/internal/source"
)

// EachRendering calls a check for each text that an edited template can become,
// with the draft as it is then, before and after the edits. Other files need none.
func (d *Draft) EachRendering(edits []source.Edit, check func(before, after *Draft) error) error {
	return newGuard(d).eachRendering(edits, check)
}

func (g *guard) eachRendering(edits []source.Edit, check func(before, after *Draft) error) error {
	at := slices.IndexFunc(edits, func(e source.Edit) bool { return e.File.Template })
	if at < 0 {
		return nil
	}
	path := edits[at].File.Real
	isOwn := func(e source.Edit) bool { return e.File.Real == path }
	isOthers := func(e source.Edit) bool { return !isOwn(e) }
	doc := g.docs[path]
	renderings, err := doc.Renderings(slices.DeleteFunc(slices.Clone(edits), isOthers))
	if err != nil {
		return err
	}
	for _, r := range renderings {
		before := g.draft.With(Change{Old: doc.File, New: r.Before})
		if before.docs()[path].Err != nil && doc.Err == nil {
			continue // branches that were never meant to go together
		}
		if err := check(before, g.draft.With(Change{Old: doc.File, New: r.After})); err != nil {
			return fmt.Errorf("for some data of the template, %w", err)
		}
	}
	return g.eachRendering(slices.DeleteFunc(slices.Clone(edits), isOwn), check)
}
