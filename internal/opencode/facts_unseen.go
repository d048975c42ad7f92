package opencode

import "ocvet/internal/source"

// Unread is a file or a folder that could not be read, or cannot be known from the repository.
type Unread struct {
	Location
	Kind FileKind
	Err  *source.Error
}

// Unseen is a part of a file that cannot be known from the repository.
type Unseen struct {
	Location
	What UnseenPart
}

// UnseenPart says what it is that cannot be seen.
type UnseenPart uint8

// The parts.
const (
	// TemplateData is the first action of a template.
	TemplateData UnseenPart = iota
	// RuleWithPlaceholder is the first rule of a file with a part that is not known.
	RuleWithPlaceholder
	// BarePlaceholder is an unquoted placeholder, which breaks the file if it is empty.
	BarePlaceholder
	// UnseenKey is a key that may turn out to be any other, and replace it.
	UnseenKey
	// UnseenHolder stands where rules or agents would.
	UnseenHolder
	// UnseenAgentField decides whether an agent's entry counts.
	UnseenAgentField
	// UnseenRule stands where a whole rule would.
	UnseenRule
	// UnseenPolicy is a policy with a part that is not known.
	UnseenPolicy
	// MaybeInstalled is a file that an ignore list or its name keeps off some machines.
	MaybeInstalled
	// RemoteSkills is an address that OpenCode fetches skills from.
	RemoteSkills
)

// UnseenApprovals is a database of saved approvals that could not be read.
// It is no gap: approvals only ever turn an ask into an allow.
type UnseenApprovals struct {
	Location
	Err error
}

// AutoAccept is the setting by which V2's terminal answers every prompt itself, with yes.
type AutoAccept struct{ Location }

// TooManyAgents marks the first agent that is left out of the model.
type TooManyAgents struct {
	Location
	Limit int
}

// RivalAgentFile is one of two files for an agent, of which V1 takes either.
type RivalAgentFile struct {
	Location
	Other *source.File
}

func (l *Layer) unseen(at source.Span, agent string, what UnseenPart) {
	l.note(&Unseen{Location: Location{At: at, Agent: agent}, What: what})
}

// findUnseen records the placeholders and template actions that hide rules.
func (l *Layer) findUnseen() {
	if len(l.Doc.Actions) > 0 {
		l.unseen(l.Doc.Actions[0], "", TemplateData)
	}
	for _, r := range l.Rules {
		if r.Unknown {
			l.unseen(r.At(), "", RuleWithPlaceholder)
			break
		}
	}
	if !l.Doc.Root.Incomplete {
		return
	}
	for _, placeholder := range l.Doc.Placeholders {
		if placeholder.Bare && !l.generation.strict && len(l.Rules) > 0 {
			l.unseen(placeholder.Span, "", BarePlaceholder)
		}
	}
	for n := range l.Doc.Root.All() {
		if n.Key != nil && n.Key.Unknown && (n.IsTopLevel() || holdsAccess(n.Keys()[0])) {
			l.unseen(n.Key.Span, "", UnseenKey)
		}
	}
}
