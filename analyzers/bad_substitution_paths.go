package analyzers

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// This file is the part of bad-substitution about paths in settings that lead nowhere.

// canFollow reports whether a value is one path, and the view shows where it leads.
func (p *Pass) canFollow(n *source.Node) bool {
	path := n.Str()
	isOnePath := path != "" && !n.Unknown && !opencode.IsURL(path) && !strings.ContainsAny(path, "*?[{$")
	return isOnePath && (p.Live() || !opencode.IsAnchored(path))
}

// notThere is the finding about a path. It is a note in the repo view, since the file may be there once installed.
func (p *Pass) notThere(n *source.Node, what string) finding.Finding {
	f := finding.Finding{
		At:      n.Span,
		Message: fmt.Sprintf("the %s %q is not there, and OpenCode skips it without a word", what, n.Written()),
		Advice:  "create it or correct the path",
		Habit:   "not there",
	}
	if !p.Live() {
		f.Level = finding.Note
	}
	return f
}

// isForProjects reports whether a path is a relative one in a global config, which is looked for in each project.
func (p *Pass) isForProjects(layer *opencode.Layer, path string) bool {
	return p.IsGlobal(layer) && !opencode.IsAnchored(path)
}

// besideGlobalConfig is the finding about such a path to something that lies in the global folder.
func besideGlobalConfig(n *source.Node) finding.Finding {
	return finding.Finding{
		At:      n.Span,
		Message: fmt.Sprintf("OpenCode looks for %q in each project, not beside this config", n.Written()),
		Advice:  fmt.Sprintf("write %q", path.Join("~/.config/opencode", n.Written())),
		Habit:   "beside",
	}
}

func (p *Pass) checkInstructions(layer *opencode.Layer, n *source.Node) {
	switch {
	case !isPlain(n) || opencode.IsURL(n.Text):
	case isSentence(n.Text) && p.Instructions(n.Text).Kind == workspace.Missing:
		p.Report(finding.Finding{
			At:      n.Span,
			Message: "OpenCode takes this sentence for the path of a file, so the model never sees it",
			Advice:  "move it to AGENTS.md",
			Habit:   "sentence",
		})
	case p.Generation == opencode.V1 && opencode.IsAnchored(n.Text) && strings.Contains(filepath.Dir(n.Text), "*"):
		p.Report(finding.Finding{
			At:      n.Span,
			Message: "in a full path OpenCode V1 takes a wildcard only in the file's name, so this matches nothing",
			Advice:  "write an entry for each folder",
		})
	case p.canFollow(n):
		p.checkInstructionsFile(layer, n)
	case p.isForProjects(layer, n.Text) && p.matchesOnlyBesideConfig(n.Text):
		p.Report(p.patternBesideGlobalConfig(n))
	}
}

// matchesOnlyBesideConfig reports whether the folder that a pattern starts in is the global folder's, and no project's.
func (p *Pass) matchesOnlyBesideConfig(pattern string) bool {
	start, _, isPattern := strings.Cut(pattern, "*")
	folder := path.Dir(start)
	return isPattern && folder != "." && p.InGlobalFolder(folder) && p.Instructions(folder).Kind == workspace.Missing
}

func (p *Pass) patternBesideGlobalConfig(n *source.Node) finding.Finding {
	f := besideGlobalConfig(n)
	if p.Generation == opencode.V1 && strings.Contains(path.Dir(n.Text), "*") {
		f.Advice = "write an entry for each folder, from ~/.config/opencode and with a wildcard only in the file's name"
	}
	return f
}

// isSentence reports whether a text has too many words to be a path.
func isSentence(text string) bool {
	const fewestWords = 4
	return len(strings.Fields(text)) >= fewestWords && !slices.Contains([]string{".md", ".txt"}, filepath.Ext(text))
}

func (p *Pass) checkInstructionsFile(layer *opencode.Layer, n *source.Node) {
	path := n.Text
	found := p.Instructions(path).Kind
	forProjects := p.isForProjects(layer, path)
	switch {
	case found == workspace.Dir:
		p.Report(finding.Finding{
			At:      n.Span,
			Message: fmt.Sprintf("%q is a folder, and OpenCode reads only files as instructions", n.Written()),
			Advice:  fmt.Sprintf("write %q", strings.TrimSuffix(n.Written(), "/")+"/*.md"),
		})
	case found != workspace.Missing:
	case forProjects && p.InGlobalFolder(path) && !isAboutItsRepository(path):
		if filepath.Clean(path) != "AGENTS.md" { // which OpenCode reads there in any case
			p.Report(besideGlobalConfig(n))
		}
	default:
		f := p.notThere(n, "instructions file")
		if forProjects && isUsualProjectFile(path) {
			f.Level = finding.Note
		}
		p.Report(f)
	}
}

// isAboutItsRepository reports whether a file is one that the repository of a global folder may have for itself.
func isAboutItsRepository(path string) bool {
	return slices.Contains([]string{"CONTRIBUTING.md", "README.md"}, filepath.Clean(path))
}

// isUsualProjectFile reports whether a name is like CONTRIBUTING.md or .cursorrules, which some projects have.
func isUsualProjectFile(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".md")
	return name == strings.ToUpper(name) || strings.HasPrefix(filepath.Clean(path), ".")
}

func (p *Pass) checkSkillPath(layer *opencode.Layer, n *source.Node) {
	if folder, _, isPattern := strings.Cut(n.Str(), "*"); isPattern && isPlain(n) && !opencode.IsURL(n.Text) {
		p.Report(finding.Finding{
			At:      n.Span,
			Message: "OpenCode takes this for the name of one folder, and expands no wildcard in it",
			Advice:  fmt.Sprintf("write %q, all of which is searched", path.Dir(folder)),
		})
		return
	}
	if !p.canFollow(n) || p.Find(n.Text).Kind != workspace.Missing {
		return
	}
	isReadAnyway := slices.Contains([]string{"skill", "skills"}, filepath.Clean(n.Text))
	switch {
	case !p.isForProjects(layer, n.Text):
		p.Report(p.notThere(n, "skill folder"))
	case p.InGlobalFolder(n.Text) && !isReadAnyway:
		p.Report(besideGlobalConfig(n))
	}
}

func isMissing(plugin opencode.ListedPlugin) bool {
	return plugin.File.Path != "" && plugin.File.Kind == workspace.Missing
}

func (p *Pass) missingPlugin(plugin opencode.ListedPlugin) finding.Finding {
	f := p.notThere(plugin.Spec, "plugin")
	f.Message = fmt.Sprintf("the plugin %q is not there, so it does not load", plugin.Spec.Written())
	f.Advice = createTheFile
	return f
}

func (p *Pass) checkPluginPath(layer *opencode.Layer, plugin opencode.ListedPlugin) {
	if !isMissing(plugin) {
		return
	}
	f := p.missingPlugin(plugin)
	folder := filepath.Base(filepath.Dir(plugin.File.Path))
	name := filepath.Base(plugin.Spec.Text)
	isNamesake := func(file workspace.Entry) bool { return isModule(file) && file.Name == name }
	switch {
	case slices.ContainsFunc(p.FilesIn("plugin", "plugins"), isNamesake):
		f.Level = finding.Note
		f.Message = fmt.Sprintf("this path leads nowhere, but %s loads from the plugins folder", name)
		f.Advice = "remove this item"
	// Nothing installs files into a project's own plugin folder.
	case !p.IsGlobal(layer) && (folder == "plugin" || folder == "plugins"):
		f.Level = finding.Warning
	}
	p.Report(f)
}
