package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/schema"
	"ocvet/internal/spelling"
)

// This file is the part of invalid-value about names of themes and plugins that lead to nothing.

func (p *Pass) checkThemeName(config *opencode.TerminalConfig) {
	name := config.Theme()
	if !isPlain(name) || name.Text == "" || slices.ContainsFunc(config.Problems, schema.Problem.Rejects) {
		return
	}
	themes := p.ThemeNames()
	if slices.Contains(themes, name.Text) {
		return
	}
	f := finding.Finding{
		At:      name.Span,
		Level:   finding.Note,
		Message: fmt.Sprintf("%q names no theme that is built in or %s", name.Text, p.visible()),
		Advice:  "choose one with /themes, or add its file to the themes folder",
		Detail:  keyPath(name),
	}
	meant := spelling.Closest(name.Text, themes)
	if meant != "" {
		f.Advice = fmt.Sprintf("write %q", meant)
	}
	// Otherwise a plugin, or a file outside the repository, may add the theme.
	if meant != "" || p.Live() && !p.HasPlugins() && len(p.TerminalPlugins()) == 0 {
		f.Level = finding.Warning
	}
	p.Report(f)
}

func (p *Pass) checkPluginNames(plugins []opencode.ListedPlugin) {
	for _, plugin := range plugins {
		if isPlain(plugin.Spec) && strings.TrimSpace(plugin.Spec.Text) == "" {
			p.failsLater(plugin.Spec, "this entry is empty, so it names no plugin", "remove it, or write the plugin's name")
		}
	}
}
