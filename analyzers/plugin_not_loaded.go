package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "plugin-not-loaded", Level: finding.Warning,
		Summary: "A plugin or a custom tool that is there, in a form that this generation does not load.",
		Doc: "A V1 plugin exports functions or a default object with a `server`, and a V2 plugin a default object " +
			"with an `id` and a `setup`. Neither " +
			"generation loads the other's form, and it says so only in its log. V2 also skips a listed plugin " +
			"whose path is a file, and all of a `tools` folder. Both load only `.js` and `.ts` files from a " +
			"`plugins` folder, and take a listed file for a package unless its path starts with `.` or `/`. " +
			"V1 does not look into that folder's subfolders, and drops a module of functions if it is in CommonJS " +
			"or also exports a constant.\n\n" +
			"The other generation's form is only a note if nothing but the files says which one runs, and they " +
			"have none of V2's keys.",
	},
	Bad:  config(`{ "plugins": [] }`).with("plugins/bell.js", "export const Bell = async () => ({})"),
	Good: config(`{ "plugins": [] }`).with("plugins/bell.js", `export default { id: "bell", setup() {} }`),
	Run:  findPluginsNotLoaded,
})

func findPluginsNotLoaded(p *Pass) {
	for _, file := range p.FilesIn("plugin", "plugins") {
		switch path.Ext(file.Name) {
		case ".js", ".ts":
			p.checkPluginForm(file)
		case ".mjs", ".cjs", ".mts":
			p.checkPluginExtension(file)
		case "":
			p.checkPluginFolder(file)
		case ".py", ".sh", ".rb", ".lua", ".go", ".jsx", ".tsx":
			p.checkOtherLanguage(file)
		}
	}
	for _, layer := range p.Layers {
		for _, plugin := range p.ListedPlugins(layer) {
			p.checkListedPlugin(plugin)
		}
	}
	if p.Generation.LoadsToolFiles || !p.isSureOfGeneration() {
		return
	}
	for _, file := range p.FilesIn("tool", "tools") {
		if isModule(file) && strings.Contains(p.Text(file).Text, "@opencode-ai/plugin") && !p.isListedPlugin(file) {
			p.Report(finding.Finding{
				At:      p.StartOf(file),
				Message: fmt.Sprintf("OpenCode %s loads no tools from this folder", p.Generation),
				Advice:  "add the tool from a plugin",
				Habit:   "tool file",
			})
		}
	}
}

// isSureOfGeneration reports whether it was named, or the files are V2's. V2 also runs files that are V1's.
func (p *Pass) isSureOfGeneration() bool { return !p.Guessed || p.Dialects.V2.Key != "" }

func isModule(file workspace.Entry) bool {
	return file.Kind == workspace.File && hasModuleExtension(file.Name)
}

func hasModuleExtension(name string) bool { return path.Ext(name) == ".js" || path.Ext(name) == ".ts" }

func (p *Pass) isListedPlugin(file workspace.Entry) bool {
	isIt := func(plugin opencode.ListedPlugin) bool { return plugin.File.Real == file.Real }
	return slices.ContainsFunc(p.Layers, func(layer *opencode.Layer) bool {
		return slices.ContainsFunc(p.ListedPlugins(layer), isIt)
	})
}

// checkPathAsPackage finds a path that OpenCode takes for the name of a package.
func (p *Pass) checkPathAsPackage(spec *source.Node) {
	text := spec.Str()
	f := finding.Finding{At: spec.Span, Message: "OpenCode takes this path for the name of a package"}
	switch {
	case !isPlain(spec) || !hasModuleExtension(text): // a folder after ~/ is installed as a package
		return
	case strings.HasPrefix(text, "file://.") && p.Generation == opencode.V1:
		f.Message = "a file:// address cannot be relative, so this plugin does not load"
		f.Advice = "leave out the file://"
	case strings.HasPrefix(text, "~/"):
		f.Advice = "write {env:HOME} in place of ~"
	case words.HasAnyPrefix(text, "plugin/", "plugins/", "src/", "dist/"):
		f.Advice = "start it with ./"
	default:
		return
	}
	p.Report(f)
}

func (p *Pass) checkListedPlugin(plugin opencode.ListedPlugin) {
	p.checkPathAsPackage(plugin.Spec)
	if plugin.File.Kind != workspace.File || !p.isSureOfGeneration() {
		return
	}
	isFoundAnyway := slices.ContainsFunc(p.FilesIn("plugin", "plugins"), func(file workspace.Entry) bool {
		return file.Real == plugin.File.Real && isModule(file)
	})
	switch {
	case isFoundAnyway:
	case p.Generation.PluginsAreFolders:
		p.Report(finding.Finding{
			At:      plugin.Spec.Span,
			Message: fmt.Sprintf("OpenCode %s skips a plugin whose path is a file", p.Generation),
			Advice:  "name its folder, or move the file into the plugins folder",
		})
	default:
		p.checkPluginForm(plugin.File)
	}
}

func (p *Pass) checkPluginExtension(e workspace.Entry) {
	text := p.Text(e).Text
	isPlugin := formOfV1Alone(text) != nil || hasV2Entry().MatchString(text)
	isNamed := slices.ContainsFunc(p.FilesIn("plugin", "plugins"), func(other workspace.Entry) bool {
		return isModule(other) && strings.Contains(p.Text(other).Text, e.Name)
	})
	isPackaged := strings.Contains(p.Text(p.Instructions("package.json")).Text, e.Name) // it is for others to install
	if isPlugin && !isNamed && !isPackaged && !p.isListedPlugin(e) {
		p.Report(finding.Finding{
			At:      p.StartOf(e),
			Message: "OpenCode loads only .js and .ts files from this folder",
			Advice:  "rename it",
		})
	}
}

// checkOtherLanguage finds a program among the plugins that no module or config names.
func (p *Pass) checkOtherLanguage(e workspace.Entry) {
	stem := strings.TrimSuffix(e.Name, path.Ext(e.Name)) // an import may leave out the extension
	modules := slices.DeleteFunc(p.FilesIn("plugin", "plugins", "tool", "tools"), func(other workspace.Entry) bool {
		return !isModule(other)
	})
	isInModule := func(module workspace.Entry) bool { return strings.Contains(p.Text(module).Text, stem) }
	isInLayer := func(layer *opencode.Layer) bool { return strings.Contains(layer.Doc.File.Text, e.Name) }
	isForTerminal := func(plugin opencode.ListedPlugin) bool { return strings.Contains(plugin.Spec.Text, e.Name) }
	if e.Kind != workspace.File || slices.ContainsFunc(modules, isInModule) || slices.ContainsFunc(p.Layers, isInLayer) ||
		slices.ContainsFunc(p.TerminalPlugins(), isForTerminal) {
		return
	}
	f := finding.Finding{
		At:      p.StartOf(e),
		Message: "OpenCode loads only .js and .ts files from this folder",
		Advice:  "run it from a plugin that is one, or move it out of the folder",
		Habit:   "other language",
	}
	// Beside plugins that work, or if it runs by itself, it is a script for people. JSX may be for the terminal.
	text := p.Text(e).Text
	runsByItself := strings.Contains(text, "#!/") || strings.Contains(text, "__main__")
	if len(modules) > 0 || runsByItself || strings.HasSuffix(e.Name, "sx") {
		f.Level = finding.Note
	}
	p.Report(f)
}
