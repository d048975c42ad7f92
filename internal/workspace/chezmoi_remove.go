package workspace

import (
	"path"
	"slices"
	"strings"

	"ocvet/internal/source"
)

// Removal is an order to chezmoi to delete something that may hold rules. A machine
// can have such files beside those that the repository gives it.
type Removal struct {
	// Target is a pattern for paths from the home folder.
	Target string
	At     source.Span
}

// removeLists are the names of chezmoi's list of what to delete.
var removeLists = []string{".chezmoiremove", ".chezmoiremove.tmpl"}

// ruleHolders returns the paths from the home folder of the configs and the folders
// of agents, and of the folders that lead to those.
func ruleHolders() (configs, agentFolders, outer []string) {
	for _, folder := range []string{".config/opencode/", ".opencode/"} {
		for _, name := range ConfigNames {
			configs = append(configs, folder+name)
		}
		for _, name := range []string{"agent", "agents", "mode", "modes"} {
			agentFolders = append(agentFolders, folder+name)
		}
	}
	configs = append(configs, ".config/opencode/config.json")
	return configs, agentFolders, []string{".config", ".config/opencode", ".opencode"}
}

// Removals returns what chezmoi deletes from the folders of a search path, by a
// .chezmoiremove, a remove_ file or an exact_ folder.
func (t *Tree) Removals(search *SearchPath) []Removal {
	var removals []Removal
	for _, home := range search.Homes {
		if home.FromChezmoi() {
			removals = append(removals, t.holding(home.Real).removalsBelow(home)...)
		}
	}
	return removals
}

func (t *Tree) removalsBelow(dir Entry) []Removal {
	removals := slices.DeleteFunc(t.removalsIn(dir), func(removal Removal) bool {
		return !mayHoldRules(removal.Target) || t.chezmoiChance(dir, removal.Target) == neverInstalled
	})
	entries, _ := t.List(dir) // discovery reports a folder that cannot be read
	for _, entry := range entries {
		if entry.Kind == Dir && entry.Path == entry.Real && entry.FromChezmoi() && mayHoldRules(entry.origin.target) {
			removals = append(removals, t.removalsBelow(entry)...)
		}
	}
	return removals
}

// removalsIn returns all that one folder of a source orders to be deleted.
func (t *Tree) removalsIn(dir Entry) []Removal {
	var removals []Removal
	add := func(name string, at source.Span) {
		removals = append(removals, Removal{Target: path.Join(dir.origin.target, name), At: at})
	}
	l, _ := t.savedListing(dir.Real) // an unreadable folder orders nothing
	for _, c := range l.children {
		entry := Entry{Real: join(dir.Real, c.name), Kind: l.seen(c).kind}
		switch {
		case !entry.Kind.exists() || dir.origin.literal:
		case slices.Contains(removeLists, c.name):
			list, _ := t.Read(entry) // only to point at
			for _, pattern := range l.dotfiles.chezmoiRemove {
				start := max(strings.Index(list.Text, pattern.text), 0)
				add(pattern.text, source.Span{File: list, Start: start, End: start})
			}
		case c.kind == File && strings.HasPrefix(c.name, "remove_"):
			add(chezmoiName(c).name, t.Stub(entry).Start())
		}
	}
	if strings.HasPrefix(strings.TrimPrefix(path.Base(slashPathFrom(t.Root, dir.Real)), "external_"), "exact_") {
		for _, name := range t.unmanagedIn(dir) {
			add(name, t.Stub(dir).Start())
		}
	}
	return removals
}

// unmanagedIn returns patterns for the children of a folder that may hold rules, and that the source lacks.
func (t *Tree) unmanagedIn(dir Entry) []string {
	names := []string{"*.md"}
	configs, agentFolders, outer := ruleHolders()
	for _, target := range slices.Concat(configs, agentFolders, outer) {
		if name := path.Base(target); path.Dir(target) == dir.origin.target && t.Child(dir, name).Kind == Missing {
			names = append(names, name)
		}
	}
	return names
}

// mayHoldRules reports whether a pattern may match a config, an agent, or a folder around one.
func mayHoldRules(pattern string) bool {
	configs, agentFolders, outer := ruleHolders()
	if slices.ContainsFunc(slices.Concat(configs, agentFolders, outer), newGlob(pattern).matches) {
		return true
	}
	ending := path.Ext(pattern)
	// A plain name that is looked for at any depth, such as node_modules, is no folder of agents.
	mayBeAgents := newGlob(ending).matches(".md") || ending == "" && !strings.Contains(path.Dir(pattern), "**")
	for dir := path.Dir(pattern); mayBeAgents && dir != "." && dir != "/"; dir = path.Dir(dir) {
		if slices.ContainsFunc(agentFolders, newGlob(dir).matches) {
			return true
		}
	}
	return false
}

// isListedForRemoval reports whether a .chezmoiremove names a child of dir that the source also has.
// chezmoi then stops with an error, at once or after the first install.
func (t *Tree) isListedForRemoval(dir Entry, target string) bool {
	for marks, fromFolder := range t.chezmoiFoldersAbove(dir, target) {
		names := func(pattern chezmoiPattern) bool { return pattern.text != "**" && pattern.matches(fromFolder) }
		if slices.ContainsFunc(marks.chezmoiRemove, names) {
			return true
		}
	}
	return false
}

// parseChezmoiRemove leaves out the exceptions, which can only spare a file.
func parseChezmoiRemove(text string) []chezmoiPattern {
	return slices.DeleteFunc(parseChezmoiIgnore(text), func(pattern chezmoiPattern) bool { return pattern.negated })
}
