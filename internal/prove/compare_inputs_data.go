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

// dataUse is what the actions of a setup's templates ask for.
type dataUse struct {
	all  bool
	keys map[string]bool
}

func dataUseOf(actions string) dataUse {
	actions = handsDataOn().ReplaceAllString(ownData().ReplaceAllString(actions, "x"), "")
	use := dataUse{all: allData().MatchString(actions), keys: map[string]bool{}}
	for _, name := range dataName().FindAllStringSubmatch(actions, -1) {
		use.keys[strings.ToLower(name[1]+name[2])] = true
	}
	return use
}

// mayReach is false for data, such as a list of packages, that has no key which an action asks for.
func (u dataUse) mayReach(data *source.File) bool {
	isAsked := func(key []string) bool { return u.keys[strings.ToLower(key[1])] }
	return u.all || slices.ContainsFunc(dataKey().FindAllStringSubmatch(data.Text, -1), isAsked)
}
