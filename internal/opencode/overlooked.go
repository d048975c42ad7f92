package opencode

import (
	"path"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// This file finds the files that lie where people expect OpenCode to look, and it does not.

// Names that people give a config, after other tools.
var (
	configNamesInFolder = []string{
		"config.json", "config.jsonc", "settings.json", "mcp.json", ".mcp.json", "permissions.json",
		".opencode.json", "opencode.config.json", "opencode.json5", "opencode.json.txt",
		"opencode.yaml", "opencode.yml", "opencode.toml",
	}
	configNamesInProject = []string{
		".opencode.json", ".opencode.jsonc", ".opencoderc", "opencode.config.json", "opencode.json5",
		"opencode.json.txt", "opencode.yaml", "opencode.yml", "opencode.toml",
	}
	configPathsInHome = []string{
		".opencode.json", ".opencode.jsonc", ".config/opencode.json", ".config/opencode.jsonc",
		".local/share/opencode/opencode.json", "AppData/Roaming/opencode/opencode.json",
		"Library/Application Support/opencode/opencode.json",
	}
)

// configSearch is a folder, and the paths in it to look for.
type configSearch struct {
	dir   workspace.Entry
	paths *[]string
}

// unreadConfigs finds the files that are named like configs, and are no part of any layer.
func (s *Setup) unreadConfigs() []Fact {
	var searches []configSearch
	for _, folder := range s.ConfigFolders {
		searches = append(searches, configSearch{dir: folder.Dir, paths: &configNamesInFolder})
	}
	for _, dir := range s.SearchPath.Projects {
		searches = append(searches, configSearch{dir: dir, paths: &configNamesInProject})
	}
	for _, dir := range s.SearchPath.Homes {
		searches = append(searches, configSearch{dir: dir, paths: &configPathsInHome})
	}
	var facts []Fact
	noted := map[string]bool{}
	for _, search := range searches {
		for _, e := range remembered(s.loader, search, s.loader.findConfigs) {
			if noted[e.Real] || s.layersUse(e.Real) {
				continue
			}
			noted[e.Real] = true
			doc := s.loader.document(file{Entry: e}, s.SearchPath, s.Generation).Document
			lost := RestrictionsIn(doc.Root)
			if doc.Root == nil {
				lost = restrictionsSpottedIn(doc)
			}
			drop := Drop{Location: Location{At: doc.File.Start()}, Lost: lost}
			if lost.Count > 0 || looksLikeConfig(e.Name, doc.Root) {
				facts = append(facts, &UnreadConfig{Drop: drop, Name: e.Name, Generation: s.Generation})
			}
		}
	}
	return facts
}

func (l *Loader) findConfigs(search configSearch) []workspace.Entry {
	if search.dir.Kind != workspace.Dir {
		return nil
	}
	var found []workspace.Entry
	for _, name := range *search.paths {
		if e := l.tree.Find(search.dir, name); e.Kind == workspace.File {
			found = append(found, e)
		}
	}
	return found
}

// looksLikeConfig tells a misplaced config from a plugin's own file, which may have a name as plain.
func looksLikeConfig(name string, root *source.Node) bool {
	if strings.Contains(name, "opencode") {
		return root == nil || len(root.Items) > 0
	}
	return strings.Contains(root.Get("$schema").Str(), "opencode.ai/") ||
		hasAny(root, []string{"permission", "permissions", "mcp", "mcpServers", "provider"})
}

// Overlooked is a file in a config folder that OpenCode does not read.
type Overlooked struct {
	Kind OverlookedKind
	// Path leads to it from its config folder.
	Path   string
	File   workspace.Entry
	Folder ConfigFolder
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
)

// OverlookedFiles lists the files in the config folders that seem meant for OpenCode, and that no config names.
func (s *Setup) OverlookedFiles() []Overlooked {
	var files []Overlooked
	for _, folder := range s.ConfigFolders {
		for _, file := range remembered(s.loader, folder, s.loader.overlookedIn) {
			isGlobal := s.isGlobalFolder(folder.Dir.Path)
			isRead := isGlobal && (file.Path == "AGENTS.md" || file.Path == "cli.json")
			if !isRead && (isGlobal || file.Kind != MisnamedInstructions) && !s.layersUse(file.File.Real) {
				files = append(files, file)
			}
		}
	}
	return files
}

func (l *Loader) overlookedIn(folder ConfigFolder) []Overlooked {
	var files []Overlooked
	add := func(kind OverlookedKind, subfolder string, e workspace.Entry) {
		if e.Kind == workspace.File {
			files = append(files, Overlooked{Kind: kind, Path: path.Join(subfolder, e.Name), File: e, Folder: folder})
		}
	}
	entries, _ := l.tree.List(folder.Dir) // the walk for agents reports one that cannot be listed
	hasInstructions := slices.ContainsFunc(entries, func(e workspace.Entry) bool { return e.Name == "AGENTS.md" })
	for _, e := range entries {
		switch e.Name {
		case "AGENTS.md":
			add(MisplacedInstructions, "", e)
		case "agents.md", "Agents.md", "AGENT.md", "CLAUDE.md":
			if !hasInstructions {
				add(MisnamedInstructions, "", e)
			}
		case "cli.json", "cli.jsonc":
			add(MisplacedTerminalConfig, "", e)
		case "rules":
			if first := l.filesEnding(e, ".md", ".mdc"); len(first) > 0 {
				add(RulesFolder, e.Name, first[0])
			}
		case "subagent", "subagents":
			for _, agent := range l.filesEnding(e, ".md") {
				add(MisplacedAgent, e.Name, agent)
			}
		case "agent", "agents", "command", "commands":
			for _, other := range l.filesEnding(e, ".MD", ".markdown", ".mdc", ".md.txt", ".yaml", ".yml", ".toml") {
				add(NotMarkdown, e.Name, other)
			}
		}
	}
	return files
}

func (l *Loader) filesEnding(dir workspace.Entry, endings ...string) []workspace.Entry {
	entries, _ := l.tree.List(dir) // OpenCode would see none either
	return slices.DeleteFunc(entries, func(e workspace.Entry) bool {
		hasEnding := slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(e.Name, ending) })
		return !hasEnding || strings.HasPrefix(e.Name, ".")
	})
}
