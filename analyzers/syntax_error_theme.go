package analyzers

import (
	"encoding/json"
	"errors"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/source"
)

// checkTheme is the part of syntax-error about a theme, which OpenCode reads as strict JSON, unlike a config.
func (p *Pass) checkTheme(file *source.File) {
	if file.Template || file.Empty() { // an empty one may only be unreadable
		return
	}
	text := strings.TrimPrefix(file.Text, source.BOM)
	fault, isBroken := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage)))
	at := file.Start()
	switch {
	case isBroken:
		at.Start = len(file.Text) - len(text) + int(fault.Offset) - 1
		at.End = at.Start
	case text == file.Text: // it has no BOM either
		return
	}
	p.Report(finding.Finding{
		At:      at,
		Level:   finding.Warning,
		Message: "OpenCode loads none of your themes, since this one is not strict JSON",
		Advice:  "mend it here; a theme may have no comments, trailing commas or BOM",
	})
}
