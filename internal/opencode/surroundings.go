package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// This file answers questions about the files around a setup, for rules, which do no I/O.

func (s *Setup) finder() finder { return finder{SearchPath: s.SearchPath, tree: s.Tree()} }

// IsGlobal reports whether a layer is a file of the global folder.
func (s *Setup) IsGlobal(l *Layer) bool {
	globals := slices.Concat(s.SearchPath.Globals, s.finder().globalFolders())
	return slices.ContainsFunc(globals, func(dir workspace.Entry) bool { return dir.Path == l.Folder })
}

// Find follows a path in a config as OpenCode does: from the start folder, or from the home after ~/.
func (s *Setup) Find(path string) workspace.Entry {
	// A repository may hold the global folder and no home around it.
	if rest, ok := strings.CutPrefix(path, "~/.config/opencode/"); ok && !s.Live() {
		for _, dir := range s.SearchPath.Globals {
			if e := s.Tree().Find(dir, rest); present(e) {
				return e
			}
		}
	}
	return s.finder().fromHome(path)
}

// FindsInstructions reports whether a path in the instructions leads to something.
// A relative one is looked for in each folder from the start upwards.
func (s *Setup) FindsInstructions(path string) bool {
	if present(s.Find(path)) {
		return true
	}
	return !IsAnchored(path) && slices.ContainsFunc(s.SearchPath.Projects, func(dir workspace.Entry) bool {
		return s.Tree().Find(dir, path).Kind != workspace.Missing
	})
}

// InGlobalFolder reports whether a relative path leads to a file from the global folder.
func (s *Setup) InGlobalFolder(path string) bool {
	return slices.ContainsFunc(s.SearchPath.Globals, func(dir workspace.Entry) bool {
		return s.Tree().Find(dir, path).Kind == workspace.File
	})
}

// WouldCommit reports whether git would commit a file.
func (s *Setup) WouldCommit(file *source.File) bool { return s.Tree().WouldCommit(file.Real) }

// FilesIn lists what the folders with the given names hold, in each config folder.
func (s *Setup) FilesIn(names ...string) []workspace.Entry {
	var files []workspace.Entry
	for _, folder := range s.ConfigFolders {
		for _, name := range names {
			entries, _ := s.Tree().List(s.Tree().Child(folder.Dir, name)) // OpenCode would see none either
			files = append(files, entries...)
		}
	}
	return files
}

func (s *Setup) customTools() []string {
	var names []string
	for _, e := range s.FilesIn("tool", "tools") {
		names = append(names, strings.TrimSuffix(e.Name, filepath.Ext(e.Name)))
	}
	return names
}

// unreadConfigs finds the files with restrictions in them that look like configs and are no layers.
func (s *Setup) unreadConfigs() []Fact {
	var candidates []workspace.Entry
	for _, folder := range s.ConfigFolders {
		candidates = append(candidates, s.Tree().Child(folder.Dir, "config.json"))
		candidates = append(candidates, s.Tree().Child(folder.Dir, "config.jsonc"))
	}
	for _, dir := range s.SearchPath.Projects {
		candidates = append(candidates, s.Tree().Child(dir, ".opencode.json"))
	}
	var facts []Fact
	for _, e := range candidates {
		isLayer := slices.ContainsFunc(s.Layers, func(l *Layer) bool { return l.Entry.Real == e.Real })
		if e.Kind != workspace.File || isLayer {
			continue
		}
		doc := s.loader.document(file{Entry: e}, s.SearchPath, s.Generation)
		drop := Drop{Location: Location{At: doc.File.Start()}, Lost: restrictionsIn(doc.Root)}
		if drop.Lost.Count > 0 {
			facts = append(facts, &UnreadConfig{Drop: drop, Name: e.Name, Generation: s.Generation})
		}
	}
	return facts
}

// PrivateKind says what a private file is for.
type PrivateKind uint8

// The kinds.
const (
	// ServiceFile holds the password of V2's service.
	ServiceFile PrivateKind = iota
	// LoginFile holds the keys of logins to providers or servers.
	LoginFile
	// BackupFile is a copy of a config that ocvet or the plugin made.
	BackupFile
	// ConfigCopy is a file beside the config, named like it, such as opencode.json.old.
	ConfigCopy
)

// PrivateFile is a file in one of OpenCode's folders that may hold credentials, and that git would commit.
type PrivateFile struct {
	Kind PrivateKind
	// At is in a file with no text, so that no output can quote any.
	At   source.Span
	Text string
	// Err says why there is no text.
	Err error
}

// PrivateFiles lists the private files of the global folder and of OpenCode's other folders.
func (s *Setup) PrivateFiles() []PrivateFile {
	var files []PrivateFile
	for _, dir := range slices.Concat(s.finder().globalFolders(), s.SearchPath.Loose) {
		files = append(files, s.loader.privateFiles(dir)...)
	}
	return files
}

func privateFilesIn(tree *workspace.Tree, dir workspace.Entry) []PrivateFile {
	var files []PrivateFile
	add := func(kind PrivateKind, e workspace.Entry) {
		if e.Kind == workspace.File && tree.WouldCommit(e.Real) {
			file, err := tree.Read(e)
			files = append(files, PrivateFile{Kind: kind, At: tree.Stub(e).Start(), Text: file.Text, Err: err})
		}
	}
	// What cannot be listed here cannot be listed by git either.
	beside, _ := tree.List(dir)
	backups, _ := tree.List(tree.Child(dir, registry.BackupFolder))
	for _, e := range beside {
		switch {
		case e.Name == "service.json":
			add(ServiceFile, e)
		case e.Name == "auth.json" || e.Name == "mcp-auth.json":
			add(LoginFile, e)
		case strings.HasPrefix(e.Name, "opencode.") && !slices.Contains(workspace.ConfigNames, e.Name):
			add(ConfigCopy, e)
		}
	}
	for _, e := range backups {
		if strings.HasSuffix(e.Name, ".bak") {
			add(BackupFile, e)
		}
	}
	return files
}
