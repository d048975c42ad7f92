package opencode

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/schema"
	"ocvet/internal/source"
	"ocvet/registry"
)

// markdownKind says what a Markdown file in a config folder declares.
type markdownKind uint8

const (
	agentFile markdownKind = iota
	modeFile
	commandFile
)

// readMarkdown reads an agent or a command. id is its path in its folder.
func (l *Layer) readMarkdown(kind markdownKind, id string) {
	doc := l.Doc
	if doc.Err != nil && !doc.Err.Checked() {
		l.unread(doc.Err.At, doc.Err)
		l.Drops[0].Gap = kind != commandFile
		return
	}
	if kind == commandFile {
		l.readCommand(id)
		return
	}
	if l.generation == V2 && strings.TrimPrefix(doc.File.Text, source.BOM) == "" {
		return
	}
	if doc.Err != nil {
		l.dropFrontmatter(id)
		// V1 tries again with the frontmatter repaired. If the repair changed
		// nothing, it finds its first attempt in a cache, with no data.
		if l.generation == V2 || doc.Repaired {
			return
		}
	}
	l.noteUnseenFrontmatter(id)
	var d *declaration
	if l.generation == V1 {
		d = l.readV1AgentFile(id, kind)
	} else {
		d = l.readV2AgentFile(id)
	}
	if d != nil {
		d.at = doc.File.Start()
		d.primary = kind == modeFile
		l.agents = []*declaration{d}
	}
	if doc.Root != nil {
		l.findGaps()
	}
}

// frontmatter checks the frontmatter of an agent, and reports whether the agent loads.
func (l *Layer) frontmatter(shape *schema.Shape, id string, strict bool) bool {
	if l.report = (&schema.Report{}); l.Doc.Root.Is(source.Object) {
		l.check(shape, id, strict)
	}
	return l.Doc.Root == nil || l.report.Kept(l.Doc.Root) != nil
}

func (l *Layer) dropFrontmatter(id string) {
	err := l.Doc.Err
	drop := Drop{
		Kind: DroppedAgent, At: err.At, Unit: source.Span{File: l.Doc.File, End: len(l.Doc.File.Text)}, Related: err.Earlier, RelatedNote: "first written here",
		Agent: id, Advice: err.Advice, Repair: err.Repair,
		Cause: fmt.Sprintf("OpenCode drops all that is written here for agent %q: %s", id, err.Cause),
	}
	l.Drops = append(l.Drops, drop.losingAll(l.Doc, l.generation.Skills.Reader().Frontmatter))
}

// noteUnseenFrontmatter records a file that becomes an agent with no settings.
func (l *Layer) noteUnseenFrontmatter(id string) {
	doc := l.Doc
	switch name := id[strings.LastIndexByte(id, '/')+1:]; {
	case doc.Hidden.File != nil:
		cause, advice := registry.HiddenCause(doc)
		drop := Drop{Kind: IgnoredKey, At: doc.Hidden, Agent: id, Cause: fmt.Sprintf("agent %q loads with none of these settings: %s", id, cause), Advice: advice}
		if !doc.File.IsUTF16() {
			drop.Repair = []source.Edit{source.Delete(doc.File, doc.File.LineAt(0).Start, doc.Hidden.Start)}
		}
		l.Drops = append(l.Drops, drop.losingAll(doc, l.generation.Skills.Reader().Frontmatter))
	case doc.Root != nil && doc.Root.Kind != source.Object && doc.Root.Kind != source.Null:
		l.Drops = append(l.Drops, Drop{
			Kind: IgnoredKey, At: doc.Root.Span, Agent: id, Advice: "write key: value, with a space after the colon",
			Cause: fmt.Sprintf("agent %q loads with no settings: its frontmatter is %s, not keys and values", id, doc.Root.Kind),
		}.losingAll(doc, l.generation.Skills.Reader().Frontmatter))
	case doc.Root == nil && doc.Err == nil && registry.IsNotes(name):
		l.Drops = append(l.Drops, Drop{
			Kind: StrayFile, At: doc.File.Start(), Advice: "move it out of the folder, or give it another extension",
			Cause: fmt.Sprintf("OpenCode loads every .md file in an agent folder, so this becomes the agent %q, with the default access", id),
		})
	}
}

func (l *Layer) readCommand(id string) {
	shape := nativeCommand
	if l.generation == V1 {
		shape = legacyCommand
	}
	switch doc := l.Doc; {
	case doc.Err != nil:
		l.Drops = append(l.Drops, Drop{
			Kind: InvalidValue, At: doc.Err.At, Related: doc.Err.Earlier, RelatedNote: "first written here", Advice: doc.Err.Advice,
			Cause: fmt.Sprintf("OpenCode cannot read the frontmatter of command %q: %s", id, doc.Err.Cause),
		})
	case doc.Root.Is(source.Object):
		l.check(shape.With(schema.Fields{"template": schema.Any}).Requiring(), "", l.generation == V1)
		// Commands are often shared with other tools, whose keys do no harm.
		l.Drops = slices.DeleteFunc(l.Drops, func(d Drop) bool { return d.Kind == IgnoredKey && d.Repair == nil })
		if agent := doc.Root.Get("agent"); agent.Is(source.String) && !agent.Substituted {
			l.AgentNames = []*source.Node{agent}
		}
	}
}
