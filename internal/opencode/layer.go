package opencode

import (
	"slices"

	"ocvet/internal/schema"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// FileKind says what a file declares.
type FileKind uint8

// The kinds. All but a config are Markdown.
const (
	ConfigFile FileKind = iota
	AgentFile
	// ModeFile is an agent that is always primary.
	ModeFile
	CommandFile
)

// Layer is one file that OpenCode reads: a config, an agent or a command.
// Setups that load the same file share its layer, so it never changes.
type Layer struct {
	Entry workspace.Entry
	Kind  FileKind
	// ID is the name that a Markdown file's path gives what it declares.
	ID string
	// Doc has no root if the file was not read or does not parse.
	Doc *source.Document
	// Folder is the config folder that the file belongs to. The files of one
	// folder always load together.
	Folder string
	// Dir is where the relative paths in a config start from.
	Dir   workspace.Entry
	Facts []Fact
	content

	generation *Generation
	home       string
	letterCase letterCase
	origin     *document
}

// content is what OpenCode takes from a file.
type content struct {
	// Rules are all the rules and policies in it that decide for agents.
	Rules []*Rule
	// Declarations are what it says of each agent.
	Declarations []*Declaration
	// Servers are the names of its MCP servers.
	Servers []string
	// AgentNames are the values that name an agent to use.
	AgentNames []*source.Node

	report            *schema.Report
	tools, permission permissionMap
	topListed         []*Rule
	policies          Gates
}

func (l *Layer) note(fact Fact) { l.Facts = append(l.Facts, fact) }

// IsConfig reports whether the file is a JSON config, and not Markdown.
func (l *Layer) IsConfig() bool { return l.Kind == ConfigFile }

// Parsed reports whether the file was read and parses.
func (l *Layer) Parsed() bool { return l.Doc.Err == nil }

// Generation returns the generation that the file was read as.
func (l *Layer) Generation() *Generation { return l.generation }

// TopRules returns the file's rules for all agents, in the order that they apply.
func (l *Layer) TopRules() []*Rule {
	return slices.Concat(l.tools.rules(), l.permission.rules(), l.topListed)
}

// AgentRules returns the rules of each agent that the file declares, in the order that they apply.
func (l *Layer) AgentRules() map[string][]*Rule {
	rules := map[string][]*Rule{}
	for _, d := range l.Declarations {
		rules[d.ID] = append(rules[d.ID], d.Rules()...)
	}
	return rules
}

// read fills the layer from its document.
func (l *Layer) read(f file) {
	switch {
	case l.Doc.Err != nil && !l.Doc.Err.Checked():
		l.noteUnread(l.Doc.Err)
	case l.Doc.File.Empty() && l.generation.skipsEmpty(l.Kind):
	case l.Kind == ConfigFile:
		l.readConfig(f)
	case l.Kind == CommandFile:
		l.readCommand()
	default:
		l.readAgentFile()
	}
	if l.Entry.Conditional && l.shapesAccess() {
		l.unseen(l.Doc.File.Start(), "", MaybeInstalled)
	}
	if err := l.pastLimits(); err != nil {
		l.refuse(err)
	}
}

func (l *Layer) noteUnread(err *source.Error) {
	l.note(&Unread{Location: Location{At: err.At}, Kind: l.Kind, Err: err})
}
