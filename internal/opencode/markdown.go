package opencode

import (
	"ocvet/internal/schema"
	"ocvet/internal/source"
)

// readAgentFile reads an agent or a mode.
func (l *Layer) readAgentFile() {
	doc := l.Doc
	switch {
	case doc.Err != nil:
		l.note(&BrokenAgentFile{Drop: l.dropFrontmatter(doc.Err.At, doc.Err.Repair), Err: doc.Err})
	case doc.Hidden.File != nil:
		drop := l.dropFrontmatter(doc.Hidden, doc.Unhide())
		// Rules can be hidden below frontmatter that is read, and those above are not lost.
		drop.Lost.Count = max(drop.Lost.Count-RestrictionsIn(doc.Root).Count, 0)
		l.note(&HiddenFrontmatter{Drop: drop, Layer: l})
	case doc.LacksKeys():
		l.note(&KeylessFrontmatter{Drop: l.dropFrontmatter(doc.Root.Span, nil), Doc: doc})
	}
	if !l.generation.takesFrontmatter(doc) {
		return
	}
	if d := l.generation.readAgentFile(l); d != nil {
		d.AsMode = l.Kind == ModeFile
		l.Declarations = []*Declaration{d}
	}
	if doc.Root != nil {
		l.findUnseen()
	}
}

func (l *Layer) dropFrontmatter(at source.Span, repair []source.Edit) Drop {
	return Drop{Location: Location{At: at, Agent: l.ID}, Unit: l.Doc.File.Whole(), Lost: l.restrictionsInText(repair)}
}

// acceptsFrontmatter validates the frontmatter of an agent, and reports whether the agent loads.
func (l *Layer) acceptsFrontmatter(shape *schema.Shape, agent string) bool {
	if !l.Doc.Root.Is(source.Object) {
		l.report = &schema.Report{}
		return true
	}
	l.validate(shape, agent)
	return l.Kept(l.Doc.Root) != nil
}

func (l *Layer) readCommand() {
	doc := l.Doc
	switch {
	case doc.Err != nil:
		l.note(&BrokenCommandFile{Drop: Drop{Location: Location{At: doc.Err.At}}, Command: l.ID, Err: doc.Err})
	case doc.Hidden.File != nil && doc.Root == nil:
		l.note(&HiddenFrontmatter{Drop: Drop{Location: Location{At: doc.Hidden}}, Layer: l})
	case doc.Root.Is(source.Object):
		l.validate(l.generation.commandFileShape(), "")
		l.noteAgentName(doc.Root.Get("agent"))
	}
}
