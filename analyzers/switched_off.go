package analyzers

import (
	"slices"

	"ocvet/internal/finding"
	"ocvet/internal/source"
)

// quietenSwitchedOff makes a note of each warning inside an MCP server that is off, as nothing uses its values.
func (p *Pass) quietenSwitchedOff(findings []*finding.Finding) {
	isWarning := func(f *finding.Finding) bool { return f.Level == finding.Warning }
	if len(p.servers) == 0 || !slices.ContainsFunc(findings, isWarning) {
		return
	}
	off := map[*source.File][]source.Span{}
	for _, server := range p.MCPServers() {
		for _, entry := range server.Entries {
			if server.Off {
				off[entry.File] = append(off[entry.File], entry.Span)
			}
		}
	}
	for _, f := range findings {
		holdsIt := func(entry source.Span) bool { return entry.Holds(f.At) }
		if isWarning(f) && slices.ContainsFunc(off[f.At.File], holdsIt) {
			f.Level = finding.Note
		}
	}
}
