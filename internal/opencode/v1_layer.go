package opencode

import (
	"ocvet/internal/source"
)

func (v1) retriesEscaped() bool { return false }

func (v1) skipsEmpty(kind FileKind) bool { return kind == ConfigFile }

func (v1) refusesKey(l *Layer, value *source.Node) bool {
	return l.IsConfig() && value.Name() == "permissions"
}

func (v v1) readConfig(l *Layer) {
	for _, key := range []string{"agent", "mode"} {
		for _, entry := range l.keptEntries(l.Setting(key)) {
			d := l.declareLegacy(entry.Name(), entry)
			d.name = entry.Get("name")
			l.Declarations = append(l.Declarations, d)
		}
	}
	for _, entry := range l.keptEntries(l.Setting("agents")) {
		if legacy := l.Doc.Root.Get("agent", entry.Key.Text); legacy != nil {
			l.noteReplacedEntry(entry, legacy)
		} else {
			l.Declarations = append(l.Declarations, l.declare(entry.Name(), entry, "disabled"))
		}
	}
	v.findRefusedLists(l)
}

func (v1) findRefusedLists(l *Layer) {
	holders := []*source.Node{l.Doc.Root}
	for _, key := range agentKeys {
		holders = append(holders, l.Doc.Root.Get(key).Entries()...)
	}
	for _, holder := range holders {
		if list := holder.Get("permissions"); list != nil && !list.Key.Unknown {
			at := Location{At: list.Head(), Agent: agentOf(list)}
			l.note(&RefusedList{Drop: Drop{Location: at, Unit: list.Extent(), Fatal: true}, Node: list})
		}
	}
}

// takesFrontmatter on V1 holds even for some that does not parse. V1 tries again with it repaired.
// If the repair changed nothing, it finds its first attempt in a cache, with no data, and goes on with that.
func (v1) takesFrontmatter(doc *source.Document) bool {
	return doc.Err == nil || doc.Err.Checked() && !doc.Repaired
}

func (v1) nameOf(l *Layer) string {
	if name := l.Doc.Root.Get("name"); name.Is(source.String) {
		return name.Text
	}
	return l.ID
}

func (v v1) readAgentFile(l *Layer) *Declaration {
	id := v.nameOf(l)
	if !l.acceptsFrontmatter(v1AgentFileShape(), id) {
		return nil
	}
	d := l.declareLegacy(id, l.Doc.Root)
	d.name = &source.Node{Text: id}
	return d
}
