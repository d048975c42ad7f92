package fixes

import (
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/policy"
)

// promise is what edits must keep to.
type promise uint8

const (
	// sameAccess promises that no request gets another effect.
	sameAccess promise = iota
	// lessAccess promises that no request gets a weaker one.
	lessAccess
	// ownRequests promises that only the requests of the rules which come or go change.
	ownRequests
)

// claim is what the guard holds edits to. It works that out from the edits and
// their ground, and takes no list of exceptions from whoever made them.
type claim struct {
	promise promise
	// own are the requests that ownRequests lets change. If there are effects,
	// they may change only to those.
	own     []*policy.Scope
	effects []policy.Effect
}

// promiseOf returns what a fix must keep to. Only fixes with the same promise are proven together.
func promiseOf(fix *finding.Fix) promise {
	switch {
	case fix.Ground == finding.Narrows:
		return lessAccess
	case fix.Ground == finding.Owned && !fix.Safe:
		return ownRequests
	default:
		return sameAccess
	}
}

// claimOf returns the claim of admitted fixes with one promise.
func claimOf(fixes []*finding.Fix) claim {
	c := claim{promise: promiseOf(fixes[0])}
	for _, fix := range fixes {
		if c.promise == ownRequests {
			c.own = append(c.own, fix.Rule.Scope)
		}
	}
	return c
}

// onlyRestricts reports whether nobody asked for more access: the edits are fixes, or denies.
func (c claim) onlyRestricts() bool {
	return c.promise != ownRequests || slices.Equal(c.effects, []policy.Effect{policy.Deny})
}

// permits reports whether a request that is not one of the claim's own may change in this way.
//
// Where one file is judged alone, an unknown effect means that the file leaves
// the request to others, which could give it any. So a file may deny what it left
// to them, and leave to them what it allowed, but may not start to ask.
func (c claim) permits(change policy.Change) bool {
	before, after := change.Before.Effect, change.After.Effect
	return c.promise == lessAccess && (before == policy.Allow || after == policy.Deny)
}
