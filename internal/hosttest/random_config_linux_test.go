package hosttest

import (
	_ "embed"
	"slices"
	"strings"

	"ocvet/internal/scramble"
	"ocvet/internal/source"
)

// The configs with every setting in them, one for each dialect, to break at random.
var (
	//go:embed testdata/full-v1.json
	fullV1 string
	//go:embed testdata/full-v2.json
	fullV2 string
)

var (
	agentIDs = []string{"build", "plan", "explore", "general", "title", "review", "docs", "7"}
	skillIDs = []string{"pdf", "pdf-x", "Docs", "2048", "report", "é文"}
	actions  = []string{
		"shell", "bash", "edit", "write", "patch", "apply_patch", "read", "skill", "task", "subagent",
		"external_directory", "*", "s*", "docs_*", "9",
	}
	patterns = []string{
		"*", "git *", "git push *", "git", "*.env", "src/*", "**/key", "~/a/*", "~", "$HOME/b/../c/", "${HOME}/x",
		"pdf", "pdf*", "2048", "10", "a?c", `a\b`, "", "{env:WORD} *",
	}
	resources = []string{
		"git", "git push x", "gitk", ".env", "a.env.example", "src/a/b", "key", HomeMark + "/a/b", HomeMark + "/c/",
		"pdf", "pdf-x", "2048", "abc", "a/b", "", "rm x",
	}
	junk = []string{
		"null", "5", "0", "-1", "1.5", "true", "false", `"word"`, `""`, "[]", `["a"]`, "[1]", "{}",
		`{"a": 1}`, `{"a": "b"}`,
	}
)

func (g *generator) orJunk(value string) string {
	if g.fault() {
		return g.pick(junk...)
	}
	return value
}

func braced(members []string) string { return "{" + strings.Join(members, ", ") + "}" }

func (g *generator) object(most int, keys []string, value func() string) string {
	member := func() string { return quote(g.pick(keys...)) + ": " + value() }
	return g.orJunk("{" + g.several(most, member) + "}")
}

func (g *generator) effect() string {
	if g.fault() {
		return g.pick(`"Deny"`, `"block"`, `"{env:UNSET}"`, "false")
	}
	return quote(g.pick("allow", "ask", "deny"))
}

func (g *generator) rule(actions, patterns []string) string {
	members := []string{
		`"action": ` + g.orJunk(quote(g.pick(actions...))),
		`"resource": ` + g.orJunk(quote(g.pick(patterns...))),
		`"effect": ` + g.effect(),
	}
	if g.fault() {
		members[g.IntN(len(members))] = `"why": "x"`
	}
	return g.orJunk(braced(members))
}

func (g *generator) rules() string {
	return g.orJunk("[" + g.several(4, func() string { return g.rule(actions, patterns) }) + "]")
}

func (g *generator) policies() string {
	actions := []string{"tool.use", "tool.use", "skill.use", "integration.use", "mcp.use"}
	patterns := []string{"shell:git *", "*:src/*", "*key", "skill:pdf", "pdf*", "edit?*", "read:~/a/*"}
	return "[" + g.several(3, func() string { return g.rule(actions, patterns) }) + "]"
}

func (g *generator) permission() string {
	if g.chance(10) {
		return g.effect()
	}
	keys := actions
	if g.fault() {
		keys = []string{"question", "webfetch", "todowrite"}
	}
	return g.object(4, keys, func() string {
		if g.chance(40) {
			return g.effect()
		}
		return g.object(4, patterns, g.effect)
	})
}

func (g *generator) tools() string {
	keys := append([]string{"write", "edit", "patch"}, actions...)
	return g.object(3, keys, func() string { return g.orJunk(g.pick("true", "false")) })
}

// agentMembers returns the keys of an agent, mostly in V1's dialect if legacy is set, and else in V2's.
func (g *generator) agentMembers(legacy bool) []string {
	members := g.some(20,
		`"description": `+g.orJunk(`"d"`),
		`"mode": `+g.orJunk(quote(g.pick("primary", "subagent", "all"))),
		`"hidden": `+g.orJunk("true"),
		`"steps": `+g.orJunk("3"),
		`"color": `+g.orJunk(`"#ff8800"`),
		`"model": `+g.orJunk(`"a/b"`),
		`"extra": 1`)
	if legacy || g.chance(10) {
		members = append(members, g.some(60, `"permission": `+g.permission(), `"tools": `+g.tools())...)
		members = append(members, g.some(8,
			`"disable": `+g.pick("true", "false"),
			`"temperature": `+g.orJunk("0.1"),
			`"prompt": `+g.orJunk(`"p"`))...)
	}
	if !legacy && !g.v1 || g.fault() {
		members = append(members, g.some(80, `"permissions": `+g.rules())...)
	}
	if !legacy {
		members = append(members, g.some(8, `"disabled": `+g.pick("true", "false"), `"system": `+g.orJunk(`"s"`))...)
	}
	return members
}

func (g *generator) agents(legacy bool) string {
	return g.object(3, agentIDs, func() string { return g.orJunk(braced(g.agentMembers(legacy))) })
}

func (g *generator) config() string {
	members := g.some(45,
		`"permission": `+g.permission(),
		`"tools": `+g.tools(),
		`"agent": `+g.agents(true),
		`"agents": `+g.agents(false))
	members = append(members, g.some(12,
		`"mode": `+g.agents(true),
		`"permission": `+g.permission(),
		`"small_model": "a/b"`,
		`"skills": `+g.pick(`["~/more"]`, `["./more", "gone"]`, `{"paths": ["more"]}`),
		`"snapshot": {env:FLAG}`)...)
	if !g.v1 {
		members = append(members, g.some(70, `"permissions": `+g.rules())...)
		members = append(members, g.some(20,
			`"policies": `+g.policies(),
			`"experimental": {"policies": `+g.policies()+`}`,
			`"username": "{file:gone}"`)...)
	}
	text := scramble.JSON(g.Rand, braced(members))
	if g.fault() {
		return g.broken(text)
	}
	return text
}

// broken returns a text that is no config.
func (g *generator) broken(text string) string {
	return g.pick("", "[]", "// nothing\n", text+"}",
		strings.Replace(text, ",", "", 1),
		strings.Replace(text, `"`, "'", 2),
		strings.Replace(text, ":", ": {env:UNSET},", 1))
}

// settings returns a full config with some values broken or left out.
func (g *generator) settings() string {
	if g.v1 {
		return g.breakValue(g.pick(fullV1, fullV1, fullV2))
	}
	text := g.pick(fullV1, fullV2)
	for range 12 {
		text = g.breakValue(text)
	}
	return text
}

func (g *generator) breakValue(text string) string {
	doc := parseJSON(text)
	values := slices.Collect(doc.Root.All())[1:]
	value := values[g.IntN(len(values))]
	edits := []source.Edit{{Span: value.Span, New: g.pick(junk...)}}
	if g.chance(25) {
		edits = doc.Remove(value)
	}
	text, _ = source.Apply(text, edits)
	return text
}

func parseJSON(text string) *source.Document {
	return source.ParseJSONC(&source.File{Text: text}, source.Substitutions{})
}
