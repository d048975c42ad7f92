package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// installedFiles lists what a repository's global folders bring to OpenCode's folders in the home folder.
func installedFiles(t *testing.T, root string) []string {
	t.Helper()
	d := discover(t, open(t, root))
	var names []string
	for _, global := range d.globals {
		if len(global.Homes) > 0 {
			names = append(names, homeFiles(d.Tree, global.Homes[0])...)
		}
	}
	return names
}

func homeFiles(tree *Tree, home Entry) []string {
	var names []string
	for _, dir := range []string{".agents", ".config/opencode"} {
		names = append(names, filesUnder(tree, tree.Find(home, dir), dir)...)
	}
	return names
}

// filesOnDisk is installedFiles for a home folder that the real tool has installed into.
func filesOnDisk(home string) []string { return homeFiles(Environment{}.newTree(disk{}, ""), At(home)) }

var chezmoiFiles = []string{
	"dot_config/opencode/private_opencode.json", "dot_config/opencode/exact_agents/a.md",
	"dot_config/opencode/exact_agents/b.md", "dot_config/opencode/.hidden.md",
	"dot_config/opencode/external_skills/private_x/SKILL.md.tmpl", "dot_config/opencode/external_skills/.y/run_me",
	"dot_agents/skills/home/SKILL.md", ".agents/skills/repo/SKILL.md",
}

func TestChezmoiSourcesReadAsChezmoiInstallsThem(t *testing.T) {
	const config = ".config/opencode/opencode.json"
	const a, b = ".config/opencode/agents/a.md", ".config/opencode/agents/b.md"
	const x, y = ".config/opencode/skills/private_x/SKILL.md.tmpl", ".config/opencode/skills/.y/run_me"
	const shared = ".agents/skills/home/SKILL.md"
	tests := []struct {
		file, ignore string
		want         []string
	}{
		{ignore: "README.md\n", want: []string{config, a, b, x, y, shared}},
		{ignore: "# all of it\r\n.config/opencode/ # really\r\n.agents\r\n"},
		{ignore: ".config/**\n!.config/opencode/opencode.json\n.agents/*\n"},
		{ignore: "dot_config\n*.md\nagents\n.agents\n", want: []string{config, a, b, x, y}},
		{ignore: "!**/b.md\n**/{a,b}.md\n**/skills/*\n", want: []string{config, b}},
		{ignore: "{{/* note */}}{{ $x := 1 -}}\n.config/*/*.json\n", want: []string{a, b, x, y, shared}},
		{file: "dot_config/opencode/.chezmoiignore.tmpl", ignore: "*/a.md\nskills", want: []string{config, b, shared}},
	}
	for _, test := range tests {
		t.Run(test.ignore, func(t *testing.T) {
			files := map[string]string{".chezmoiroot": "home\n", "dot_config/opencode/opencode.json": "{}"}
			files["home/"+cmp.Or(test.file, ".chezmoiignore")] = test.ignore
			for _, name := range chezmoiFiles {
				withFiles(files, "home/"+name)
			}
			root := layOut(t, files)
			wantFiles(t, installedFiles(t, root), test.want...)
			home := layOut(t, nil)
			run(t, root, "chezmoi", "apply", "--source", root, "--destination", home)
			wantFiles(t, filesOnDisk(home), test.want...)
		})
	}
}

func TestALineThatDependsOnDataMayIgnore(t *testing.T) {
	const config, agent = ".config/opencode/opencode.json", ".config/opencode/agents/a.md"
	const maybe = " (maybe)"
	for ignore, want := range map[string][]string{
		"x\n{{- if .work }}\n" + config + "\n{{- else }}\n.zshrc\n{{- end }}\n": {config + maybe, agent},
		"{{ if .work }}.zshrc{{ end }}\n":                                       {config, agent},
		".config/{{ if .work }}nvim{{ else }}opencode{{ end }}\n":               {config + maybe, agent + maybe},
		".config/opencode/agents/{{ .name }}.md\n":                              {config, agent + maybe},
		agent + "\n{{ if .work -}}\n!" + agent + "\n{{ end -}}\n":               {config, agent + maybe},
		"{{ template \"ignores\" . }}\n":                                        {config + maybe, agent + maybe},
	} {
		files := map[string]string{".chezmoiignore": ignore}
		root := layOut(t, withFiles(files, "dot_config/opencode/opencode.json", "dot_config/opencode/agents/a.md"))
		wantFiles(t, installedFiles(t, root), want...)
	}
}

func TestAnIgnoreListLeavesTheRepositorysOwnProject(t *testing.T) {
	for _, list := range []string{".chezmoiignore", ".stow-local-ignore"} {
		root := layOut(t, withFiles(map[string]string{list: ".opencode\n"}, ".opencode/opencode.json"))
		if d := discover(t, open(t, root)); len(d.Paths) != 1 || d.Decoded() {
			t.Errorf("with %s, the search paths are %v", list, d.Paths)
		}
	}
}

func TestStowPackagesReadAsStowInstallsThem(t *testing.T) {
	const config, agent = ".config/opencode/opencode.json", ".config/opencode/agents/a.md"
	const skill, local = ".agents/skills/s/SKILL.md", "ai/.stow-local-ignore"
	tests := []struct {
		file, text string
		want       []string
	}{
		{file: local, text: "code # not opencode\n^/agents\n", want: []string{config, agent, skill}},
		{file: local, text: "opencode\n.agents\n"},
		{file: local, text: "^/\\.config/open.*\n^/.agents\n"},
		{file: local, text: "\\.agents\n", want: []string{config, agent}},
		{file: local, text: ".*\\.json\n", want: []string{config + " (maybe)", agent, skill}},
		{file: ".stowrc", text: "--ignore=code --ignore=^.agents\n"},
		{file: ".stowrc", text: "--no-folding\n--ignore=a.md --ignore=^skills\n", want: []string{config, skill}},
	}
	for _, test := range tests {
		t.Run(test.text, func(t *testing.T) {
			files := map[string]string{test.file: test.text}
			root := layOut(t, withFiles(files, "ai/"+config, "ai/"+agent, "ai/"+skill))
			wantFiles(t, installedFiles(t, root), test.want...)
			// What is conditional is there only if stow can link the folder whole.
			for _, existing := range []string{".config", ".config/opencode"} {
				home := layOut(t, nil)
				must(t, os.MkdirAll(filepath.Join(home, existing), 0o755))
				run(t, root, "stow", "--target", home, "ai")
				wantFiles(t, filesOnDisk(home), resolveMaybes(test.want, existing == ".config")...)
			}
		})
	}
}

func resolveMaybes(names []string, installed bool) []string {
	var resolved []string
	for _, name := range names {
		if name, isMaybe := strings.CutSuffix(name, " (maybe)"); !isMaybe || installed {
			resolved = append(resolved, name)
		}
	}
	return resolved
}

func TestYadmAlternatesAreUnknown(t *testing.T) {
	const config = ".config/opencode/opencode.json"
	root := layOut(t, withFiles(map[string]string{}, config, config+"##default", config+"##os.Linux"))
	wantFiles(t, installedFiles(t, root), config+" (unknown)")
	tree := open(t, root)
	entry := tree.Find(tree.rootEntry(), config)
	before := tree.Unseen(entry.Real)
	must(t, os.WriteFile(filepath.Join(root, config+"##default"), []byte("[]"), 0o644))
	if entry.Kind != Unknown || tree.Unseen(entry.Real) == before {
		t.Errorf("an edit of an alternate of %+v goes unnoticed", entry)
	}
}

func TestWhatChezmoiDownloadsIsUnknown(t *testing.T) {
	const agents, skill = ".config/opencode/agents", ".config/opencode/skills/pdf/SKILL.md"
	for name, text := range map[string]string{
		".chezmoiexternal.toml":                          fmt.Sprintf("[%q]\n[%q]\n[vim]", agents, skill),
		".chezmoiexternal.yaml":                          agents + ":\n  type: archive\n\"" + skill + "\":\n  type: file\n",
		"dot_config/opencode/.chezmoiexternal.json.tmpl": `{"agents": {"url": "{{ .url }}"}, "skills/pdf/SKILL.md": {}}`,
	} {
		files := withFiles(map[string]string{name: text}, "dot_config/opencode/skills/own/SKILL.md")
		wantFiles(t, installedFiles(t, layOut(t, files)),
			agents+" (unknown)", ".config/opencode/skills/pdf (unknown)", ".config/opencode/skills/own/SKILL.md")
	}
}

func TestAFileBesideAnotherIsUnderTheSameIgnoreList(t *testing.T) {
	ignore := map[string]string{".chezmoiignore": ".config/opencode/b.js\n"}
	tree := open(t, layOut(t, withFiles(ignore, "dot_config/opencode/a.js", "dot_config/opencode/b.js")))
	first := tree.Find(tree.rootEntry(), ".config/opencode/a.js")
	wantFiles(t, filesUnder(tree, tree.Find(first, ".."), ""), "a.js")
}

func TestLessUsualListsOfStowAndChezmoi(t *testing.T) {
	const (
		source  = "dot_config/opencode/opencode.json"
		stowed  = "ai/.config/opencode/opencode.json"
		whole   = ".config/opencode (unknown)"
		sibling = ".config/opencode/x.json (unknown)"
		config  = ".config/opencode/opencode.json"
	)
	tests := []struct {
		config, list, text string
		want               []string
	}{
		{config: source, list: ".chezmoiignore", text: "/.config/opencode"},
		{config: source, list: ".chezmoiignore", text: "!.zshrc", want: []string{config + " (maybe)"}},
		{config: source, list: ".chezmoiexternals/a.yaml", text: ".config/opencode:\n", want: []string{whole}},
		{config: source, list: ".chezmoiexternal.toml", text: `[".config/{{ "a" }}/b"]`, want: []string{whole}},
		{config: source, list: ".chezmoiexternal.toml", text: `[".config/zsh/{{ .a }}"]`, want: []string{config}},
		{
			config: source, list: ".chezmoiexternal.toml", text: `".config/opencode/x.json" = { type = "file" }`,
			want: []string{config, sibling},
		},
		{config: stowed, list: ".stow-global-ignore", text: "opencode", want: []string{"ai/" + config + " (maybe)"}},
		{config: stowed, list: "stow/.stow-global-ignore", text: "README", want: []string{"ai/" + config}},
		{config: "opencode/opencode.json", list: ".stowrc", text: "--target=~/.config\n--ignore=opencode"},
	}
	for _, test := range tests {
		tree := open(t, layOut(t, withFiles(map[string]string{test.list: test.text}, test.config)))
		isOfTool := func(name string) bool { return name == test.list || strings.Contains(name, "zsh") }
		wantFiles(t, slices.DeleteFunc(allFiles(tree), isOfTool), test.want...)
	}
}

func TestAGlobalFolderThatChezmoiDownloadsOverIsUnknown(t *testing.T) {
	externals := map[string]string{".chezmoiexternal.toml": `[".config/opencode"]`}
	d := discover(t, open(t, layOut(t, withFiles(externals, "dot_config/opencode/opencode.json"))))
	if len(d.Paths) != 1 || d.Paths[0].Globals[0].Kind != Unknown {
		t.Errorf("the search paths are %+v", d.Paths)
	}
}

func TestAFileOfChezmoisHidesNothingInAPlainGlobalFolder(t *testing.T) {
	names := []string{".config/opencode/plugins/.chezmoiversion", ".config/opencode/plugins/run_x.js"}
	wantFiles(t, installedFiles(t, layOut(t, withFiles(map[string]string{}, names...))), names...)
}
