package fixes

import (
	"errors"
	"fmt"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Asked is a change that a person asked for, and so its own ground: only the
// requests of the scopes may change, and only to one of the effects.
type Asked struct {
	Scopes []*policy.Scope
	// Effects is empty for taking rules out, and for one step of a change that is confirmed as a whole.
	Effects []policy.Effect
}

func (a Asked) claim() claim { return claim{promise: ownRequests, own: a.Scopes, effects: a.Effects} }

// Request returns the draft with edits that were asked for, or the guard's reason to refuse them.
func (d *Draft) Request(asked Asked, edits []source.Edit) (*Draft, error) {
	g := newGuard(d)
	if err := g.checkPlaces(edits); err != nil {
		return nil, err
	}
	return g.try(edits, g.commentsIn(edits, edit.IsNote), asked.claim())
}

// Confirm checks that a draft which was made from this one, in any number of
// steps, differs from it only as was asked.
func (d *Draft) Confirm(later *Draft, asked Asked) error { return asked.claim().holdsBetween(d, later) }

// WithConfig returns the draft with a new and empty config, and its layer.
func (d *Draft) WithConfig(entry workspace.Entry) (*Draft, *opencode.Layer, error) {
	// A file may have come since the setup was read. The writer then asks for a new plan.
	switch entry.Kind {
	case workspace.Missing, workspace.File:
	case workspace.Unknown:
		_, err := d.tree.Read(entry)
		return nil, nil, fmt.Errorf("it cannot be read: %w", workspace.Cause(err))
	default:
		return nil, nil, errors.New("it is no plain file, or git ignores it")
	}
	next := d.With(Change{Old: d.tree.Stub(entry), New: "{}\n", Created: true})
	layer := next.layers()[entry.Real]
	if layer == nil {
		return nil, nil, errors.New("OpenCode would not read it")
	}
	return next, layer, nil
}
