package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/words"
)

// ConfigNames are the config files of a folder, in the order that they load.
var ConfigNames = []string{"opencode.json", "opencode.jsonc"}

// WrappingFolders are what people put between a config folder and its contents.
var WrappingFolders = []string{".opencode", "opencode", "config", ".config"}

var (
	// contentFolders hold a config folder's agents, skills and commands.
	contentFolders = []string{"agent", "agents", "mode", "modes", "skill", "skills", "command", "commands"}
	// codeFolders hold its plugins and custom tools.
	codeFolders = []string{"plugin", "plugins", "tool", "tools"}
	// configEndings end the name of a config, be it the right one or not.
	configEndings = []string{".json", ".jsonc", ".json5", ".yaml", ".yml", ".toml"}
	// programFiles show that a folder holds a program's source.
	programFiles = []string{
		"go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "requirements.txt", "pom.xml", "build.gradle",
		"build.gradle.kts", "Gemfile", "composer.json", "CMakeLists.txt", "mix.exs", "Package.swift",
		"pubspec.yaml", "deno.json", "src",
	}
)

// classify records a folder in each role that it has.
func (w *walk) classify(dir *folder, children []child) {
	has := w.signsIn(dir, children)
	dir.global = w.isGlobal(dir, has)
	if dir.global {
		w.record(&w.globals, dir)
	} else if dir.Name == "opencode" && !w.hints.Exact {
		w.record(&w.loose, dir)
	}
	isUndecided := !dir.global && !w.hints.Exact && dir.Name != ".opencode"
	if isUndecided && w.isLaidOutAsGlobal(dir, has) && w.tree.holdsAgents(dir.Entry) {
		w.record(&w.unnamed, dir)
	}
	if w.isProject(dir, has) {
		w.record(&w.projects, dir)
	}
}

// signs say which of OpenCode's own names a folder holds.
type signs struct {
	// config is set for opencode.json(c), and dotFolder for a .opencode that holds a setup.
	config, dotFolder bool
	// lesser is set for anything else of OpenCode's: a .opencode with only side files, or a misnamed config at the root.
	lesser bool
	// amongData is set if the folder is mostly JSON files, as one of translations or of manifests is.
	amongData bool
}

func (w *walk) signsIn(dir *folder, children []child) signs {
	isOpenCodes := func(c child) bool { return strings.Contains(c.name, "opencode") }
	if dir.parent != nil && !slices.ContainsFunc(children, isOpenCodes) {
		return signs{}
	}
	dotFolder := w.tree.Child(dir.Entry, ".opencode")
	misnamed := dir.parent == nil && slices.ContainsFunc(children, func(c child) bool {
		return isMisnamedConfig(c) && w.tree.holdsAny(dir.Entry, c.name)
	})
	return signs{
		config:    w.tree.holdsAny(dir.Entry, ConfigNames...),
		dotFolder: w.tree.holdsSetup(dotFolder),
		lesser:    misnamed || w.tree.holdsSideFiles(dotFolder) || dir.parent == nil && w.tree.holdsStrays(dotFolder),
		amongData: isMostlyJSON(children),
	}
}

func isMostlyJSON(children []child) bool {
	const fewest = 4
	count := 0
	for _, c := range children {
		if filepath.Ext(c.name) == ".json" {
			count++
		}
	}
	return count >= fewest && 4*count >= 3*len(children)
}

func (w *walk) isGlobal(dir *folder, has signs) bool {
	switch {
	case slices.Contains(w.hints.Globals, dir.Path):
		return true
	case w.hints.Exact:
		return false
	case dir.Name == "opencode" && has.dotFolder && dir.home() == nil && !w.tree.holdsAny(dir.Entry, contentFolders...):
		return false // all that it has is laid out as a project's
	case dir.Name == "opencode":
		return has.config || w.isGlobalWithoutConfig(dir)
	case dir.Name == ".opencode":
		return dir.parent == nil && w.tree.holdsSetup(dir.Entry)
	default:
		return dir.parent == nil && w.isLaidOutAsGlobal(dir, has)
	}
}

func (w *walk) isLaidOutAsGlobal(dir *folder, has signs) bool {
	return has.config && !has.dotFolder && w.tree.holdsAny(dir.Entry, contentFolders...) && !w.tree.isProgram(dir.Entry)
}

// isGlobalWithoutConfig judges a folder named opencode, which may also be a skill or a program.
func (w *walk) isGlobalWithoutConfig(dir *folder) bool {
	if dir.home() != nil && w.tree.holdsSideFiles(dir.Entry) {
		return true
	}
	if dir.isAtUsualPlace() && w.tree.mentions(dir.Entry, "config.json", "opencode.ai/config") {
		return true // V1 reads that name too
	}
	if dir.parent != nil && dir.parent.Name == "src" {
		return false
	}
	// Many programs keep a plugin for OpenCode somewhere in a folder of that name.
	holds := w.tree.holdsAny(dir.Entry, contentFolders...) || dir.isAtUsualPlace() && w.tree.holdsSetup(dir.Entry)
	return holds && !w.tree.holdsAny(dir.Entry, "SKILL.md") && !w.tree.isProgram(dir.Entry)
}

func (w *walk) isLinkedGlobal(dir *folder) bool {
	if slices.Contains(w.hints.Globals, dir.Path) {
		return true
	}
	return !w.hints.Exact && dir.Name == "opencode" && w.tree.holdsSetup(dir.Entry)
}

func (w *walk) isProject(dir *folder, has signs) bool {
	switch {
	case has.dotFolder:
		return true
	case dir.global:
		return false
	case has.lesser:
		return true
	case w.hints.Exact && dir.parent == nil && len(w.hints.Globals) < 2:
		return true
	case !has.config || dir.Name == ".opencode":
		return false
	case w.hints.Exact || dir.parent == nil:
		return true
	case dir.Name == ".claude" && w.tree.configMentions(dir.Entry, []string{`"allow": [`, `"enabledPlugins"`}):
		return false // it is a copy of that tool's settings
	case has.amongData:
		return !dir.belongsToAnotherProgram() && w.tree.holdsEvidentConfig(dir.Entry)
	default:
		return !dir.belongsToAnotherProgram()
	}
}

// holdsEvidentConfig reports whether a folder's config names OpenCode's schema, or may restrict something.
func (t *Tree) holdsEvidentConfig(dir Entry) bool {
	return t.configMentions(dir, []string{"opencode.ai/config", "permis", `"deny"`, `"ask"`, `"tools"`})
}

// configMentions reports whether a folder's config has one of the texts, or cannot be read and so may have.
func (t *Tree) configMentions(dir Entry, texts []string) bool {
	return slices.ContainsFunc(ConfigNames, func(name string) bool { return t.mentions(dir, name, texts...) })
}

func (t *Tree) mentions(dir Entry, name string, texts ...string) bool {
	if !t.holdsAny(dir, name) {
		return false
	}
	file, err := t.Read(t.Child(dir, name))
	return err != nil || words.HasAnyPart(file.Text, texts...)
}

// belongsToAnotherProgram is true where opencode.json is a theme or a template
// that some other tool keeps for OpenCode.
func (f *folder) belongsToAnotherProgram() bool {
	if f.Name == "themes" || f.Name == "theme" {
		return true
	}
	for dir := f; dir.parent != nil && !dir.global; dir = dir.parent {
		if dir.parent.Name == ".config" {
			return true
		}
	}
	return false
}

func (t *Tree) holdsAny(dir Entry, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return t.Child(dir, name).Kind.exists() })
}

func (t *Tree) holdsSetup(dir Entry) bool {
	return t.holdsAny(dir, ConfigNames...) || t.holdsAny(dir, contentFolders...) || t.holdsAny(dir, codeFolders...)
}

// holdsSideFiles reports whether a config folder holds instructions, or any config that a person wrote.
func (t *Tree) holdsSideFiles(dir Entry) bool {
	entries, _ := t.List(dir) // the walk reports a folder that cannot be read
	return slices.ContainsFunc(entries, func(e Entry) bool {
		// OpenCode itself writes the package files, for its plugins.
		return e.Name == "AGENTS.md" || looksLikeConfig(e.Name) && !strings.HasPrefix(e.Name, "package")
	})
}

// holdsStrays reports whether a config folder has an agent at its top, or a skill or a setup one folder down.
func (t *Tree) holdsStrays(dir Entry) bool {
	entries, _ := t.List(dir) // the walk reports a folder that cannot be read
	return slices.ContainsFunc(entries, func(e Entry) bool {
		if e.Kind == File && filepath.Ext(e.Name) == ".md" {
			file, _ := t.ReadFrontmatter(e) // one that cannot be read shows nothing
			return strings.Contains(file.Text, "\npermission") || strings.Contains(file.Text, "\nmode: subagent")
		}
		wraps := slices.Contains(WrappingFolders, e.Name) && t.holdsSetup(e)
		return e.Kind == Dir && (wraps || t.holdsAny(e, "SKILL.md"))
	})
}

func looksLikeConfig(name string) bool { return slices.Contains(configEndings, filepath.Ext(name)) }

func isMisnamedConfig(c child) bool {
	name := strings.ToLower(c.name)
	isOpenCodes := strings.HasPrefix(strings.TrimPrefix(name, "."), "opencode.")
	return isOpenCodes && looksLikeConfig(name) && !slices.Contains(ConfigNames, c.name)
}

// sharedSkills returns a folder's skill folders that OpenCode shares with other tools.
func (t *Tree) sharedSkills(dir Entry) []Entry {
	folders := []Entry{t.Find(dir, ".claude/skills"), t.Find(dir, ".agents/skills")}
	return slices.DeleteFunc(folders, func(folder Entry) bool { return folder.Kind != Dir })
}

func (t *Tree) isProgram(dir Entry) bool {
	if t.holdsAny(dir, programFiles...) {
		return true
	}
	// OpenCode itself writes a package.json, for its plugins.
	manifest, err := t.Read(t.Child(dir, "package.json"))
	return err == nil && !strings.Contains(manifest.Text, `"@opencode`)
}
