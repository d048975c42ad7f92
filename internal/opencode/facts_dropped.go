package opencode

import (
	"ocvet/internal/schema"
	"ocvet/internal/source"
)

// Dropped is a fact about text that OpenCode does not take in.
type Dropped interface {
	Fact
	Details() *Drop
}

// Drop is what all facts about dropped text have.
type Drop struct {
	Location
	// Unit is all that is dropped, if that is more than At.
	Unit source.Span
	Lost Restrictions
	// Fatal is set if OpenCode refuses to start, rather than go on without the text.
	Fatal bool
}

// Details returns the drop itself, from any fact that holds one.
func (d *Drop) Details() *Drop { return d }

// dropOf is the drop of a key with its value.
func dropOf(n *source.Node, agent string) Drop {
	return Drop{Location: Location{At: n.Head(), Agent: agent}, Unit: n.Extent(), Lost: RestrictionsIn(n)}
}

// BrokenConfig is a config that does not parse, or holds no object.
type BrokenConfig struct {
	Drop
	// Err is nil if it parses. Root is then what it holds.
	Err  *source.Error
	Root *source.Node
}

// BrokenVariable is $OPENCODE_PERMISSION when it does not parse.
type BrokenVariable struct {
	Drop
	Err *source.Error
}

// BrokenAgentFile is an agent whose frontmatter does not parse.
type BrokenAgentFile struct {
	Drop
	Err *source.Error
}

// BrokenCommandFile is a command whose frontmatter does not parse.
type BrokenCommandFile struct {
	Drop
	Command string
	Err     *source.Error
}

// HiddenFrontmatter is the settings of an agent or a command that OpenCode takes for part of its text.
type HiddenFrontmatter struct {
	Drop
	Layer *Layer
}

// KeylessFrontmatter is an agent's frontmatter that is a list or a single value.
type KeylessFrontmatter struct {
	Drop
	Doc *source.Document
}

// Misfit is a value or a key that does not fit the shape of its file.
type Misfit struct {
	Drop
	Problem schema.Problem
	Layer   *Layer
}

// RejectedRule is a rule or a policy with a bad part.
type RejectedRule struct{ Misfit }

// RejectedAgent is an agent's entry or file with a bad part.
type RejectedAgent struct{ Misfit }

// RejectedHolder is a key for rules or agents whose value has the wrong form.
type RejectedHolder struct{ Misfit }

// RejectedValue is any other setting with a bad part.
type RejectedValue struct{ Misfit }

// UnrecognisedKey is a key that OpenCode does not have in that place.
type UnrecognisedKey struct {
	Misfit
	// InAgent is set for a key anywhere in an agent's entry.
	InAgent bool
}

// IdleKey is a key that this generation knows and does not use. The problem's tag says why.
type IdleKey struct{ Misfit }

// RefusedList is V2's permissions key in a config that V1 reads.
type RefusedList struct {
	Drop
	Node *source.Node
}

// DuplicateKey is a key that is written twice in one object.
type DuplicateKey struct {
	Drop
	Earlier, Later *source.Node
	Doc            *source.Document
}

// ReplacedEntry is an agent's entry, or a setting, that another replaces whole.
type ReplacedEntry struct {
	Drop
	Replaced, Kept *source.Node
	Generation     *Generation
}

// OverriddenTool is a switch for one of the tools that share the edit permission, with a later one against it.
type OverriddenTool struct {
	Drop
	Overridden, Kept *Rule
}

// RuleAsOption is a rule beside an agent's permission key, which goes to the model's provider.
type RuleAsOption struct {
	Drop
	Node *source.Node
	Doc  *source.Document
	// Under is the setting that has taken in a whole permission object, or nil.
	Under *source.Node
}

// IgnoredModel is the model of an agent in V1's dialect that V2 cannot read.
type IgnoredModel struct {
	Drop
	Model *source.Node
}

// MissingFile is a {file:} placeholder whose file is known not to be there.
type MissingFile struct{ Drop }

// UnreadConfig is a config under a name, or in a place, that OpenCode does not read.
type UnreadConfig struct {
	Drop
	Name       string
	Generation *Generation
}
