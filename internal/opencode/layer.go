package opencode

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/schema"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// The limits on the rules of one file, far above real use.
const (
	MaxRules         = 20_000
	MaxPatternLength = 4096
	// MaxAgents also bounds a whole setup, and MaxHeldRules the rules of all its agents.
	MaxAgents    = 1000
	MaxHeldRules = 1_000_000
)

// Layer is one file that OpenCode reads: a config, an agent or a command.
// Setups that load the same file share its layer.
type Layer struct {
	Entry workspace.Entry
	// Doc has no root if the file was not read or does not parse.
	Doc *source.Document
	// Folder is the config folder that the file belongs to. The files of one
	// folder always load together.
	Folder string
	// IsConfig is set for a JSON config, as opposed to a Markdown file.
	IsConfig bool
	// Rules are all the rules and policies that OpenCode reads in it.
	Rules []*Rule
	// Servers are the names of its MCP servers.
	Servers []string
	// AgentNames are the values that name an agent to use.
	AgentNames []*source.Node
	Drops      []Drop

	generation *Generation
	home       string
	report     *schema.Report

	tools, permission table
	topListed         []*Rule
	policies          [2][]*Rule
	agents, modes     []*declaration
	skillPaths        []*source.Node
}

// Parsed reports whether the file was read and parses.
func (l *Layer) Parsed() bool { return l.Doc.Err == nil }

// unread records why a file was not checked.
func (l *Layer) unread(at source.Span, err error) {
	kind := Unreadable
	if parse, ok := errors.AsType[*source.Error](err); errors.Is(err, workspace.ErrUnknown) || ok && parse.Kind == source.Unknowable {
		kind = Unseen
	}
	l.Drops = append(l.Drops, Drop{Kind: kind, At: at, Cause: err.Error(), Gap: true})
}

// gap records something that leaves the decisions of an agent, or of all, unknown.
func (l *Layer) gap(at source.Span, agent, cause string) {
	l.Drops = append(l.Drops, Drop{Kind: Unseen, At: at, Agent: agent, Cause: cause, Gap: true, Quiet: true})
}

// readConfig reads a JSON config.
func (l *Layer) readConfig() {
	doc := l.Doc
	switch {
	case doc.Err != nil && !doc.Err.Checked():
		l.unread(doc.Err.At, doc.Err)
		return
	case l.generation == V1 && strings.TrimPrefix(doc.File.Text, source.BOM) == "":
		return
	case doc.Err != nil:
		l.dropFile(doc.Err)
		return
	case doc.Root.Kind == source.Opaque:
		l.unread(doc.Root.Span, workspace.ErrUnknown)
		return
	case slices.ContainsFunc(agentKeys, func(key string) bool { return len(doc.Root.Get(key).Entries()) > MaxAgents }):
		l.refuse(&source.Error{Kind: source.Unreadable, At: doc.File.Start(), Cause: fmt.Sprintf("it has more than %d agents", MaxAgents)})
		return
	case doc.Root.Kind != source.Object:
		l.dropFile(&source.Error{At: doc.Root.Span, Cause: "it holds " + doc.Root.Kind.String() + ", not an object", Advice: "put the settings between { and }"})
		return
	}
	l.findDuplicates()
	if l.generation == V1 {
		l.readV1Config()
	} else {
		l.readV2Config()
	}
	l.readShared()
	l.findGaps()
}

func (l *Layer) dropFile(err *source.Error) {
	drop := Drop{
		Kind: DroppedFile, At: err.At, Unit: source.Span{File: l.Doc.File, End: len(l.Doc.File.Text)}, Related: err.Earlier, RelatedNote: "the comma belongs after this",
		Cause: "OpenCode drops this whole file: " + err.Cause, Advice: err.Advice, Repair: err.Repair, Fatal: l.generation == V1,
	}
	if drop.Fatal {
		drop.Cause = "OpenCode V1 refuses to start: " + err.Cause
	}
	l.Drops = append(l.Drops, drop.losingAll(l.Doc, func(f *source.File) *source.Document { return source.ParseJSONC(f, source.Substitutions{}) }))
}

// readShared reads what both generations keep in the same places.
func (l *Layer) readShared() {
	skills := l.Setting("skills")
	l.skillPaths = l.report.AllKept(slices.Concat(skills.Elements(), skills.Get("paths").Elements()))
	for _, server := range slices.Concat(l.Setting("mcp").Entries(), l.Setting("mcp").Get("servers").Entries()) {
		l.Servers = append(l.Servers, server.Name())
	}
	names := []*source.Node{l.Setting("default_agent")}
	for _, command := range slices.Concat(l.Setting("command").Entries(), l.Setting("commands").Entries()) {
		names = append(names, command.Get("agent"))
	}
	l.AgentNames = slices.DeleteFunc(names, func(n *source.Node) bool { return !n.Is(source.String) || n.Substituted })
}

// findGaps records the placeholders and template actions that hide rules.
func (l *Layer) findGaps() {
	if len(l.Doc.Actions) > 0 {
		l.Drops = append(l.Drops, Drop{Kind: Unseen, At: l.Doc.Actions[0], Cause: "parts of it depend on template data", Gap: true})
	}
	if at := slices.IndexFunc(l.Rules, func(r *Rule) bool { return r.Unknown }); at >= 0 {
		l.Drops = append(l.Drops, Drop{Kind: Unseen, At: l.Rules[at].At(), Cause: "a rule in it has a placeholder whose value cannot be seen"})
	}
	if !l.Doc.Root.Incomplete {
		return
	}
	for _, placeholder := range l.Doc.Placeholders {
		if placeholder.Bare && l.generation == V2 && len(l.Rules) > 0 {
			l.gap(placeholder.Span, "", "OpenCode drops the whole file if this unquoted placeholder is empty")
		}
	}
	for n := range l.Doc.Root.All() {
		// Such a key may turn out to be any other, and replace it.
		top, _, _ := strings.Cut(n.Path(), ".")
		if n.Key != nil && n.Key.Unknown && (n.Parent.Parent == nil || holdsAccess(strings.Split(top, "[")[0])) {
			l.gap(n.Key.Span, "", "this key cannot be seen")
		}
	}
}

func holdsAccess(key string) bool {
	return slices.Contains(agentKeys, key) || slices.Contains([]string{"permission", "permissions", "tools", "policies", "experimental"}, key)
}

// withinLimits empties a layer that has too many rules, or too long a pattern.
func (l *Layer) withinLimits() {
	var cause string
	at := slices.IndexFunc(l.Rules, func(r *Rule) bool {
		return r.ActionNode != nil && len(r.ActionNode.Text) > MaxPatternLength || r.ResourceNode != nil && len(r.ResourceNode.Text) > MaxPatternLength
	})
	switch {
	case at >= 0:
		cause = fmt.Sprintf("it has a pattern longer than %d bytes", MaxPatternLength)
	case len(l.Rules) > MaxRules:
		at, cause = MaxRules, fmt.Sprintf("it has more than %d rules", MaxRules)
	default:
		return
	}
	l.refuse(&source.Error{Kind: source.Unreadable, At: l.Rules[at].At(), Cause: cause})
}

func (l *Layer) refuse(err *source.Error) {
	*l = Layer{Entry: l.Entry, Doc: &source.Document{File: l.Doc.File, Err: err}, Folder: l.Folder, IsConfig: l.IsConfig}
	l.unread(err.At, err)
}

// Rejected returns the values that OpenCode rejects, each with all that it holds.
func (l *Layer) Rejected() []*source.Node {
	if l.report == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Collect(l.Doc.Root.All()), func(n *source.Node) bool { return l.report.Kept(n) != nil })
}

// Generation returns the generation that the file was read as.
func (l *Layer) Generation() *Generation { return l.generation }

// Setting follows keys down from the top of a config, and returns the value if OpenCode accepts it.
func (l *Layer) Setting(keys ...string) *source.Node {
	if !l.IsConfig {
		return nil
	}
	value := l.Kept(l.Doc.Root)
	for _, key := range keys {
		value = l.Kept(value.Get(key))
	}
	return value
}

// Kept returns a value of the file, or nil if OpenCode rejects it. It does not
// look at what holds the value.
func (l *Layer) Kept(n *source.Node) *source.Node {
	if l.report == nil {
		return nil
	}
	return l.report.Kept(n)
}

// KeptIn returns the entries of an object, or the elements of a list, that OpenCode accepts.
func (l *Layer) KeptIn(container *source.Node) []*source.Node {
	if l.Kept(container) == nil {
		return nil
	}
	return l.report.AllKept(slices.Concat(container.Entries(), container.Elements()))
}
