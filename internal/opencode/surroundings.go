package opencode

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// This file answers questions about the files around a setup, for rules, which do no I/O.

func (s *Setup) finder() finder { return finder{SearchPath: s.SearchPath, Loader: s.loader} }

// IsGlobal reports whether a layer is a file of the global folder.
func (s *Setup) IsGlobal(l *Layer) bool { return s.isGlobalFolder(l.Folder) }

func (s *Setup) isGlobalFolder(path string) bool {
	globals := slices.Concat(s.SearchPath.Globals, s.finder().globalFolders())
	return slices.ContainsFunc(globals, func(dir workspace.Entry) bool { return dir.Path == path })
}

// LayerOf returns the layer that was read from a file, or nil.
func (s *Setup) LayerOf(file *source.File) *Layer {
	if at := slices.IndexFunc(s.Layers, func(l *Layer) bool { return l.Doc.File == file }); at >= 0 {
		return s.Layers[at]
	}
	return nil
}

// Others loads the other known projects that an edit of this setup can reach, on the same generation.
func (s *Setup) Others() []*Setup {
	if s.SearchPath.Others == nil {
		return nil
	}
	var others []*Setup
	for _, path := range s.SearchPath.Others() {
		others = append(others, s.loader.Load(path, Choice{Generation: s.Generation}))
	}
	return others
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

// Instructions returns what a path in the instructions leads to.
// A relative one is looked for in each folder from the start upwards.
func (s *Setup) Instructions(path string) workspace.Entry {
	found := s.Find(path)
	for _, dir := range slices.Backward(s.SearchPath.Projects) {
		if found.Kind == workspace.Missing && !IsAnchored(path) {
			found = s.Tree().Find(dir, path)
		}
	}
	return found
}

// InGlobalFolder reports whether a relative path leads to a file or a folder from the global folder.
func (s *Setup) InGlobalFolder(path string) bool {
	return slices.ContainsFunc(s.SearchPath.Globals, func(dir workspace.Entry) bool {
		kind := s.Tree().Find(dir, path).Kind
		return kind == workspace.File || kind == workspace.Dir
	})
}

// WouldCommit reports whether git would commit a file.
func (s *Setup) WouldCommit(file *source.File) bool { return s.Tree().WouldCommit(file.Real) }

// Read returns a file with its text. It reads the file once, however many ask.
func (s *Setup) Read(e workspace.Entry) (*source.File, error) {
	type result struct {
		file *source.File
		err  error
	}
	read := remembered(s.loader, e, func(e workspace.Entry) result {
		file, err := s.Tree().Read(e)
		return result{file: file, err: err}
	})
	return read.file, read.err
}

// Text is Read for a file that is no config, and so may be taken as empty if it cannot be read.
func (s *Setup) Text(e workspace.Entry) *source.File {
	file, _ := s.Read(e)
	return file
}

// StartOf is the place of a finding about a whole file, whose text no output is to quote.
func (s *Setup) StartOf(e workspace.Entry) source.Span { return s.Tree().Stub(e).Start() }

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
