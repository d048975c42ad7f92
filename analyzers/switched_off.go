package analyzers

import (
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/source"
)

// quietenSwitchedOff makes a note of each warning inside an MCP server or an agent that is off or only
// a form, as nothing uses its values. So it does of a key that is ignored there, if OpenCode starts.
func (p *Pass) quietenSwitchedOff(findings []*finding.Finding) {
	isHarmless := func(f *finding.Finding) bool {
		return f.Level == finding.Warning || f.Level == finding.Error && f.Rule == "ignored-key" && p.Fatal() == nil
	}
	if !slices.ContainsFunc(findings, isHarmless) {
		return
	}
	off := map[*source.File][]source.Span{}
	for _, entry := range p.switchedOffEntries() {
		off[entry.File] = append(off[entry.File], entry.Extent())
	}
	for _, f := range findings {
		holdsIt := func(entry source.Span) bool { return entry.Holds(f.At) }
		if slices.ContainsFunc(off[f.At.File], holdsIt) && isHarmless(f) {
			f.Level = finding.Note
		}
	}
}

func (p *Pass) switchedOffEntries() []*source.Node {
	var entries []*source.Node
	for _, server := range p.MCPServers() {
		if server.Off {
			entries = append(entries, server.Entries...)
		}
	}
	for _, layer := range p.Layers {
		for _, d := range layer.Declarations {
			if !layer.IsConfig() && isFormForAgents(d.ID) {
				entries = append(entries, d.Entry.Entries()...)
			}
			if at := p.DisabledAt[d.ID]; at.File == layer.Doc.File {
				// What the switch itself does is still worth a warning.
				isSwitch := func(n *source.Node) bool { return n.Extent().Holds(at) }
				entries = append(entries, slices.DeleteFunc(slices.Clone(d.Entry.Entries()), isSwitch)...)
			}
		}
	}
	return entries
}

// isFormForAgents reports whether an agent's own name says that its file is only there to be copied.
func isFormForAgents(id string) bool {
	name := strings.Trim(strings.ToLower(path.Base(id)), "_")
	return name == "template" || name == "agent-template" || name == "agent_template"
}
