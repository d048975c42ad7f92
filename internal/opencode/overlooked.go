package opencode

import (
	"path"
	"slices"
	"strings"

	"ocvet/internal/spelling"
	"ocvet/internal/workspace"
)

// This file finds the files that lie where people expect OpenCode to look, and it does not.

// Overlooked is a file in a config folder that OpenCode does not read.
type Overlooked struct {
	Kind OverlookedKind
	// Path leads to it from its config folder, or from the project.
	Path string
	File workspace.Entry
	// Meant is the folder that a MisnamedFolder was to be.
	Meant string
}

// OverlookedKind says what a file seems to be meant as.
type OverlookedKind uint8

// The kinds.
const (
	// MisplacedInstructions is an AGENTS.md in another folder than the global one.
	MisplacedInstructions OverlookedKind = iota
	// MisnamedInstructions is the global instructions under another name than AGENTS.md.
	MisnamedInstructions
	// RulesFolder is the first Markdown file in a folder of rules, as other tools have.
	RulesFolder
	// MisplacedAgent is a Markdown file in a folder named subagents.
	MisplacedAgent
	// NotMarkdown is an agent or a command with another extension than .md.
	NotMarkdown
	// MisplacedTerminalConfig is V2's terminal config under another name, or in a project.
	MisplacedTerminalConfig
	// MisnamedFolder is the first file in a folder whose name is a slip for one that OpenCode searches.
	MisnamedFolder
	// IgnoreFile is a list of paths to keep from the agent, as other tools have. Neither generation has one.
	IgnoreFile
	// AboveGlobalFolder is a config in .config itself.
	AboveGlobalFolder
	// InDottedGlobalFolder is the first skill, agent, command or config in .config/.opencode.
	InDottedGlobalFolder
	// AgentOutsideAgents has the frontmatter of OpenCode's agents, and is in no folder that is searched for them.
	AgentOutsideAgents
	// SkillOutsideSkills is a skill whose folder is directly in a config folder.
	SkillOutsideSkills
	// InInnerProject is the first agent of a .opencode that is itself in a config folder.
	InInnerProject
	// MisnamedProjectInstructions is a project's instructions under a name that is nearly AGENTS.md.
	MisnamedProjectInstructions
	// HooksFile lists scripts to run around tool calls, as other tools have. Neither generation has one.
	HooksFile
)

// OverlookedFiles lists the files in the config folders that seem meant for OpenCode, and that no config names.
func (s *Setup) OverlookedFiles() []Overlooked {
	var files []Overlooked
	for _, folder := range s.ConfigFolders {
		isGlobal := s.isGlobalFolder(folder.Dir.Path)
		for _, file := range remembered(s.loader, folder, s.loader.overlookedIn) {
			isRead := isGlobal && (file.Path == "AGENTS.md" || file.Path == "cli.json")
			if !isRead && (isGlobal || file.Kind != MisnamedInstructions) && !s.layersUse(file.File.Real) {
				files = append(files, file)
			}
		}
	}
	for _, dir := range s.SearchPath.Projects {
		if e := s.Tree().Child(dir, ignoreFileName); e.Kind == workspace.File {
			files = append(files, Overlooked{Kind: IgnoreFile, Path: e.Name, File: e})
		}
		files = append(files, s.misnamedInstructionsIn(dir)...)
	}
	return slices.Concat(files, s.configsAboveGlobalFolder(), s.filesInDottedGlobalFolder(), s.misplacedFiles())
}

// misnamedInstructionsIn looks at a project that has no instructions under a name that is read.
func (s *Setup) misnamedInstructionsIn(project workspace.Entry) []Overlooked {
	isThere := func(name string) bool { return present(s.Tree().Child(project, name)) }
	if isThere("AGENTS.md") || isThere("CLAUDE.md") {
		return nil
	}
	for _, name := range []string{"AGENT.md", "agents.md", "Agents.md"} {
		if e := s.Tree().Child(project, name); e.Kind == workspace.File {
			return []Overlooked{{Kind: MisnamedProjectInstructions, Path: name, File: e}}
		}
	}
	return nil
}

// filesInDottedGlobalFolder looks below each home, and at a project that is .config itself.
func (s *Setup) filesInDottedGlobalFolder() []Overlooked {
	var dirs []workspace.Entry
	for _, home := range s.SearchPath.Homes {
		dirs = append(dirs, s.Tree().Find(home, ".config/.opencode"))
	}
	for _, project := range s.SearchPath.Projects {
		if project.Name == ".config" {
			dirs = append(dirs, s.Tree().Child(project, ".opencode"))
		}
	}
	var files []Overlooked
	for _, dir := range dirs {
		leadsToIt := func(global workspace.Entry) bool { return global.Real == dir.Real }
		if dir.Kind != workspace.Dir || slices.ContainsFunc(s.SearchPath.Globals, leadsToIt) {
			continue
		}
		for _, e := range firstOnly(s.loader.contentsOf(dir)) {
			files = append(files, Overlooked{Kind: InDottedGlobalFolder, Path: ".config/.opencode", File: e})
		}
	}
	return files
}

// contentsOf returns the configs, agents, commands and skills that lie at the usual depth in a config folder.
func (l *Loader) contentsOf(dir workspace.Entry) []workspace.Entry {
	files := l.filesEnding(dir, "opencode.json", "opencode.jsonc")
	for _, name := range []string{"agent", "agents", "command", "commands"} {
		files = append(files, l.filesEnding(l.tree.Child(dir, name), ".md")...)
	}
	for _, name := range []string{"skill", "skills"} {
		skills, _ := l.tree.List(l.tree.Child(dir, name)) // most folders have only one of the two
		for _, skill := range skills {
			files = append(files, l.filesEnding(skill, "SKILL.md")...)
		}
	}
	return files
}

// configsAboveGlobalFolder returns the configs that make a project of .config. Beside a global folder they are facts.
func (s *Setup) configsAboveGlobalFolder() []Overlooked {
	var files []Overlooked
	for _, layer := range s.Layers {
		isThere := layer.Entry.Kind == workspace.File // a link that leads out holds no settings of its own
		if isThere && layer.IsConfig() && layer.Dir.Name == ".config" && len(s.SearchPath.Globals) == 0 {
			files = append(files, Overlooked{Kind: AboveGlobalFolder, Path: ".config/" + layer.Entry.Name, File: layer.Entry})
		}
	}
	return files
}

const ignoreFileName = ".opencodeignore"

func (l *Loader) overlookedIn(folder ConfigFolder) []Overlooked {
	entries, _ := l.tree.List(folder.Dir) // the walk for agents reports one that cannot be listed
	hasInstructions := slices.ContainsFunc(entries, func(e workspace.Entry) bool { return e.Name == "AGENTS.md" })
	var files []Overlooked
	for _, e := range entries {
		kind, isOverlooked := overlookedName(e.Name)
		switch {
		case e.Kind == workspace.Dir:
			files = append(files, l.overlookedBelow(folder.Dir, e)...)
		case e.Kind == workspace.File && isOverlooked && (kind != MisnamedInstructions || !hasInstructions):
			files = append(files, Overlooked{Kind: kind, Path: e.Name, File: e})
		}
	}
	return files
}

func overlookedName(name string) (kind OverlookedKind, isOverlooked bool) {
	switch name {
	case "AGENTS.md":
		return MisplacedInstructions, true
	case "agents.md", "Agents.md", "AGENT.md", "CLAUDE.md":
		return MisnamedInstructions, true
	case "cli.json", "cli.jsonc":
		return MisplacedTerminalConfig, true
	case "hooks.json", "hooks.jsonc":
		return HooksFile, true
	case ignoreFileName:
		return IgnoreFile, true
	default:
		return 0, false
	}
}

// overlookedBelow looks into one folder of a config folder.
func (l *Loader) overlookedBelow(parent, dir workspace.Entry) []Overlooked {
	var found Overlooked
	var entries []workspace.Entry
	switch dir.Name {
	case "rules":
		found.Kind = RulesFolder
		entries = firstOnly(l.filesEnding(dir, ".md", ".mdc"))
	case "hook", "hooks":
		found.Kind = HooksFile
		entries = l.filesEnding(dir, "hooks.json")
	case "subagent", "subagents":
		found.Kind = MisplacedAgent
		entries = l.filesEnding(dir, ".md")
	case "agent", "agents", "command", "commands":
		found.Kind = NotMarkdown
		entries = l.filesEnding(dir, ".MD", ".markdown", ".mdc", ".md.txt", ".yaml", ".yml", ".toml")
	default:
		found.Kind = MisnamedFolder
		found.Meant = l.meantFolder(parent, dir)
		if found.Meant != "" {
			entries = firstOnly(l.filesEnding(dir, ".md"))
		}
	}
	files := make([]Overlooked, len(entries))
	for i, e := range entries {
		files[i] = Overlooked{Kind: found.Kind, Path: path.Join(dir.Name, e.Name), File: e, Meant: found.Meant}
	}
	return files
}

// meantFolder returns the folder of agents or commands that another's name is a slip for, or "".
func (l *Loader) meantFolder(parent, dir workspace.Entry) string {
	isSetAside := strings.ContainsAny(dir.Name, "._-~0123456789") // as in _agents or agents2
	meant := spelling.Closest(dir.Name, []string{"agents", "agent", "commands", "command"})
	// Where the disk ignores case, OpenCode finds a folder with capitals.
	if isSetAside || meant == "" || strings.EqualFold(dir.Name, meant) && present(l.tree.Child(parent, meant)) {
		return ""
	}
	return meant
}

func firstOnly[T any](list []T) []T { return list[:min(len(list), 1)] }

func (l *Loader) filesEnding(dir workspace.Entry, endings ...string) []workspace.Entry {
	entries, _ := l.tree.List(dir) // OpenCode would see none either
	return slices.DeleteFunc(entries, func(e workspace.Entry) bool {
		hasEnding := slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(e.Name, ending) })
		return !hasEnding || e.Kind != workspace.File || strings.HasPrefix(e.Name, ".")
	})
}
