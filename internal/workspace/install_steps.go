package workspace

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/source"
)

// namesRuleFile matches a path of OpenCode's configs or agents, or of their folder as a whole.
var namesRuleFile = lazy.Regexp(`(?m)opencode\.json|` +
	`(config[/\\]|CONFIG_HOME\}?/|/\.)opencode[/\\]?(agent|mode|[*"'\s]|$)`)

// InstallSteps returns the files by which a dotfile manager may write rules that the repository does not show:
// chezmoi's scripts that name OpenCode's files, and yadm's encrypted archive if it holds some.
func (t *Tree) InstallSteps(search *SearchPath) []*source.File {
	var files []*source.File
	for _, home := range search.Homes {
		if home.FromChezmoi() {
			files = append(files, t.holding(home.Real).scriptsBelow(home.Real)...)
		} else {
			files = append(files, t.yadmArchive(home)...)
		}
	}
	return files
}

func (t *Tree) scriptsBelow(dir string) []*source.File {
	var scripts []*source.File
	l, _ := t.savedListing(dir) // discovery reports a folder that cannot be read
	for _, c := range l.children {
		entry := Entry{Real: join(dir, c.name), Kind: l.seen(c).kind}
		switch {
		case entry.Kind == Dir && (c.name == ".chezmoiscripts" || !strings.HasPrefix(c.name, ".")):
			scripts = append(scripts, t.scriptsBelow(entry.Real)...)
		case entry.Kind == File && strings.HasPrefix(c.name, "run_"):
			script, _ := t.Read(entry) // one that cannot be read names nothing
			isBesideConfig := strings.HasSuffix(dir, "opencode")
			if isBesideConfig && strings.Contains(script.Text, ".json") || namesRuleFile().MatchString(script.Text) {
				scripts = append(scripts, script)
			}
		}
	}
	return scripts
}

func (t *Tree) yadmArchive(home Entry) []*source.File {
	list, err := t.Read(t.Find(home, ".config/yadm/encrypt"))
	if err != nil || !slices.ContainsFunc(strings.Fields(list.Text), mayHoldRules) {
		return nil
	}
	archive, err := t.Read(t.Find(home, ".local/share/yadm/archive"))
	if err != nil {
		return []*source.File{list}
	}
	return []*source.File{list, archive}
}

// FoldersWithData returns the folders of a setup's chezmoi source that have .chezmoidata. Any template may use it.
func (t *Tree) FoldersWithData(search *SearchPath) []string {
	var folders []string
	for _, home := range search.Homes {
		if home.FromChezmoi() {
			folders = append(folders, t.holding(home.Real).dataFoldersBelow(home.Real)...)
		}
	}
	return folders
}

func (t *Tree) dataFoldersBelow(dir string) []string {
	var folders []string
	l, _ := t.savedListing(dir) // discovery reports a folder that cannot be read
	for _, c := range l.children {
		switch {
		case strings.HasPrefix(c.name, ".chezmoidata"):
			folders = append(folders, dir)
		case l.seen(c).kind == Dir && !strings.HasPrefix(c.name, "."):
			folders = append(folders, t.dataFoldersBelow(join(dir, c.name))...)
		}
	}
	return folders
}
