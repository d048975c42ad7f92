package inventory

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// This file lists the private text that OpenCode itself puts before the model, past any rule for reading.

func (l *lister) privatePrompts() {
	for _, list := range l.each("instructions") {
		for _, value := range list.items() {
			l.addPathIfPrivate(value.Node, l.Instructions)
		}
	}
	for _, layer := range l.Layers {
		if layer.IsConfig() && len(layer.Doc.Placeholders) > 0 {
			l.placeholdersInPrompts(layer)
			l.filesInHeaders(layer)
		}
		for _, folder := range layer.SkillPaths() {
			l.addPathIfPrivate(folder, l.Find)
		}
	}
	for _, dir := range slices.Concat(l.SearchPath.Globals, l.SearchPath.Projects) {
		for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
			if file := l.Tree().Child(dir, name); l.linksOut(file) {
				l.add(Prompt, name, filepath.ToSlash(l.Tree().LinkTarget(file.Path)), l.StartOf(file))
			}
		}
	}
}

// skillsReadAnyway are the folders of the home folder from which OpenCode loads skills unasked.
var skillsReadAnyway = []string{"~/.claude/skills", "~/.agents/skills", "~/.config/opencode/skill"}

// addPathIfPrivate leaves out what is or may be an address, since that is a remote source.
func (l *lister) addPathIfPrivate(value *source.Node, find func(string) workspace.Entry) {
	name := strings.Replace(written(value), "{env:HOME}", "~", 1)
	isReadAnyway := words.HasAnyPrefix(path.Clean(name), skillsReadAnyway...)
	if !strings.Contains(name, "://") && !words.HasAnyPrefix(name, "{env:", "{file:", "{{") && !isReadAnyway {
		l.addIfPrivate(name, find, value.Span)
	}
}

func (l *lister) placeholdersInPrompts(layer *opencode.Layer) {
	for _, key := range []string{"agent", "agents", "mode", "command", "commands"} {
		for _, entry := range layer.KeptIn(layer.Setting(key)) {
			for _, field := range []string{"prompt", "system", "description", "template"} {
				if text := entry.Get(field); text != nil && text.Substituted {
					l.placeholdersIn(layer, text)
				}
			}
		}
	}
}

// filesInHeaders lists the files that go to a provider with each request, but for its own key.
func (l *lister) filesInHeaders(layer *opencode.Layer) {
	for _, key := range []string{"provider", "providers"} {
		for n := range layer.Setting(key).All() {
			isHeader := n.Substituted && n.Parent.Name() == "headers"
			if isHeader && strings.Contains(n.Source(), "{file:") && !secrets.IsName(n.Name()) {
				l.placeholdersIn(layer, n)
			}
		}
	}
}

func (l *lister) placeholdersIn(layer *opencode.Layer, text *source.Node) {
	fromConfig := func(name string) workspace.Entry {
		if opencode.IsAnchored(name) {
			return l.Find(name)
		}
		return l.Tree().Find(layer.Dir, name)
	}
	for _, placeholder := range layer.Doc.Placeholders {
		if !text.Holds(placeholder.Span) {
			continue
		}
		_, name, _ := strings.Cut(strings.TrimSuffix(placeholder.Source(), "}"), ":")
		switch {
		case !placeholder.IsFile && secrets.IsName(name) && name != "PWD":
			l.add(Prompt, placeholder.Source(), placeholder.Source(), placeholder.Span)
		case !placeholder.IsFile, text.Unknown && text.Name() == "template": // that template is listed as a command
		default:
			l.addIfPrivate(strings.Replace(name, "{env:HOME}", "~", 1), fromConfig, placeholder.Span)
		}
	}
}

// addIfPrivate lists a path or a pattern that names a secret, or leads out of the setup.
func (l *lister) addIfPrivate(name string, find func(string) workspace.Entry, at source.Span) {
	name = path.Clean(strings.ReplaceAll(name, `\`, "/"))
	file := find(name)
	switch {
	case l.linksOut(file):
		l.add(Prompt, name, filepath.ToSlash(l.Tree().LinkTarget(file.Path)), at)
	case secrets.MayBeFile(name) || l.leavesSetup(name, find):
		l.add(Prompt, name, name, at)
	}
}

// linksOut reports whether a file is a link to a secret, or to something that the repository lacks.
func (l *lister) linksOut(file workspace.Entry) bool {
	if file.Kind != workspace.Unknown && file.Path == file.Real {
		return false
	}
	target := filepath.ToSlash(l.Tree().LinkTarget(file.Path))
	return target != "" && (file.Kind == workspace.Unknown || secrets.MayBeFile(target) || secrets.MayBeFile(file.Real))
}

// leavesSetup reports whether a clean path lies outside both the repository and the global folder.
func (l *lister) leavesSetup(name string, find func(string) workspace.Entry) bool {
	hasDrive := strings.Index(name, ":/") == len("C")
	if !hasDrive && !words.HasAnyPrefix(name, "~/", "/", "../", "{env:") {
		return false
	}
	if wildcard := strings.IndexAny(name, "*?[{"); wildcard >= 0 {
		name = path.Dir(name[:wildcard])
	}
	found := find(name)
	if !l.Live() {
		isKept := found.Kind == workspace.File || found.Kind == workspace.Dir
		// An installer may put text in the global folder that the repository keeps elsewhere.
		isGlobalText := len(l.SearchPath.Globals) > 0 && strings.HasPrefix(name, "~/.config/opencode/") &&
			!strings.HasPrefix(path.Ext(name), ".json")
		return !isKept && !isGlobalText || name == "~" || name == "."
	}
	return !l.InProject(found.Path) && !workspace.Holds(l.ConfigDir.Path, found.Path)
}
