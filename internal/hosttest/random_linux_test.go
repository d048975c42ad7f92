package hosttest

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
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

var quote = source.Quote

// generator makes random trees. V1 stops at the first fault, so its trees get few.
type generator struct {
	*rand.Rand
	v1     bool
	faults int // in a thousand
	serial int
}

var (
	agentIDs  = []string{"build", "plan", "explore", "general", "title", "review", "docs", "7"}
	skillIDs  = []string{"pdf", "pdf-x", "Docs", "2048", "report", "é文"}
	actions   = []string{"shell", "bash", "edit", "write", "patch", "apply_patch", "read", "skill", "task", "subagent", "external_directory", "*", "s*", "docs_*", "9"}
	patterns  = []string{"*", "git *", "git push *", "git", "*.env", "src/*", "**/key", "~/a/*", "~", "$HOME/b/../c/", "${HOME}/x", "pdf", "pdf*", "2048", "10", "a?c", `a\b`, "", "{env:WORD} *"}
	resources = []string{"git", "git push x", "gitk", ".env", "a.env.example", "src/a/b", "key", HomeMark + "/a/b", HomeMark + "/c/", "pdf", "pdf-x", "2048", "abc", "a/b", "", "rm x"}
	junk      = []string{"null", "5", "0", "-1", "1.5", "true", "false", `"word"`, `""`, "[]", `["a"]`, "[1]", "{}", `{"a": 1}`, `{"a": "b"}`}
)

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }
func (g *generator) chance(percent int) bool       { return g.IntN(100) < percent }
func (g *generator) fault() bool                   { return g.IntN(1000) < g.faults }

func (g *generator) orJunk(value string) string {
	if g.fault() {
		return g.pick(junk...)
	}
	return value
}

func (g *generator) several(most int, item func() string) string {
	items := make([]string, g.IntN(most+1))
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, ", ")
}

func (g *generator) object(most int, keys []string, value func() string) string {
	return g.orJunk("{" + g.several(most, func() string { return quote(g.pick(keys...)) + ": " + value() }) + "}")
}

// some joins a random choice of members, in random order.
func (g *generator) some(percent int, members ...string) []string {
	g.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return slices.DeleteFunc(members, func(string) bool { return !g.chance(percent) })
}

func (g *generator) effect() string {
	if g.fault() {
		return g.pick(`"Deny"`, `"block"`, `"{env:UNSET}"`, "false")
	}
	return quote(g.pick("allow", "ask", "deny"))
}

func (g *generator) rule(actions, patterns []string) string {
	members := []string{`"action": ` + g.orJunk(quote(g.pick(actions...))), `"resource": ` + g.orJunk(quote(g.pick(patterns...))), `"effect": ` + g.effect()}
	if g.fault() {
		members[g.IntN(3)] = `"why": "x"`
	}
	return g.orJunk("{" + strings.Join(members, ", ") + "}")
}

func (g *generator) rules() string {
	return g.orJunk("[" + g.several(4, func() string { return g.rule(actions, patterns) }) + "]")
}

func (g *generator) policies() string {
	return "[" + g.several(3, func() string {
		return g.rule([]string{"tool.use", "tool.use", "skill.use", "integration.use", "mcp.use"}, []string{"shell:git *", "*:src/*", "*key", "skill:pdf", "pdf*", "edit?*", "read:~/a/*"})
	}) + "]"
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
	return g.object(3, append([]string{"write", "edit", "patch"}, actions...), func() string { return g.orJunk(g.pick("true", "false")) })
}

func (g *generator) agentMembers(legacy bool) []string {
	members := g.some(20, `"description": `+g.orJunk(`"d"`), `"mode": `+g.orJunk(quote(g.pick("primary", "subagent", "all"))),
		`"hidden": `+g.orJunk("true"), `"steps": `+g.orJunk("3"), `"color": `+g.orJunk(`"#ff8800"`), `"model": `+g.orJunk(`"a/b"`), `"extra": 1`)
	if legacy || g.chance(10) {
		members = append(members, g.some(60, `"permission": `+g.permission(), `"tools": `+g.tools())...)
		members = append(members, g.some(8, `"disable": `+g.pick("true", "false"), `"temperature": `+g.orJunk("0.1"), `"prompt": `+g.orJunk(`"p"`))...)
	}
	if !legacy && (!g.v1 || g.fault()) || g.fault() {
		members = append(members, g.some(80, `"permissions": `+g.rules())...)
	}
	if !legacy {
		members = append(members, g.some(8, `"disabled": `+g.pick("true", "false"), `"system": `+g.orJunk(`"s"`))...)
	}
	return members
}

func (g *generator) agents(legacy bool) string {
	return g.object(3, agentIDs, func() string { return g.orJunk("{" + strings.Join(g.agentMembers(legacy), ", ") + "}") })
}

func (g *generator) config() string {
	members := g.some(45, `"permission": `+g.permission(), `"tools": `+g.tools(), `"agent": `+g.agents(true), `"agents": `+g.agents(false))
	members = append(members, g.some(12, `"mode": `+g.agents(true), `"permission": `+g.permission(), `"small_model": "a/b"`,
		`"skills": `+g.pick(`["~/more"]`, `["./more", "gone"]`, `{"paths": ["more"]}`), `"snapshot": {env:FLAG}`)...)
	if !g.v1 {
		members = append(members, g.some(70, `"permissions": `+g.rules())...)
		members = append(members, g.some(20, `"policies": `+g.policies(), `"experimental": {"policies": `+g.policies()+`}`, `"username": "{file:gone}"`)...)
	}
	text := scramble.JSON(g.Rand, "{"+strings.Join(members, ", ")+"}")
	if g.fault() {
		return g.pick("", "[]", "// nothing\n", strings.Replace(text, ",", "", 1), strings.Replace(text, `"`, "'", 2), text+"}", strings.Replace(text, ":", ": {env:UNSET},", 1))
	}
	return text
}

// settings returns a full config with some values broken or left out.
func (g *generator) settings() string {
	text, breaks := g.pick(fullV1, fullV2), 12
	if g.v1 {
		text, breaks = g.pick(fullV1, fullV1, fullV2), 1
	}
	for range breaks {
		doc := source.ParseJSONC(&source.File{Text: text}, source.Substitutions{})
		nodes := slices.Collect(doc.Root.All())
		n := nodes[1+g.IntN(len(nodes)-1)]
		edits := []source.Edit{{Span: n.Span, New: g.pick(junk...)}}
		if g.chance(25) {
			edits = doc.Remove(n)
		}
		text, _ = source.Apply(text, edits)
	}
	return text
}

// yaml writes a JSON value as YAML, in block style where it can.
func (g *generator) yaml(n *source.Node, indent string) string {
	if len(n.Items) == 0 || indent != "" && g.chance(15) {
		if n.Is(source.String) && n.Text != "" && (strings.Trim(n.Text, "abcdefghijklmnopqrstuvwxyz") == "" || g.fault()) {
			return " " + n.Text
		}
		return " " + n.Source()
	}
	var out strings.Builder
	for _, item := range n.Items {
		if g.fault() && g.chance(30) {
			indent = g.pick("\t", indent+" ", indent+"\t")
		}
		head := "-"
		if item.Key != nil {
			head = g.yaml(item.Key, indent)[1:] + ":"
		}
		out.WriteString("\n" + indent + head + g.yaml(item, indent+"  "))
	}
	return out.String()
}

func (g *generator) markdown(frontmatter string) string {
	// V1 caches files by their text, so no two are the same.
	g.serial++
	text := fmt.Sprintf("---%s\n---\nBody %d.\n", frontmatter, g.serial)
	if g.chance(15) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return g.pick("", "", "", "", "", "", "", "", "", "", "", source.BOM, source.BOM, "\n", "text\n") + text
}

func (g *generator) agentFile() string {
	members := g.agentMembers(g.chance(60))
	if g.serial++; g.chance(15) {
		members = append(members, fmt.Sprintf(`"name": "named%d"`, g.serial))
	}
	root := source.ParseJSONC(&source.File{Text: "{" + strings.Join(members, ", ") + "}"}, source.Substitutions{}).Root
	frontmatter := ""
	if len(root.Items) > 0 {
		frontmatter = g.yaml(root, "")
	}
	return g.markdown(frontmatter + g.pick("", "", "", "", "\nvariant: fast", "\n# a comment", "\nvariant: Use when: asked"))
}

func (g *generator) skillFile() string {
	return g.markdown(strings.Join(g.some(75,
		"\nname: "+g.pick(append([]string{"1.5", "2026-01-02", `"9"`, "Other Name", "[a]"}, skillIDs...)...),
		"\ndescription: "+g.pick("Does it.", "Does it.", "Use when: asked", "", ">\n  Folded\n  text", `"Say "hi""`, "a # b", "`x` y", "'it''s'"),
		g.pick("", "\nlicense: MIT", "\ndisable-model-invocation: "+g.pick("true", "no", "1", "maybe"), "\nmetadata:\n  opencode/autoinvoke: "+g.pick("true", `"off"`), "\nname: again"),
	), ""))
}

func randomCase(generation string, seed int) *Case {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), v1: generation == "v1", faults: 40}
	c := &Case{
		About: fmt.Sprintf("Random tree %d.", seed), Host: generation, Files: map[string]string{}, Links: map[string]string{},
		Cwd: g.pick("project", "project/sub"), Git: g.some(70, "project"), Env: map[string]string{"WORD": "rm", "FLAG": "true"},
	}
	if g.v1 {
		g.faults = 1
	}
	global := ".config/opencode"
	if g.chance(10) {
		global, c.Env["XDG_CONFIG_HOME"] = "xdg/opencode", HomeMark+"/xdg"
	}
	folders := []string{global, global, "project/.opencode", "project/sub/.opencode", ".opencode", "extra"}
	for range 1 + g.IntN(6) {
		c.Files[g.pick(append(folders, "project", "project/sub")...)+"/"+g.pick("opencode.json", "opencode.jsonc", "opencode.jsonc", "config.json")] = g.config()
	}
	if g.chance(60) {
		c.Files["project/opencode.json"] = g.settings()
	}
	for range g.IntN(7) {
		path := g.pick(folders...) + "/" + g.pick("agents/", "agents/", "agent/", "agents/team/", "modes/", "mode/deep/") + g.pick(agentIDs...) + ".md"
		if c.Host == "v1" { // which of two files for one agent it takes varies from run to run
			delete(c.Files, strings.NewReplacer("/agent/", "/agents/", "/agents/", "/agent/").Replace(path))
		}
		c.Files[path] = g.agentFile()
	}
	for range g.IntN(10) {
		dir := g.pick(g.pick(folders...)+"/skills", global+"/skill", ".claude/skills", ".agents/skills", "project/.claude/skills", "project/sub/.agents/skills", "more", c.Cwd+"/more")
		id := g.pick(skillIDs...)
		c.Files[dir+"/"+g.pick(id+"/SKILL.md", id+"/SKILL.md", id+"/SKILL.md", "group/"+id+"/SKILL.md", id+"/inner/SKILL.md", id+".md", "."+id+"/SKILL.md", "node_modules/"+id+"/SKILL.md", id+"/skill.md")] = g.skillFile()
	}
	if g.chance(25) {
		up := strings.Repeat("../", strings.Count(global, "/")+2)
		c.Files["store/skill/SKILL.md"], c.Links[global+"/skills/linked"] = g.skillFile(), up+"store/skill"
		c.Files["store/agents/far.md"], c.Links[global+"/agents/linked"] = g.agentFile(), up+"store/agents"
		c.Links[global+"/skills/dead"] = "nowhere"
	}
	for _, name := range g.some(12, "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION") {
		c.Files["named.json"] = g.config()
		c.Env[name] = map[string]string{
			"OPENCODE_CONFIG": HomeMark + "/named.json", "OPENCODE_CONFIG_DIR": HomeMark + "/extra",
			"OPENCODE_CONFIG_CONTENT": strings.TrimPrefix(g.config(), source.BOM), "OPENCODE_PERMISSION": `{"bash": {"git *": "ask", "x": "deny"}}`,
		}[name]
	}
	for i := 0; i < 30 && !g.v1; i++ {
		c.Probes = append(c.Probes, [3]string{g.pick(agentIDs...), g.pick("shell", "shell", "edit", "read", "skill", "subagent", "docs_x"), g.pick(resources...)})
	}
	return c
}
