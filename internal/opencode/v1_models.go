package opencode

import (
	"cmp"
	"slices"

	"ocvet/internal/source"
)

func (v1) ListHiding(p Provider, model string) *source.Node {
	isIt := func(item *source.Node) bool { return item.Text == model }
	if denied := p.Setting("blacklist"); slices.ContainsFunc(denied.Elements(), isIt) {
		return denied
	}
	allowed := p.Setting("whitelist")
	if !allowed.Is(source.Array) || allowed.Incomplete || slices.ContainsFunc(allowed.Items, isIt) {
		return nil
	}
	return allowed
}

// LeavesNoRoom on V1 keeps the output's share of the context free, unless the input has a limit of its own.
func (v1) LeavesNoRoom(limit *source.Node) bool {
	const largestShare = 32_000
	context, _ := limit.Get("context").Float()
	output, isKnown := limit.Get("output").Float()
	share := min(cmp.Or(output, largestShare), largestShare)
	return isKnown && limit.Get("input") == nil && 0 < context && context <= share
}
