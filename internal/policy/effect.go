// Package policy holds wildcard patterns, last-match-wins decisions and proofs
// about them. It does no I/O and knows nothing of files.
package policy

import "fmt"

// Effect is the answer to a request.
type Effect string

// The effects. Unknown stands for one that is written as a placeholder.
const (
	Allow   Effect = "allow"
	Ask     Effect = "ask"
	Deny    Effect = "deny"
	Unknown Effect = ""
)

// Effects lists the effects from the weakest to the strictest.
var Effects = []Effect{Allow, Ask, Deny}

// ParseEffect returns the effect spelt exactly as text, or Unknown.
func ParseEffect(text string) Effect {
	switch effect := Effect(text); effect {
	case Allow, Ask, Deny:
		return effect
	default:
		return Unknown
	}
}

// Restricts reports whether the effect stops or delays a request.
func (e Effect) Restricts() bool { return e == Ask || e == Deny }

// Weaker reports whether e lets through more than other does.
func (e Effect) Weaker(other Effect) bool {
	return e == Allow && other.Restricts() || e == Ask && other == Deny
}

// Outcome says what becomes of a request with the effect.
func (e Effect) Outcome() string {
	switch e {
	case Allow:
		return "is allowed"
	case Ask:
		return "asks first"
	case Deny:
		return "is denied"
	default:
		return "is undecided"
	}
}

// Request is one thing that an agent asks to do.
type Request struct {
	Action   string `json:"action"`
	Resource string `json:"resource"`
}

func (r Request) String() string { return fmt.Sprintf("%s %q", r.Action, r.Resource) }
