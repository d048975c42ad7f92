package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/schema"
	"ocvet/internal/spelling"
)

// This file is the part of invalid-value about names of themes, keys and plugins that lead to nothing.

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
		switch {
		case !isPlain(plugin.Spec):
		case strings.TrimSpace(plugin.Spec.Text) == "":
			p.failsLater(plugin.Spec, "this entry is empty, so it names no plugin", "remove it, or write the plugin's name")
		case fromMarketplace().MatchString(plugin.Spec.Text):
			p.failsLater(plugin.Spec, "OpenCode takes the name of this Claude Code marketplace for a version on npm",
				"name the plugin's package for OpenCode, if it has one")
		}
	}
}

var fromMarketplace = lazy.Regexp(`^[\w-]+@(claude-[\w-]+|[\w-]+-(marketplace|plugins))$`)

// OpenCode's modifiers are ctrl, shift, alt, super, hyper and their other names, each with a + after it.
var (
	foreignModifier = lazy.Regexp(`(?i)(?:^|[+,>\s])(cmd|command|win|windows|opt)\+.`)
	hyphenatedKey   = lazy.Regexp(`(?i)(?:^|[+,>\s])(ctrl|control|shift|alt|meta|super)-\w`)
)

func (p *Pass) checkKeybinds(config *opencode.TerminalConfig) {
	for n := range config.Doc.Root.Get("keybinds").All() {
		var f finding.Finding
		switch {
		case !isPlain(n):
			continue
		case foreignModifier().MatchString(n.Text):
			f = laterFailure(n, "OpenCode has no modifier of that name, so this binding does not work",
				`write "super" for the Command or Windows key, and "alt" for Option`)
		case hyphenatedKey().MatchString(n.Text):
			f = laterFailure(n, "OpenCode takes no hyphen after a modifier, so this binding does not work",
				`write a plus, as in "ctrl+x"`)
		default:
			continue
		}
		f.Habit = f.Advice
		p.Report(f)
	}
}
