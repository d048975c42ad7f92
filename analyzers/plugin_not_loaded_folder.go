package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

// checkPluginFolder finds a V1 plugin in a folder of its own. V1 does not look there, and V2 does not load its form.
func (p *Pass) checkPluginFolder(dir workspace.Entry) {
	if dir.Kind != workspace.Dir || p.isNamedAsFolder(dir) {
		return
	}
	for _, name := range []string{"index.ts", "index.js"} {
		index := p.Tree().Child(dir, name)
		if index.Kind != workspace.File || formOfV1Alone(p.Text(index).Text) == nil {
			continue
		}
		if p.Generation.PluginsAreFolders {
			if p.Tree().Child(dir, "package.json").Kind == workspace.Missing { // which may name another entry point
				p.checkPluginForm(index)
			}
			continue
		}
		p.Report(finding.Finding{
			At:      p.StartOf(index),
			Message: "OpenCode V1 loads only the files at the top of the plugins folder",
			Advice:  `list its path under "plugin", or export it from a file up there`,
			Habit:   "plugin in a folder",
		})
	}
}

// isNamedAsFolder reports whether a config or a plugin beside the folder may lead into it.
func (p *Pass) isNamedAsFolder(dir workspace.Entry) bool {
	isInModule := func(e workspace.Entry) bool { return isModule(e) && strings.Contains(p.Text(e).Text, "/"+dir.Name) }
	isInLayer := func(l *opencode.Layer) bool { return l.IsConfig() && strings.Contains(l.Doc.File.Text, dir.Name) }
	isForTerminal := func(plugin opencode.ListedPlugin) bool { return strings.Contains(plugin.Spec.Text, dir.Name) }
	return slices.ContainsFunc(p.FilesIn("plugin", "plugins"), isInModule) ||
		slices.ContainsFunc(p.Layers, isInLayer) || slices.ContainsFunc(p.TerminalPlugins(), isForTerminal)
}
