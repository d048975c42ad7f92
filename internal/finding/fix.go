package finding

import (
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// Ground is the reason that the guard may let an edit pass.
type Ground uint8

// The grounds.
const (
	// Narrows means that no request gets a weaker effect.
	Narrows Ground = iota
	// Owned means that the rule is one that ocvet or the plugin wrote.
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
	// Rule is the owned rule that it removes or changes.
	Rule *opencode.Rule
	// Exempt are the requests that may get any effect: those of an owned rule,
	// or those for an id that no skill has.
	Exempt []*policy.Scope
	// Comments are the ones that it takes out.
	Comments []source.Span
	// Unsure is set if the guard may refuse it, so it is tried before it is offered.
	Unsure bool
	// Fallback is offered if the guard does refuse it.
	Fallback *Fix
}

// Removal is the fix that takes out an owned rule, as enable does.
func Removal(rule *opencode.Rule, title string) *Fix {
	edits, comments := edit.Removal(rule)
	return &Fix{Title: title, Edits: edits, Ground: Owned, Rule: rule, Comments: comments}
}
