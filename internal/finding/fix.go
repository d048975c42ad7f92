package finding

import (
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/source"
)

// Ground is the reason that the guard may let an edit pass.
type Ground uint8

// The grounds.
const (
	// Narrows means that no request gets a weaker effect.
	Narrows Ground = iota
	// Owned means that it removes a rule that ocvet or the plugin wrote.
	Owned
	// Neutral means that no decision changes, whatever unseen files hold.
	Neutral
)

// Fix is a proposed edit. Only the guard decides whether it is made.
type Fix struct {
	Title  string
	Edits  []source.Edit
	Ground Ground
	// Safe is set if --fix alone makes it.
	Safe bool
	// Rule is the owned rule that it removes.
	Rule *opencode.Rule
	// Unsure is set if the guard may refuse it, so it is tried before it is offered.
	Unsure bool
	// Fallback is offered if the guard does refuse it.
	Fallback *Fix
}

// Removal is the fix that takes out an owned rule, as enable does.
func Removal(rule *opencode.Rule, title string) *Fix {
	return &Fix{Title: title, Edits: edit.RemoveOwned(rule), Ground: Owned, Rule: rule}
}
