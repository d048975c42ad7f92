package opencode

import (
	"slices"

	. "ocvet/internal/schema"
	"ocvet/internal/source"
)

// server on V1 is all its entries, merged key by key, so a later file can switch it with "enabled" alone.
func (v1) server(entries Entries) Server {
	server := Server{Name: entries[0].Name()}
	for _, entry := range entries {
		inSameFile := func(other *source.Node) bool { return other.File == entry.File }
		if isGrouped(entry) && slices.ContainsFunc(server.Entries, inSameFile) {
			continue // within a file, V1's own form wins
		}
		server.Entries = append(server.Entries, entry)
	}
	server.Off = server.OffOnV1()
	return server
}

// OffOnV1 reports whether the entries of a server leave it switched off on V1.
func (e Entries) OffOnV1() bool {
	for _, entry := range slices.Backward(e) {
		if enabled := entry.Get("enabled"); enabled != nil {
			return enabled.IsFalse()
		}
		// V1 translates an entry in V2's form, and gives it a switch even if it has none.
		if isGrouped(entry) || isTranslated(entry) {
			return entry.Get("disabled").IsTrue()
		}
	}
	return false
}

// isTranslated reports whether V1 takes an entry for V2's. One with V1's timeout fails that, and is read as V1's.
func isTranslated(entry *source.Node) bool {
	return hasV2ServerKeys(entry) && !entry.Get("timeout").Is(source.Number)
}

func hasV2ServerKeys(entry *source.Node) bool {
	return hasAny(entry, []string{"disabled", "codemode"}) || entry.Get("timeout").Is(source.Object) ||
		hasAny(entry.Get("oauth"), []string{"client_id", "client_secret", "callback_port", "redirect_uri"})
}

// v1ServerShape is a value under mcp, where V1 also reads what V2 writes.
func v1ServerShape(n *source.Node) *Shape {
	isGroup := n.Is(source.Object) && n.Get("type") == nil && n.Get("enabled") == nil
	switch {
	case isGroup && n.Name() == "servers":
		return Map(Pick(v1GroupedServerShape)).Loose().Forgiving()
	case isGroup && n.Name() == "timeout":
		return serverTimeouts()
	}
	shape := legacyServer()
	if isTranslated(n) {
		shape = nativeServer(Bool, serverTimeouts())
	}
	// With "enabled", anything passes as a switch for a server declared elsewhere.
	switch {
	case isOnlySwitch(n):
		return Any
	case n.Get("enabled").Is(source.Bool):
		return shape.Forgiving()
	default:
		return shape
	}
}

func v1GroupedServerShape(n *source.Node) *Shape {
	switch {
	case isOnlySwitch(n):
		return Any
	case n.Get("enabled").Is(source.Bool) && n.Get("disabled") == nil:
		return legacyServer()
	default:
		return nativeServer(Bool, serverTimeouts())
	}
}

func isOnlySwitch(n *source.Node) bool { return len(n.Items) == 1 && n.Get("enabled").Is(source.Bool) }
