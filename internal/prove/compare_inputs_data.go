package prove

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/source"
)

// This file tells which of chezmoi's data a template may use.

func isData(file *source.File) bool {
	return strings.Contains(file.Path, ".chezmoidata") || strings.HasPrefix(filepath.Base(file.Path), ".chezmoi.")
}

var (
	// ownData is what chezmoi knows of the machine.
	ownData  = lazy.Regexp(`\.chezmoi\b[\w.]*`)
	dataName = lazy.Regexp(`\.([\pL\d_]+)|"([^"]+)"`)
	// dataKey matches a key in JSON, YAML or TOML, a part of a TOML table's name, and a word that an action quotes.
	dataKey = lazy.Regexp(`([\pL\d_-]+)(?:["']?\s*[:=\].]|" )`)
	// handsDataOn matches an action that gives all the data to a template, whose actions count too.
	handsDataOn = lazy.Regexp(`\b(?:template|includeTemplate)\s+"[^"]+"\s+\.\s*-?\}`)
	// allData matches the ways to take all of it, as in toJson . or $.
	allData = lazy.Regexp(`[\s({-][.$][\s)}|]`)
)

// usedPart returns what of a file may reach the rules. That leaves out the data, such as a
// list of packages, that has no key which an action asks for.
func (in *installInputs) usedPart(path string) string {
	file := in.files[path]
	if file == nil {
		return ""
	}
	actions := handsDataOn().ReplaceAllString(ownData().ReplaceAllString(in.actions, "x"), "")
	if !isData(file) || in.included[file] || allData().MatchString(actions) {
		return "\n" + file.Text // an empty file is not a missing one
	}
	asked := map[string]bool{}
	for _, name := range dataName().FindAllStringSubmatch(actions, -1) {
		asked[strings.ToLower(name[1]+name[2])] = true
	}
	isAsked := func(key []string) bool { return asked[strings.ToLower(key[1])] }
	isUnused := func(part string) bool {
		return !slices.ContainsFunc(dataKey().FindAllStringSubmatch(part, -1), isAsked)
	}
	return strings.Join(slices.DeleteFunc(independentParts(file), isUnused), "")
}

var (
	topKey = lazy.Regexp(`(?m)^[\pL\d_]`)
	// yamlAnchor matches where one part of a file may take its value from another.
	yamlAnchor = lazy.Regexp(`\s&\w`)
)

// independentParts cuts YAML at each key of its top level. Other data is one part.
func independentParts(data *source.File) []string {
	if filepath.Ext(data.Path) != ".yaml" || yamlAnchor().MatchString(data.Text) {
		return []string{data.Text}
	}
	var parts []string
	start := 0
	for _, key := range topKey().FindAllStringIndex(data.Text, -1) {
		parts = append(parts, data.Text[start:key[0]])
		start = key[0]
	}
	return append(parts, data.Text[start:])
}
