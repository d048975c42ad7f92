package analyzers

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/lazy"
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

// checkPluginForm finds a module that is plainly the other generation's, or neither's. A helper module is no plugin.
func (p *Pass) checkPluginForm(e workspace.Entry) {
	if e.Kind != workspace.File {
		return
	}
	file := p.Text(e)
	at, f := p.faultOfForm(file.Text)
	if at == nil && p.Generation == opencode.V1 {
		at, f = faultOfExports(file.Text)
	}
	if at == nil || p.servesAnotherPlugin(e) {
		return
	}
	f.At = source.Span{File: file, Start: at[0], End: at[1]}
	p.Report(f)
}

// faultOfForm returns where a module exports a plugin that does not load, or nil.
func (p *Pass) faultOfForm(text string) ([]int, finding.Finding) {
	if at, cause := formOfNeither(text); at != nil {
		return at, finding.Finding{
			Message: "neither generation loads this plugin: " + cause,
			Advice:  "export a default object with an id and, for V2, a setup function or, for V1, a server function",
			Habit:   cause,
		}
	}
	f := finding.Finding{
		Message: fmt.Sprintf("this plugin is in %s's form, which OpenCode %s does not load",
			p.Generation.Other(), p.Generation),
		Habit: "other generation's plugin",
	}
	var at []int
	if p.Generation == opencode.V1 {
		at = formOfV2Alone(text)
		f.Advice = "add a server function to its default export, or run V2"
	} else {
		at = formOfV1Alone(text)
		f.Advice = "export a default object with an id and a setup function"
		// A plugin's own function is a better place than a helper beside it, or the line that passes it on.
		if at != nil {
			if own := exportsPluginFunction().FindStringIndex(text); own != nil {
				at = own
			}
		}
	}
	if !p.isSureOfGeneration() {
		f.Level = finding.Note
		f.Advice = fmt.Sprintf(`if you run %s, write "host": %q in the settings; else %s`,
			p.Generation.Other(), p.Generation.Other().Name, strings.TrimSuffix(f.Advice, ", or run V2"))
	}
	return at, f
}

// formOfNeither returns where a module exports a default object that is meant as a plugin, and what it lacks.
func formOfNeither(text string) (at []int, cause string) {
	export := defaultExportOf(text)
	switch {
	case export == nil || export.members == "" || export.hasServer():
		return nil, ""
	case export.hasSetup() && !export.hasID():
		return []int{export.start, export.end}, "its default export has no id"
	case !export.hasSetup() && export.hasHook():
		return []int{export.start, export.end}, "its default export is the hooks themselves"
	default:
		return nil, ""
	}
}

// formOfV2Alone returns where a module exports a plugin that only V2 loads, or nil. Beside such an
// object, V1 loads no exported function either.
func formOfV2Alone(text string) []int {
	if !strings.Contains(text, "setup") && !strings.Contains(text, "effect") {
		return nil
	}
	if export := defaultExportOf(text); export != nil && export.hasSetup() && !export.hasServer() {
		return []int{export.start, export.end}
	}
	return nil
}

// formOfV1Alone returns where a module exports a plugin that only V1 loads, or nil.
func formOfV1Alone(text string) []int {
	export := defaultExportOf(text)
	if export == nil {
		return namedPluginIn(text)
	}
	switch {
	case export.isFunction:
		return []int{export.start, export.end}
	case export.members == "" || export.hasSetup():
		return nil
	case export.hasServer() || export.isCommonJS && hasSignOfV1(text):
		return []int{export.start, export.end}
	default:
		return namedPluginIn(text)
	}
}

// namedPluginIn returns where a module exports a V1 plugin by name, or nil.
func namedPluginIn(text string) []int {
	if !hasSignOfV1(text) {
		return nil
	}
	if at := exportsFunction().FindStringIndex(text); at != nil {
		return at
	}
	return exportsList().FindStringIndex(text)
}

// takesContextOfV1 matches a function that picks from what V1 hands to a plugin.
var takesContextOfV1 = lazy.Regexp(`async (?:function ?[\w$]* ?)?` +
	`\(\{\s*(?:\$|project|client|directory|worktree)\s*[,}]`)

// hasSignOfV1 tells a plugin from a helper that exports functions too: it has V1's types or context, or returns hooks.
func hasSignOfV1(text string) bool {
	signs := []string{
		"@opencode-ai/plugin", "tool.execute.", `"chat.`, `'chat.`, "shell.env\"", "shell.env'",
		"permission.ask", "event: async", "async event(",
	}
	return words.HasAnyPart(text, signs...) || returnsHooks().MatchString(text) || takesContextOfV1().MatchString(text)
}

var (
	returnsHooks = lazy.Regexp(`async \([^()]*\) => \(\{|\{\s*event:`)
	hasV2Entry   = lazy.Regexp(`\b(?:setup|effect)\b\s*[:(,}]`)
)

// servesAnotherPlugin reports whether a file is imported as a helper, or by a plugin that may adapt it.
func (p *Pass) servesAnotherPlugin(e workspace.Entry) bool {
	mayBeHelper := p.Generation == opencode.V1 || !hasSignOfV1(p.Text(e).Text)
	stem := "./" + strings.TrimSuffix(e.Name, path.Ext(e.Name))
	names := []string{"/" + e.Name + `"`, "/" + e.Name + "'", stem + `"`, stem + "'", stem + ".js"}
	return slices.ContainsFunc(p.FilesIn("plugin", "plugins"), func(other workspace.Entry) bool {
		isTest := strings.Contains(other.Name, ".test.") || strings.Contains(other.Name, ".spec.")
		if !isModule(other) || isTest || other.Real == e.Real {
			return false
		}
		text := p.Text(other).Text
		return words.HasAnyPart(text, names...) && (mayBeHelper || hasV2Entry().MatchString(text))
	})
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
