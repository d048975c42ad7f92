package opencode

import (
	"slices"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// readConfig reads a JSON config.
func (l *Layer) readConfig(f file) {
	root := l.Doc.Root
	switch {
	case l.Doc.Err != nil:
		l.noteSyntaxError(f)
	case root.Kind == source.Opaque:
		err := registry.ReadFailure(l.Doc.File, workspace.ErrUnknown)
		err.At = root.Span
		l.noteUnread(err)
	case root.Kind != source.Object:
		l.note(&BrokenConfig{Drop: l.dropFile(root.Span, nil), Root: root})
	default:
		l.readSettings()
	}
	l.findMissingFiles()
}

func (l *Layer) noteSyntaxError(f file) {
	err := l.Doc.Err
	drop := l.dropFile(err.At, err.Repair)
	if f.origin == fromPermissionVariable {
		drop.Fatal = false
		l.note(&BrokenVariable{Drop: drop, Err: err})
		return
	}
	l.note(&BrokenConfig{Drop: drop, Err: err})
}

func (l *Layer) dropFile(at source.Span, repair []source.Edit) Drop {
	return Drop{
		Location: Location{At: at},
		Unit:     l.Doc.File.Whole(),
		Lost:     l.restrictionsInText(repair),
		Fatal:    l.generation.strict,
	}
}

func (l *Layer) readSettings() {
	if err := l.tooManyAgents(); err != nil {
		l.refuse(err)
		return
	}
	l.findDuplicates()
	l.validate(l.generation.configShape(), "")
	l.tools = l.switched(l.Setting("tools"), "")
	l.permission = l.keyed(l.Setting("permission"), "")
	l.generation.readConfig(l)

	for _, server := range slices.Concat(l.Setting("mcp").Entries(), l.Setting("mcp").Get("servers").Entries()) {
		l.Servers = append(l.Servers, server.Name())
	}
	l.noteAgentName(l.Setting("default_agent"))
	for _, command := range slices.Concat(l.Setting("command").Entries(), l.Setting("commands").Entries()) {
		l.noteAgentName(command.Get("agent"))
	}
	l.findUnseen()
	for _, address := range append(l.SkillPaths(), l.keptElements(l.Setting("skills", "urls"))...) {
		if IsURL(address.Text) {
			l.unseen(address.Span, "", RemoteSkills)
		}
	}
}

func (l *Layer) noteAgentName(name *source.Node) {
	if name.IsPlainText() {
		l.AgentNames = append(l.AgentNames, name)
	}
}

func (l *Layer) findMissingFiles() {
	for _, p := range l.Doc.Placeholders {
		brokeTheFile := l.Doc.Err != nil && l.Doc.Err.At == p.Span
		if p.IsFile && p.State == source.Absent && !brokeTheFile {
			l.note(&MissingFile{Drop{Location: Location{At: p.Span}, Fatal: l.generation.strict}})
		}
	}
}
