package opencode

import (
	"path"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// This file finds the agents and skills that lie in a wrong place. Such a place has other uses too,
// so only what a file holds can show that it was meant for OpenCode.

var (
	agentFolders = []string{"agent", "agents"}
	// otherToolsFolders are those from which OpenCode takes skills, and nothing else.
	otherToolsFolders = []string{".agents", ".claude"}
)

// misplacedSearch is a config folder, or else a project or a home with other tools' folders in it.
type misplacedSearch struct {
	dir            workspace.Entry
	isConfigFolder bool
}

// misplacedFiles leaves out those that load after all, and the sources and copies of those that do.
func (s *Setup) misplacedFiles() []Overlooked {
	var searches []misplacedSearch
	for _, folder := range s.ConfigFolders {
		searches = append(searches, misplacedSearch{dir: folder.Dir, isConfigFolder: true})
	}
	for _, dir := range slices.Concat(s.SearchPath.Projects, s.SearchPath.Homes) {
		searches = append(searches, misplacedSearch{dir: dir})
	}
	var files []Overlooked
	for _, search := range searches {
		for _, file := range remembered(s.loader, search, s.loader.misplacedIn) {
			if !s.hasInItsPlace(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

func (s *Setup) hasInItsPlace(file Overlooked) bool {
	if file.Kind == SkillOutsideSkills {
		return s.Skills.ByID(path.Base(path.Dir(file.Path))) != nil || s.Skills.Reads(file.File.Real)
	}
	id := strings.TrimSuffix(file.File.Name, path.Ext(file.File.Name))
	declaresIt := func(l *Layer) bool {
		return !l.IsConfig() && path.Base(l.ID) == id || l.IsConfig() && s.Agent(id) != nil && hasAgentEntry(l, id)
	}
	return s.layersUse(file.File.Real) || slices.ContainsFunc(s.Layers, declaresIt)
}

func hasAgentEntry(l *Layer, id string) bool {
	return l.Doc.Root.Get("agent", id) != nil || l.Doc.Root.Get("agents", id) != nil
}

func (l *Loader) misplacedIn(search misplacedSearch) []Overlooked {
	dir := search.dir
	if dir.Kind != workspace.Dir {
		return nil
	}
	if !search.isConfigFolder {
		var files []Overlooked
		for _, name := range otherToolsFolders {
			folder := l.tree.Child(dir, name)
			files = slices.Concat(files, l.agentsBelow(folder, AgentOutsideAgents), l.skillsInSingular(folder))
		}
		if l.tree.Live() { // a repository may install that folder as the global one
			files = append(files, l.agentsBelow(l.tree.Child(dir, "opencode"), AgentOutsideAgents)...)
		}
		return files
	}
	files := l.agentsAmong(l.filesEnding(dir, ".md"), "", AgentOutsideAgents)
	// A repository that is the global folder is also a project, and may hold skills for others to install.
	isRepository := dir.Real == l.tree.Root
	entries, _ := l.tree.List(dir) // the walk for agents reports one that cannot be listed
	for _, e := range entries {
		switch {
		case e.Kind != workspace.Dir:
		case slices.Contains(agentFolders, e.Name):
			files = append(files, l.agentsAmong(l.filesEnding(e, ".json", ".jsonc"), e.Name, NotMarkdown)...)
		case isRepository || e.Name == "skill" || e.Name == "skills":
		case e.Name == ".opencode":
			files = append(files, l.inInnerProject(dir, e)...)
		case slices.Contains(workspace.WrappingFolders, e.Name):
			files = append(files, l.agentsBelow(e, AgentOutsideAgents)...)
		default:
			files = append(files, l.skillIn(e)...)
		}
	}
	return files
}

// inInnerProject looks at a .opencode in a config folder. Whoever has agents in the right place as well
// keeps these for working on the folder itself.
func (l *Loader) inInnerProject(outer, inner workspace.Entry) []Overlooked {
	hasAgents := func(name string) bool { return present(l.tree.Child(outer, name)) }
	if slices.ContainsFunc(agentFolders, hasAgents) {
		return nil
	}
	return firstOnly(l.agentsBelow(inner, InInnerProject))
}

func (l *Loader) agentsBelow(dir workspace.Entry, kind OverlookedKind) []Overlooked {
	if dir.Kind != workspace.Dir {
		return nil
	}
	var files []Overlooked
	for _, name := range agentFolders {
		if folder := l.tree.Child(dir, name); folder.Kind == workspace.Dir {
			files = append(files, l.agentsAmong(l.filesEnding(folder, ".md"), path.Join(dir.Name, name), kind)...)
		}
	}
	return files
}

func (l *Loader) agentsAmong(entries []workspace.Entry, folder string, kind OverlookedKind) []Overlooked {
	var files []Overlooked
	for _, e := range entries {
		if isAgentOfOpenCode(l.settingsIn(e, "permission", "mode", "tools")) {
			files = append(files, Overlooked{Kind: kind, Path: path.Join(folder, e.Name), File: e})
		}
	}
	return files
}

// settingsIn parses a file's frontmatter, or its JSON, if its text has one of the keys.
func (l *Loader) settingsIn(e workspace.Entry, keys ...string) *source.Node {
	isMarkdown := path.Ext(e.Name) == ".md"
	read := l.tree.Read
	if isMarkdown {
		read = l.tree.ReadFrontmatter
	}
	file, err := read(e)
	switch {
	case err != nil || !words.HasAnyPart(file.Text, keys...):
		return nil
	case isMarkdown:
		return source.Reader{}.Frontmatter(file).Root
	default:
		return source.ParseJSONC(file, source.Substitutions{}).Root
	}
}

// isAgentOfOpenCode reports whether settings have a key in a form that only OpenCode gives it.
func isAgentOfOpenCode(root *source.Node) bool {
	isSwitchedOff := func(tool *source.Node) bool { return tool.IsFalse() }
	hasEffect := func(rule *source.Node) bool { return rule.Get("effect") != nil }
	return slices.Contains([]string{"subagent", "primary"}, root.Get("mode").Str()) ||
		RestrictionsIn(root.Get("permission")).Count > 0 ||
		slices.ContainsFunc(root.Get("permissions").Elements(), hasEffect) ||
		slices.ContainsFunc(root.Get("tools").Entries(), isSwitchedOff)
}

// skillsInSingular looks at a folder named skill, which OpenCode reads only in its own config folders.
func (l *Loader) skillsInSingular(otherTools workspace.Entry) []Overlooked {
	var files []Overlooked
	entries, _ := l.tree.List(l.tree.Child(otherTools, "skill")) // there is hardly ever one
	for _, e := range entries {
		for _, file := range l.skillIn(e) {
			file.Path = path.Join(otherTools.Name, "skill", file.Path)
			files = append(files, file)
		}
	}
	return files
}

// skillIn returns a folder's skill file, if that has a skill's frontmatter.
func (l *Loader) skillIn(dir workspace.Entry) []Overlooked {
	file := l.tree.Child(dir, registry.FileName)
	if file.Kind != workspace.File || l.settingsIn(file, "description").Get("description") == nil {
		return nil
	}
	return []Overlooked{{Kind: SkillOutsideSkills, Path: path.Join(dir.Name, file.Name), File: file}}
}
