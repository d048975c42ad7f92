package inventory

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

func (l *lister) plugins() {
	packages := map[string]*Entry{}
	for _, list := range l.each("plugin", "plugins") {
		if list.Kind == source.Opaque {
			l.addValue(Plugin, list.Name(), list.Node)
		}
	}
	for _, layer := range l.Layers {
		for _, plugin := range l.ListedPlugins(layer) {
			l.listedPlugin(plugin, packages)
		}
	}
	inTerminal := map[string]*Entry{} // it loads its own, whatever versions the server does
	for _, plugin := range l.TerminalPlugins() {
		l.listedPlugin(plugin, inTerminal)
	}
	for _, file := range l.codeIn("plugin", "plugins") {
		isListed := slices.ContainsFunc(l.entries, func(e *Entry) bool {
			return e.Kind == Plugin && e.written == l.pathOf(file)
		})
		if !isListed && (file.Kind != workspace.Dir || l.loading.loadsPluginFolders) {
			entry := l.addFile(Plugin, baseName(file.Name), file)
			l.blockIfDenied(entry, opencode.UsePlugin, filepath.ToSlash(file.Path))
		}
	}
}

// listedPlugin lists one item of a plugin list. packages holds the earlier ones, by name.
func (l *lister) listedPlugin(plugin opencode.ListedPlugin, packages map[string]*Entry) {
	text := written(plugin.Spec)
	var entry *Entry
	switch {
	case plugin.IsSwitch(l.Generation) && !plugin.Spec.Substituted:
		return
	case isPath(text) || plugin.File.Path != "":
		entry = l.pluginAtPath(plugin)
	default:
		download := npmPackage(text)
		earlier := packages[download.Name]
		if earlier != nil && (l.loading.keepsLastPlugin || earlier.written == text) {
			l.entries = slices.DeleteFunc(l.entries, func(e *Entry) bool { return e == earlier })
		}
		entry = l.addValue(Plugin, download.Name, plugin.Spec)
		entry.Downloads = []Download{download}
		packages[download.Name] = entry
		l.blockIfDenied(entry, opencode.UsePlugin, download.Name)
	}
	if options := plugin.Options; options != nil && len(options.Items) > 0 {
		entry.environment = canonical(options)
	}
}

func isPath(spec string) bool {
	return filepath.IsAbs(spec) || words.HasAnyPrefix(spec, "./", "../", "/", "~/", "file:", "{env:HOME}/")
}

func (l *lister) pluginAtPath(plugin opencode.ListedPlugin) *Entry {
	spec := plugin.Spec
	file := plugin.File
	name := strings.TrimPrefix(strings.TrimPrefix(spec.Written(), "file:"), "//")
	if file.Path == "" { // it may start from the home folder
		file = l.locate(name)
	}
	if file.Kind != workspace.File && file.Kind != workspace.Dir {
		entry := l.addValue(Plugin, baseName(name), spec)
		entry.Unseen = true
		return entry
	}
	entry := l.addFile(Plugin, baseName(name), file)
	entry.At = spec.Span
	l.blockIfDenied(entry, opencode.UsePlugin, filepath.ToSlash(file.Path))
	return entry
}

func (l *lister) customTools() {
	for _, file := range l.codeIn("tool", "tools") {
		if file.Kind != workspace.Dir {
			l.addFile(Tool, baseName(file.Name), file)
		}
	}
}

// codeIn lists what may be code in some subfolders of each config folder. A
// subfolder that cannot be searched stands for all that it may hold.
func (l *lister) codeIn(subfolders ...string) []workspace.Entry {
	var found []workspace.Entry
	for _, folder := range l.ConfigFolders {
		if folder.Dir.Kind != workspace.Dir { // one that cannot be seen is a gap of its own
			continue
		}
		for _, name := range subfolders {
			dir := l.Tree().Child(folder.Dir, name)
			files, err := l.Tree().List(dir)
			if err != nil || dir.Kind == workspace.Unknown {
				dir.Kind = workspace.Unknown
				files = []workspace.Entry{dir}
			}
			for _, file := range files {
				if l.mayBeModule(file) && !slices.ContainsFunc(found, sameFileAs(file)) {
					found = append(found, file)
				}
			}
		}
	}
	return found
}

func sameFileAs(file workspace.Entry) func(workspace.Entry) bool {
	return func(other workspace.Entry) bool { return other.Real == file.Real }
}

func (l *lister) mayBeModule(file workspace.Entry) bool {
	extension := path.Ext(file.Name)
	if file.Kind != workspace.Dir {
		return extension == ".js" || extension == ".ts" || extension == "" && file.Kind == workspace.Unknown
	}
	// A folder without an entry point only holds what other plugins import.
	files, _ := l.Tree().List(file) // one that cannot be read loads nothing
	return slices.ContainsFunc(files, func(inside workspace.Entry) bool {
		return slices.Contains([]string{"package", "index", "server", "tui", "gui"}, baseName(inside.Name))
	})
}

func baseName(file string) string {
	name := path.Base(filepath.ToSlash(file))
	return strings.TrimSuffix(name, path.Ext(name))
}
