package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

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
		files = append(files, remembered(s.loader, privateFolder(dir), s.loader.privateFiles)...)
	}
	return files
}

type privateFolder workspace.Entry

func (l *Loader) privateFiles(folder privateFolder) []PrivateFile {
	tree := l.tree
	dir := workspace.Entry(folder)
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
