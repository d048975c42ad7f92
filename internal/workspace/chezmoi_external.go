package workspace

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// external is something that chezmoi downloads into the home folder.
type external struct {
	// target is its path from the folder of the file that names it, and file that file's real path.
	target, file string
}

// isExternalsFile reports whether a file lists externals, in any format.
func isExternalsFile(name string) bool { return strings.HasPrefix(name, ".chezmoiexternal.") }

// parseExternals finds the targets by their look, since the file is a template and need not parse as it stands.
func parseExternals(file, text string) []external {
	key := `(?m)^\s*\[\s*["']([^"'\n]+)["']\s*\]|^\s*\[([\w-]+)\]`
	switch {
	case strings.Contains(file, ".chezmoiexternal.json"):
		key = `"([^"\n]+)"\s*:\s*\{`
	case strings.Contains(file, ".chezmoiexternal.y"):
		key = `(?m)^["']?([^\s"'#][^"':\n]*)["']?:`
	}
	var externals []external
	for _, match := range regexp.MustCompile(key).FindAllStringSubmatch(text, -1) {
		externals = append(externals, external{target: path.Clean(strings.Join(match[1:], "")), file: file})
	}
	return externals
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
