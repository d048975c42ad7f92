package inventory_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/hosttest"
	"ocvet/internal/inventory"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/session"
	"ocvet/internal/workspace"
)

// files is a repository that is one project.
type files map[string]string

func (f files) inventory(t *testing.T, generation *opencode.Generation) []*inventory.Entry {
	t.Helper()
	all := files{"opencode.json": "{}"}
	maps.Copy(all, f)
	home := (&hosttest.Case{Files: all, Cwd: "."}).LayOut(t).Home
	opener := session.Opener{Environment: workspace.Environment{Dir: home}, Host: generation}
	s, err := opener.Open(session.Target{Root: home})
	hosttest.Must(t, err)
	return inventory.Of(s.Setups[len(s.Setups)-1])
}

func describe(e *inventory.Entry) string {
	text := fmt.Sprintf("%s %s: %s", e.Kind, e.Name, e.Value)
	if e.State != inventory.On {
		text += " (" + string(e.State) + ")"
	}
	if pinned, judged := e.Pinned(); judged && !pinned {
		text += " (unpinned)"
	}
	if e.Unseen {
		text += " (unseen)"
	}
	return text
}

func (f files) expect(t *testing.T, generation *opencode.Generation, want ...string) {
	t.Helper()
	var got []string
	for _, entry := range f.inventory(t, generation) {
		got = append(got, describe(entry))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s lists\n%s\nwant\n%s", generation, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

const skillHead = "---\nname: pdf\ndescription: Reads PDF files.\n---\n"

func TestEveryKind(t *testing.T) {
	setup := files{
		"opencode.json": `{
			"mcp": {
				"docs": { "type": "local", "command": ["npx", "-y", "docs", "two words"], "environment": { "A": "b" } },
				"web": { "type": "remote", "url": "https://example.com/mcp?team=red", "enabled": false }
			},
			"plugin": ["notify@1.0.0", ["queue", { "size": 2 }]],
			"command": { "log": { "template": "See !` + "`git log`" + ` and @.env, then ask @plan or @alice." } },
			"formatter": { "md": { "command": ["mdfmt", "$FILE"] }, "gofmt": { "disabled": true } },
			"lsp": { "own": { "command": ["own-lsp"], "extensions": [".own"] } },
			"provider": {
				"lab": { "npm": "@ai-sdk/openai-compatible", "options": { "baseURL": "http://lab.test/v1" } },
				"odd": { "npm": "odd-sdk", "models": { "m": { "provider": { "api": "https://odd.test" } } } },
				"openai": { "options": { "apiKey": "{env:KEY}" } }
			},
			"instructions": ["RULES.md", "https://example.com/rules.md"],
			"references": { "lib": "team/lib", "near": "./docs" },
			"share": "auto",
			"server": { "hostname": "0.0.0.0" }
		}`,
		".opencode/plugins/bell.js":            "export default {}",
		".opencode/plugins/notes.md":           "No code.",
		".opencode/tools/count.ts":             "export default {}",
		".opencode/commands/fmt.md":            "---\ndescription: Not !`run`\n---\n!`bunx tidy`\n",
		".opencode/skills/pdf/SKILL.md":        skillHead,
		".opencode/skills/pdf/scripts/fill.py": "",
		".opencode/skills/pdf/run":             "#!/bin/sh\n",
		".opencode/skills/pdf/LICENSE":         "Text.",
	}
	for _, generation := range []*opencode.Generation{opencode.V1, opencode.V2} {
		setup.expect(t, generation,
			`mcp docs: npx -y docs "two words" (unpinned)`,
			"mcp web: https://example.com/mcp?team=*** (off)",
			"plugin bell: .opencode/plugins/bell.js",
			"plugin notify: notify@1.0.0",
			"plugin queue: queue (unpinned)",
			"tool count: .opencode/tools/count.ts",
			"command fmt: bunx tidy (unpinned)",
			"command log: git log",
			"command log: @.env",
			"formatter built-in: built-in",
			"formatter md: mdfmt $FILE",
			"lsp built-in: built-in",
			"lsp own: own-lsp",
			"provider lab: http://lab.test/v1",
			"provider odd: https://odd.test",
			"provider odd: odd-sdk (unpinned)",
			"instructions instructions: https://example.com/rules.md",
			"instructions lib: team/lib (unpinned)",
			"share server.hostname: 0.0.0.0",
			"share share: auto",
			"skill-script pdf/run: .opencode/skills/pdf/run",
			"skill-script pdf/scripts/fill.py: .opencode/skills/pdf/scripts/fill.py",
		)
	}
}

func TestGenerationsLoadDifferently(t *testing.T) {
	setup := files{
		"opencode.json": `{"plugin": ["a@1.0.0"], "mcp": {
			"b": {"type": "local", "command": ["b"]},
			"d": {"type": "local", "command": ["d"], "enabled": false}}}`,
		".opencode/opencode.json": `{"plugin": ["a@2.0.0"], "plugins": ["c@1.0.0", "-old"], "mcp": {
			"b": {"enabled": false},
			"d": {"type": "local", "command": ["d2"]}}}`,
		".opencode/plugins/whole/index.js": "",
		".opencode/skills/pdf/SKILL.md":    skillHead + "Now !`date`, says @a.b",
	}
	setup.expect(t, opencode.V1, "mcp b: b (off)", "mcp d: d2 (off)", "plugin a: a@2.0.0", "command pdf: date")
	setup.expect(t, opencode.V2, "mcp b: b", "mcp d: d2", "plugin a: a@1.0.0", "plugin a: a@2.0.0", "plugin c: c@1.0.0",
		"plugin whole: .opencode/plugins/whole")
}

// The real OpenCode started exactly the servers that are not off here.
func TestServersAreSwitchedInEitherDialect(t *testing.T) {
	server := func(keys string) string { return `{"type": "local", "command": ["x"]` + keys + `}` }
	plain, disabled, notEnabled := server(""), server(`, "disabled": true`), server(`, "enabled": false`)
	named := func(entry string) string { return `"a": ` + entry }
	grouped := func(entry string) string { return `"servers": {"a": ` + entry + `}` }
	for _, c := range []struct {
		earlier, later   string
		offOnV1, offOnV2 bool
	}{
		{named(disabled), "", true, false},
		{named(server(`, "disabled": true, "enabled": true`)), "", false, false},
		{named(server(`, "disabled": false, "enabled": false`)), "", true, true},
		{named(disabled), named(`{"enabled": true}`), false, false},
		{named(disabled), named(plain), true, false},
		{named(notEnabled), named(server(`, "disabled": false`)), false, false},
		{named(notEnabled), named(server(`, "codemode": true`)), false, false},
		{named(server(`, "disabled": true, "timeout": 5000`)), "", false, false},
		{named(plain), grouped(server(`, "disabled": true, "timeout": 5000`)), false, true},
		{grouped(notEnabled), "", true, false},
		{grouped(disabled), named(`{"enabled": true}`), false, true},
		{grouped(disabled), grouped(`{"enabled": true}`), false, true},
		{grouped(disabled), grouped(plain), false, false},
		{grouped(plain), named(`{"enabled": false}`), true, false},
		{named(plain) + ", " + grouped(disabled), "", false, true},
	} {
		setup := files{
			"opencode.json":           `{"mcp": {` + c.earlier + `}}`,
			".opencode/opencode.json": `{"mcp": {` + c.later + `}}`,
		}
		listed := map[bool]string{false: "mcp a: x", true: "mcp a: x (off)"}
		t.Run(c.earlier+c.later, func(t *testing.T) {
			setup.expect(t, opencode.V1, listed[c.offOnV1])
			setup.expect(t, opencode.V2, listed[c.offOnV2])
		})
	}
}

func TestEachGenerationPrefersItsOwnKeyForACommand(t *testing.T) {
	setup := files{"opencode.json": `{
		"command": {"ship": {"template": "!` + "`one`" + `"}},
		"commands": {"ship": {"template": "!` + "`two`" + `"}}}`}
	setup.expect(t, opencode.V1, "command ship: one")
	setup.expect(t, opencode.V2, "command ship: two")
}

func TestPoliciesBlockEntries(t *testing.T) {
	files{
		"opencode.json": `{
			"policies": [
				{"action": "mcp.use", "resource": "*", "effect": "deny"},
				{"action": "plugin.use", "resource": "a", "effect": "deny"},
				{"action": "skill.use", "resource": "pdf", "effect": "deny"}
			],
			"disabled_providers": ["lab"],
			"mcp": {"servers": {"b": {"type": "local", "command": ["b"]}}},
			"plugins": [{"package": "a@1.0.0"}],
			"providers": {"lab": {"settings": {"baseURL": "http://lab.test"}}}
		}`,
		".opencode/skills/pdf/SKILL.md": skillHead,
		".opencode/skills/pdf/x.sh":     "",
	}.expect(t, opencode.V2, "mcp b: b (blocked)", "plugin a: a@1.0.0 (blocked)",
		"provider lab: http://lab.test (blocked)",
		"skill-script pdf/x.sh: .opencode/skills/pdf/x.sh (blocked)")
}

func TestWhatCannotBeSeenIsListed(t *testing.T) {
	files{"opencode.json": `{
		"mcp": {"a": {env:A}, "b": {"type": "local", "command": ["{env:B}"], "enabled": {env:ON}}},
		"plugin": ["file:///opt/bell.js"],
		"command": {"c": {"template": "{file:~/c.md}"}},
		"share": "{env:SHARE}"
	}`}.expect(t, opencode.V1, "mcp a: {env:A} (unseen)", "mcp b: {env:B} (unseen)",
		"plugin bell: file:///opt/bell.js (unseen)",
		"command c: {file:~/c.md} (unseen)", "share share: {env:SHARE}")
}

func TestCompare(t *testing.T) {
	const (
		config = "opencode.json"
		plugin = ".opencode/plugins/bell.ts"
		server = `{"mcp": {"a": {"type": "local", "command": ["node", "./a.js"], "environment": {"X": "1", "Y": "2"}}}}`
	)
	base := files{
		config:                   server,
		"a.js":                   "one",
		plugin:                   "import '../lib/ring.js'\nimport 'chime'\n",
		".opencode/lib/ring.ts":  "one",
		".opencode/package.json": `{"dependencies": {"chime": "1.0.0"}}`,
		".opencode/command/c.md": "!`a`\n!`b`\n",
	}
	manifest := func(dependencies string) files {
		return files{".opencode/package.json": `{"dependencies": {` + dependencies + `}}`}
	}
	swapped := func(from, to string) files { return files{config: strings.Replace(server, from, to, 1)} }
	for _, c := range []struct {
		edit files
		want string
	}{
		{swapped(`"X": "1", "Y": "2"`, "\"Y\":\"2\",\n\"X\":\"1\""), ""},
		{files{config: "{}", ".opencode/opencode.jsonc": server}, ""},
		{files{config: strings.Replace(server, `{"a":`, `{"servers": {"a":`, 1) + "}"}, ""},
		{files{plugin: "", ".opencode/plugin/bell.ts": strings.ReplaceAll(base[plugin], "\n", "\r\n")}, ""},
		{files{".opencode/command/c.md": "Now !`b` and then !`a`."}, ""},
		{swapped(`{"a"`, `{"off": {"type": "remote", "url": "https://a.test", "enabled": false}, "a"`), ""},
		{swapped(`"1"`, `"3"`), "changed a [environment]"},
		{swapped(`"node"`, `"bun"`), "changed a [value]"},
		{swapped(`"type"`, `"enabled": false, "type"`), "removed a []"},
		{files{"a.js": "two"}, "changed a [code]"},
		{files{".opencode/lib/ring.ts": "two"}, "changed bell [code]"},
		{files{".opencode/package.json": `{"dependencies": {"chime": "*"}}`}, "changed bell [code]"},
		{manifest(`"chime": "1.0.0", "@opencode-ai/plugin": "1.19.5"`), ""},
		{manifest(`"chime": "1.0.0", "@opencode-ai/plugin": "npm:other@1.0.0"`), "changed bell [code]"},
		{manifest(`"chime": "1.0.0", "unused": "1.0.0"`), "changed bell [code]"},
		{manifest(`"chime": "1.0.0"}, "overrides": {"clapper": "2.0.0"`), "changed bell [code]"},
		{files{".opencode/command/c.md": "!`a`\n!`c`\n!`d`"}, "changed c [value], added c []"},
		{files{".opencode/.npmrc": "registry=https://a.test"}, "changed bell [code]"},
		{files{".opencode/opencode.json": `{"formatter": true}`}, "added built-in []"},
		{files{".opencode/opencode.json": `{"formatter": false}`}, ""},
		{files{config: `{"autoshare": true}`}, "added share [], removed a []"},
	} {
		edited := maps.Clone(base)
		maps.Copy(edited, c.edit)
		maps.DeleteFunc(edited, func(_, text string) bool { return text == "" })
		var got []string
		for _, change := range inventory.Compare(base.inventory(t, opencode.V2), edited.inventory(t, opencode.V2)) {
			got = append(got, fmt.Sprint(change.Difference, " ", change.Name, " ", change.Parts))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%q gives %q, want %q", c.edit, got, c.want)
		}
	}
}

func TestCompareConfigsKnowsCodeByItsPath(t *testing.T) {
	naming := func(plugin, code string) []*inventory.Entry {
		return files{"opencode.json": `{"plugin": ["./` + plugin + `"]}`, plugin: code}.inventory(t, opencode.V1)
	}
	if changes := inventory.CompareConfigs(naming("a/x.js", "one"), naming("a/x.js", "two")); len(changes) > 0 {
		t.Errorf("the same path gives %v", changes)
	}
	if changes := inventory.CompareConfigs(naming("a/x.js", "one"), naming("b/x.js", "one")); len(changes) != 1 {
		t.Errorf("another path gives %v", changes)
	}
}

func TestGitDependenciesAreListed(t *testing.T) {
	files{
		".opencode/package.json": `{"devDependencies": {"a": "team/a", "b": "git+https://a.test/b.git#0123abc",
			"c": "^1.0.0", "d": "file:../d", "e": "npm:@team/e@1", "f": "https://a.test/f.tgz"}}`,
		"package.json": `{"dependencies": {"own": "team/own"}}`,
	}.expect(t, opencode.V1, "plugin a: team/a (unpinned)", "plugin b: git+https://a.test/b.git#0123abc")
}

func TestBuiltInToolsThatComeBackAreAdded(t *testing.T) {
	all := files{"opencode.json": `{"formatter": true}`}.inventory(t, opencode.V1)
	most := files{"opencode.json": `{"formatter": {"gofmt": {"disabled": true}}}`}.inventory(t, opencode.V1)
	if changes := inventory.Compare(most, all); len(changes) != 1 || !changes[0].Widens() {
		t.Errorf("switching one on gives %v", changes)
	}
	if changes := inventory.Compare(all, most); len(changes) != 0 {
		t.Errorf("switching one off gives %v", changes)
	}
}

func TestPluginsOfTheTerminalAndLoneSwitches(t *testing.T) {
	files{
		"opencode.json":      `{"mcp": {"on": {"enabled": true}, "off": {"enabled": false}}}`,
		".opencode/tui.json": `{"plugin": ["look", "./own.js"]}`,
		".opencode/own.js":   "export default {}",
	}.expect(t, opencode.V1, "mcp on: enabled (unseen)", "plugin look: look (unpinned)", "plugin own: .opencode/own.js")
}

func TestAnAliasIsJudgedByWhatItFetches(t *testing.T) {
	for _, c := range []struct {
		spec, pattern string
		want          bool
	}{
		{"@team/x@1.0.0", "@team/*", true},
		{"@team/x@npm:other@1.0.0", "@team/*", false},
		{"@team/x@git+https://a.test/r.git", "@team/x@*", false},
		{"@team/x@npm:other@1.0.0", "npm:other@*", true},
		{"@team/x@npm:other@1.0.0", "@team/x@npm:other@1.0.0", true},
	} {
		entry := files{"opencode.json": `{"plugin": ["` + c.spec + `"]}`}.inventory(t, opencode.V1)[0]
		if entry.Matches(policy.Compile(c.pattern)) != c.want {
			t.Errorf("%s matches %s: want %v", c.pattern, c.spec, c.want)
		}
	}
}
