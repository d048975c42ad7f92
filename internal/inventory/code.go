package inventory

import (
	"crypto/sha256"
	"hash"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// This file finds the local files that an entry runs, so that a change to them counts.

// addFile lists an entry that is a file or a folder of code.
func (l *lister) addFile(kind Kind, name string, file workspace.Entry) *Entry {
	entry := l.add(kind, name, l.pathOf(file), l.Tree().Stub(file).Start())
	entry.target = "" // the same code in another place is no change
	entry.Unseen = file.Kind != workspace.File && file.Kind != workspace.Dir
	entry.Local = !entry.Unseen
	entry.code = func() string { return l.digest(file) }
	if file.Kind == workspace.File {
		entry.text = func() string { return l.Text(file).Text }
	}
	return entry
}

// pathOf names a file the same way wherever its repository is checked out.
func (l *lister) pathOf(file workspace.Entry) string {
	if inside, ok := workspace.Relative(l.Tree().Root, file.Path); ok && !l.Live() {
		return filepath.ToSlash(inside)
	}
	return filepath.ToSlash(file.Path)
}

// locate finds a file whose name may start with a variable for the home folder.
func (l *lister) locate(name string) workspace.Entry {
	for _, home := range []string{"{env:HOME}/", "$HOME/", "${HOME}/"} {
		name = strings.ReplaceAll(name, home, "~/")
	}
	return l.Find(name)
}

// codeNamedIn returns a digest of the local programs and scripts among the words of a command.
func (l *lister) codeNamedIn(words []string) string {
	var digests strings.Builder
	for i, word := range words {
		for j, part := range strings.Fields(word) { // a word may be a shell's whole line
			isProgram := i+j == 0 && strings.Contains(part, "/")
			if !isProgram && !isScriptName(part) {
				continue
			}
			if file := l.locate(part); file.Kind == workspace.File {
				digests.WriteString(l.digest(file))
			}
		}
	}
	return digests.String()
}

// mostFiles bounds the files of one digest, which links could make endless.
const mostFiles = 5000

// digester reads files, what they import, and all that is in folders.
type digester struct {
	tree *workspace.Tree
	sum  hash.Hash
	seen map[string]bool
}

// digest reads a file once for all the setups that load it.
func (l *lister) digest(file workspace.Entry) string {
	type code workspace.Entry
	return opencode.Remembered(l.Setup, code(file), func(code) string {
		d := digester{tree: l.Tree(), sum: sha256.New(), seen: map[string]bool{}}
		d.visit(file)
		return string(d.sum.Sum(nil))
	})
}

func (d digester) write(text string) { d.sum.Write([]byte(text + "\x00")) }

func (d digester) visit(file workspace.Entry) {
	if d.seen[file.Real] || len(d.seen) >= mostFiles {
		return
	}
	d.seen[file.Real] = true
	if file.Kind == workspace.Dir {
		inside, _ := d.tree.List(file) // OpenCode could not read it either
		for _, child := range inside {
			if child.Name != "node_modules" && !strings.HasSuffix(child.Name, ".md") {
				d.write(child.Name)
				d.visit(child)
			}
		}
		return
	}
	text, err := d.tree.Read(file)
	if err != nil {
		d.write(err.Error() + d.tree.Unseen(file.Real))
		return
	}
	d.write(strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(text.Text, source.BOM), "\r\n", "\n")))
	if slices.Contains(moduleExtensions, path.Ext(file.Name)) {
		d.visitImports(file, text.Text)
	}
}

var (
	moduleExtensions = []string{".ts", ".js", ".mjs", ".cjs", ".mts", ".cts", ".tsx", ".jsx"}
	importedName     = lazy.Regexp(`^\s*\(?\s*["']([^"'\s]+)["']`)
)

// importsIn returns the modules that a text names.
// Looking for the keywords first is many times faster than one pattern.
func importsIn(text string) []string {
	var names []string
	for _, keyword := range []string{"from", "import", "require"} {
		_, rest, found := strings.Cut(text, keyword)
		for found {
			if match := importedName().FindStringSubmatch(rest); match != nil {
				names = append(names, match[1])
			}
			_, rest, found = strings.Cut(rest, keyword)
		}
	}
	return names
}

func (d digester) visitImports(file workspace.Entry, text string) {
	for _, name := range importsIn(text) {
		if !strings.HasPrefix(name, ".") {
			d.visitManifestOf(file)
			continue
		}
		for _, candidate := range moduleCandidates(name) {
			if imported := d.tree.Find(file, "../"+candidate); imported.Kind == workspace.File {
				d.visit(imported)
				break
			}
		}
	}
}

// moduleCandidates lists the files that an import may mean. TypeScript imports x.ts as x.js.
func moduleCandidates(name string) []string {
	candidates := []string{name}
	for _, extension := range moduleExtensions {
		candidates = append(candidates, strings.TrimSuffix(name, ".js")+extension, name+"/index"+extension)
	}
	return candidates
}
