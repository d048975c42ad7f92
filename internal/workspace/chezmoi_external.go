package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/lazy"
)

// external is something that chezmoi downloads into the home folder.
type external struct {
	// target is its path from the folder of the file that names it, and file that file's real path.
	target, file string
}

// externalsFolder holds any number of lists of externals.
const externalsFolder = ".chezmoiexternals"

// isExternalsFile reports whether the file at a path lists externals, in any format.
func isExternalsFile(file string) bool {
	inFolder := filepath.Base(filepath.Dir(file)) == externalsFolder
	return inFolder || strings.HasPrefix(filepath.Base(file), ".chezmoiexternal.")
}

// The keys that name targets in each format. TOML has them as headings, or before a table on one line.
var (
	tomlTarget = lazy.Regexp(`(?m)^[\s\x00]*(?:\[\s*["'](.+)["']\s*\]|\[([\w-]+)\]|["'](.+?)["']\s*=\s*\{)`)
	jsonTarget = lazy.Regexp(`"([^"\n]+)"\s*:\s*\{`)
	yamlTarget = lazy.Regexp(`(?m)^["']?([^\s"'#][^"':\n]*)["']?:`)

	templateAction = lazy.Regexp(`(?s)\{\{.*?\}\}`)
)

// readExternals finds the targets by their look, since the file is a template and need not parse as it stands.
func readExternals(s store, file string) []external {
	key := tomlTarget()
	switch filepath.Ext(strings.TrimSuffix(file, ".tmpl")) {
	case ".json", ".jsonc":
		key = jsonTarget()
	case ".yaml", ".yml":
		key = yamlTarget()
	}
	var externals []external
	text := templateAction().ReplaceAllLiteralString(readSmall(s, file), onData)
	for _, match := range key.FindAllStringSubmatch(text, -1) {
		externals = append(externals, external{target: knownPart(strings.Join(match[1:], "")), file: file})
	}
	return externals
}

// knownPart returns the folder that a target is surely in, if template data makes up some of its path.
func knownPart(target string) string {
	start, _, isTemplated := strings.Cut(target, onData)
	globalFolder := path.Join(".config", "opencode")
	switch {
	case !isTemplated:
		return path.Clean(target)
	case start != "" && strings.HasPrefix(globalFolder, start):
		return globalFolder // the rest of .config does not matter here
	default:
		return path.Dir(start)
	}
}

// externalsIn returns an Unknown entry for each child of a folder that is downloaded, or that
// leads to a download. It stands at the file that names it. The source may have such a folder too.
func (t *Tree) externalsIn(dir Entry) (downloads, ways []Entry) {
	if dir.origin.target == "" {
		return nil, nil
	}
	for marks, fromFolder := range t.chezmoiFoldersAbove(dir, path.Join(dir.origin.target, "*")) {
		for _, e := range marks.externals {
			rest, isBelow := strings.CutPrefix(e.target, strings.TrimSuffix(fromFolder, "*"))
			name, _, isDeeper := strings.Cut(rest, "/")
			entry := Entry{Name: name, Path: join(dir.Path, name), Real: e.file}.unknown(errExternal)
			if isBelow && isDeeper {
				ways = append(ways, entry)
			} else if isBelow {
				downloads = append(downloads, entry)
			}
		}
	}
	return downloads, ways
}

// withExternals adds to a folder's entries what chezmoi downloads into it. A download hides
// what the source has under its name, since it may replace any of that.
func (t *Tree) withExternals(dir Entry, entries []Entry) []Entry {
	downloads, ways := t.externalsIn(dir)
	for _, download := range downloads {
		entries = append(slices.DeleteFunc(entries, download.hasSameName), download)
	}
	for _, way := range ways {
		if !slices.ContainsFunc(entries, way.hasSameName) {
			entries = append(entries, way)
		}
	}
	return entries
}

// orExternal is withExternals for one child of a folder, which may be missing.
func (t *Tree) orExternal(dir, entry Entry) Entry {
	downloads, ways := t.externalsIn(dir)
	if !entry.Kind.exists() {
		downloads = append(downloads, ways...)
	}
	if at := slices.IndexFunc(downloads, entry.hasSameName); at >= 0 {
		return downloads[at]
	}
	return entry
}

func (e Entry) hasSameName(other Entry) bool { return e.Name == other.Name }
