package opencode

import (
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// ListedPlugin is an item in a config's list of plugins.
type ListedPlugin struct {
	// Options is nil if it is given none.
	Spec, Options *source.Node
	// File is where the spec leads. Its Path is empty for a package, and for a path that cannot be followed.
	File workspace.Entry
}

// ListedPlugins returns the plugins that a config lists.
func (s *Setup) ListedPlugins(l *Layer) []ListedPlugin {
	return s.pluginsAmong(l.inEitherDialect("plugin"), l.Dir)
}

// TerminalPlugins returns the plugins that the terminal interface loads from its own configs.
func (s *Setup) TerminalPlugins() []ListedPlugin {
	var plugins []ListedPlugin
	for _, config := range s.TerminalConfigs() {
		root := config.Doc.Root
		for _, list := range []*source.Node{root.Get("plugin"), root.Get("tui", "plugin"), root.Get("plugins")} {
			plugins = append(plugins, s.pluginsAmong(list.Elements(), config.dir)...)
		}
	}
	return plugins
}

// pluginsAmong reads the items of a plugin list in a folder's config.
func (s *Setup) pluginsAmong(items []*source.Node, dir workspace.Entry) []ListedPlugin {
	var plugins []ListedPlugin
	for _, item := range items {
		spec, options := pluginParts(item)
		if spec == nil {
			continue
		}
		plugin := ListedPlugin{Spec: spec, Options: options}
		path := strings.TrimPrefix(spec.Text, "file://")
		isPath := words.HasAnyPrefix(path, s.Generation.pluginPathStarts...)
		if isPath && !spec.Unknown && !strings.Contains(path, "%") {
			plugin.File = s.Tree().Find(dir, path)
		}
		plugins = append(plugins, plugin)
	}
	return plugins
}

// pluginParts reads "name", ["name", {options}] or {"package", "options"}.
func pluginParts(item *source.Node) (spec, options *source.Node) {
	if pair := item.Elements(); len(pair) == 2 {
		return pair[0], pair[1]
	}
	if item.Is(source.Object) {
		return item.Get("package"), item.Get("options")
	}
	return item, nil
}

// HasPlugins reports whether the setup lists or holds any. A plugin can add agents, providers and models.
func (s *Setup) HasPlugins() bool {
	for _, layer := range s.Layers {
		if len(layer.inEitherDialect("plugin")) > 0 {
			return true
		}
	}
	return len(s.FilesIn("plugin", "plugins")) > 0
}
