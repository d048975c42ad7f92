package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// This file holds what invalid-value's checks share for values that load, and fail only when they are used.

// failsLater reports such a value. OpenCode starts with it, so it is a warning.
func (p *Pass) failsLater(n *source.Node, message, advice string) {
	p.Report(laterFailure(n, message, advice))
}

func laterFailure(n *source.Node, message, advice string) finding.Finding {
	return finding.Finding{At: n.Span, Level: finding.Warning, Message: message, Advice: advice, Detail: keyPath(n)}
}

// isShared reports whether a smaller setup has judged a place's file. In this one, a
// project may have switched off on purpose what that sound file relies on.
func (p *Pass) isShared(at source.Span) bool {
	return slices.ContainsFunc(p.Layers, func(layer *opencode.Layer) bool {
		return layer.Doc.File == at.File && !slices.Contains(p.freshLayers, layer)
	})
}

// isPlain reports whether a value is text that is written out, and there whatever a template decides.
func isPlain(n *source.Node) bool { return n.IsPlainText() && !n.Unknown }

var isBlankToFill = lazy.Regexp(`^(<.*>|[A-Z]*(_+[A-Z]+)+_*)$`)

func (p *Pass) checkAddress(address *source.Node) {
	text := address.Str()
	switch {
	case !isPlain(address) || text == "" || strings.Contains(text, "$"):
	case isBlankToFill().MatchString(text):
		p.Report(finding.Finding{
			At: address.Span, Level: finding.Note, Detail: keyPath(address),
			Message: "this only holds the place of an address", Advice: "fill it in, or remove the entry",
		})
	case !strings.Contains(text, "://"):
		p.failsLater(address, "this address has no scheme, so OpenCode cannot connect to it",
			"start it with https:// or http://")
	case !opencode.IsURL(strings.ToLower(strings.TrimSpace(text))):
		p.failsLater(address, "OpenCode connects only to an address that starts with https:// or http://",
			"write the address alone, with one of those")
	}
}

// checkMilliseconds finds a timeout that was meant in seconds, as other tools have it.
func (p *Pass) checkMilliseconds(timeout *source.Node) {
	const longestInSeconds = 600
	if value, ok := timeout.Float(); ok && value <= longestInSeconds {
		p.failsLater(timeout, fmt.Sprintf("this timeout is in milliseconds, so OpenCode gives up after %g ms", value),
			fmt.Sprintf("for %g seconds, write %.0f", value, value*1000))
	}
}
