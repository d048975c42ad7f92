package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// This file finds the configs that have a name, or a place, that OpenCode does not look for.

// Names that people give a config, after other tools.
var (
	configNamesInFolder = []string{
		"config.json", "config.jsonc", "settings.json", "mcp.json", ".mcp.json", "permissions.json",
		"settings.jsonc", "settings.local.json", "permission.json", "agents.json", "config.yaml", "config.toml",
		"opencode/opencode.json", "opencode/opencode.jsonc", "config/opencode.json", "config/opencode.jsonc",
		".config/opencode.json", ".config/opencode/opencode.json",
	}
	configNamesAnywhere = []string{
		".opencode.json", ".opencode.jsonc", ".opencoderc", "opencode.config.json", "opencode.json5",
		"opencode.json.txt", "opencode.jsonc.txt", "opencode.json.json", "opencode.local.json", "opencode.local.jsonc",
		"opencode.yaml", "opencode.yml", "opencode.toml", "OpenCode.json", "Opencode.json", "opencode.JSON",
	}
	configPathsInHome = []string{
		".opencode.json", ".opencode.jsonc", ".config/opencode.json", ".config/opencode.jsonc",
		".config/open-code/opencode.json", ".config/open-code/opencode.jsonc", ".config/opencode-ai/opencode.json",
		".local/share/opencode/opencode.json", "AppData/Roaming/opencode/opencode.json",
		"Library/Application Support/opencode/opencode.json",
	}
)

// configSearch is a folder, and the paths in it to look for. They are behind a pointer so that it can be a key.
type configSearch struct {
	dir   workspace.Entry
	paths *[]string
}

// unreadConfigs finds the files that are named like configs, and are no part of any layer.
func (s *Setup) unreadConfigs() []Fact {
	var facts []Fact
	noted := map[string]bool{}
	for _, search := range s.configSearches() {
		for _, e := range remembered(s.loader, search, s.loader.findConfigs) {
			if noted[e.Real] || s.layersUse(e.Real) {
				continue
			}
			noted[e.Real] = true
			if fact := s.unreadConfig(e); fact != nil {
				facts = append(facts, fact)
			}
		}
	}
	return facts
}

func (s *Setup) configSearches() []configSearch {
	var searches []configSearch
	for _, folder := range s.ConfigFolders {
		searches = append(searches,
			configSearch{dir: folder.Dir, paths: &configNamesInFolder},
			configSearch{dir: folder.Dir, paths: &configNamesAnywhere})
	}
	for _, dir := range s.SearchPath.Projects {
		searches = append(searches, configSearch{dir: dir, paths: &configNamesAnywhere})
	}
	for _, dir := range s.SearchPath.Homes {
		searches = append(searches, configSearch{dir: dir, paths: &configPathsInHome})
		// V1 looks no higher than a project's git root. In dotfiles, such a file is for working on the repository.
		if s.Live() && s.Generation == V1 {
			searches = append(searches, configSearch{dir: dir, paths: &workspace.ConfigNames})
		}
	}
	return searches
}

func (l *Loader) findConfigs(search configSearch) []workspace.Entry {
	if search.dir.Kind != workspace.Dir {
		return nil
	}
	var found []workspace.Entry
	for _, name := range *search.paths {
		e := l.tree.Find(search.dir, name)
		// Where the disk ignores case, a name with capitals is the config itself.
		isTheConfig := e.Kind == workspace.File && name != "opencode.json" && strings.EqualFold(name, "opencode.json") &&
			present(l.tree.Child(search.dir, "opencode.json"))
		if e.Kind == workspace.File && !isTheConfig {
			found = append(found, e)
		}
	}
	return found
}

// unreadConfig returns nil for a file that only has the name of a config.
func (s *Setup) unreadConfig(e workspace.Entry) *UnreadConfig {
	doc := s.loader.document(file{Entry: e}, s.SearchPath, s.Generation).Document
	lost := RestrictionsIn(doc.Root)
	if doc.Root == nil {
		lost = restrictionsSpottedIn(doc)
	}
	if lost.Count == 0 && !s.looksLikeConfig(e.Name, doc.Root) {
		return nil
	}
	drop := Drop{Location: Location{At: doc.File.Start()}, Lost: lost}
	return &UnreadConfig{Drop: drop, Name: e.Name, Generation: s.Generation}
}

// looksLikeConfig tells a misplaced config from a plugin's own file, which may have a name as plain.
func (s *Setup) looksLikeConfig(name string, root *source.Node) bool {
	if strings.Contains(strings.ToLower(name), "opencode") {
		return root == nil || len(root.Items) > 0
	}
	isSetting := func(n *source.Node) bool { return n.Name() != "$schema" && s.Generation.configShape().Has(n.Name()) }
	hasSchema := strings.Contains(root.Get("$schema").Str(), "opencode.ai/")
	isAgent := func(n *source.Node) bool { return IsMode(n.Get("mode").Str()) }
	holdsAgents := name == "agents.json" && slices.ContainsFunc(slices.Collect(root.All()), isAgent)
	return hasSchema && slices.ContainsFunc(root.Entries(), isSetting) || holdsAgents ||
		hasAny(root, []string{"permission", "permissions", "mcp", "mcpServers", "provider"})
}
