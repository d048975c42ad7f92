package inventory

import (
	"ocvet/internal/lazy"
	"ocvet/internal/words"
)

var nameOfGuard = lazy.Regexp(`(?i)guard|safety|protect|permission|sandbox|firewall|secur|redact`)

// MayStopCalls reports whether an entry is a plugin that evidently refuses some calls of tools,
// which no rule then shows. A package can be told only by its name.
func (e *Entry) MayStopCalls() bool {
	switch {
	case e.Kind != Plugin:
		return false
	case e.text == nil:
		return nameOfGuard().MatchString(e.Name)
	default:
		text := e.text()
		seesCalls := words.HasAnyPart(text, "execute.before", "permission.ask", `"evaluate"`, "'evaluate'")
		return seesCalls && words.HasAnyPart(text, "throw ", `"deny"`, "'deny'")
	}
}
