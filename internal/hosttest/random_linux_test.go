package hosttest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"ocvet/internal/source"
)

var quote = source.Quote

// generator makes random trees.
type generator struct {
	*rand.Rand
	v1 bool
	// faults says how many values in a thousand are broken.
	faults int
	serial int
}

func newGenerator(generation string, seed int) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), v1: generation == "v1", faults: 40}
	if g.v1 {
		g.faults = 1 // V1 stops at the first fault.
	}
	return g
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }
func (g *generator) chance(percent int) bool       { return g.IntN(100) < percent }
func (g *generator) fault() bool                   { return g.IntN(1000) < g.faults }

// some returns a random choice of the members, in random order.
func (g *generator) some(percent int, members ...string) []string {
	members = slices.Clone(members)
	g.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return slices.DeleteFunc(members, func(string) bool { return !g.chance(percent) })
}

// several joins up to so many items with commas.
func (g *generator) several(most int, item func() string) string {
	items := make([]string, g.IntN(most+1))
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, ", ")
}

// randomTree is a case that is being filled.
type randomTree struct {
	*generator
	*Case
	global string
}

func randomCase(generation string, seed int) *Case {
	g := newGenerator(generation, seed)
	tree := randomTree{generator: g, global: ".config/opencode", Case: &Case{
		About: fmt.Sprintf("Random tree %d.", seed),
		Host:  generation,
		Files: map[string]string{},
		Links: map[string]string{},
		Cwd:   g.pick("project", "project/sub"),
		Git:   g.some(70, "project"),
		Env:   map[string]string{"WORD": "rm", "FLAG": "true"},
	}}
	if g.chance(10) {
		tree.global = "xdg/opencode"
		tree.Env["XDG_CONFIG_HOME"] = HomeMark + "/xdg"
	}
	tree.addConfigs()
	tree.addAgents()
	tree.addSkills()
	if g.chance(25) {
		tree.addLinks()
	}
	tree.addVariables()
	if !g.v1 {
		tree.addProbes()
	}
	return tree.Case
}

// folder picks one of the folders that OpenCode may search.
func (r randomTree) folder(more ...string) string {
	usual := []string{r.global, r.global, "project/.opencode", "project/sub/.opencode", ".opencode", "extra"}
	return r.pick(append(usual, more...)...)
}

func (r randomTree) addConfigs() {
	for range 1 + r.IntN(6) {
		name := r.pick("opencode.json", "opencode.jsonc", "opencode.jsonc", "config.json")
		r.Files[r.folder("project", "project/sub")+"/"+name] = r.config()
	}
	if r.chance(60) {
		r.Files["project/opencode.json"] = r.settings()
	}
}

func (r randomTree) addAgents() {
	otherFolder := strings.NewReplacer("/agent/", "/agents/", "/agents/", "/agent/")
	for range r.IntN(7) {
		kind := r.pick("agents", "agents", "agent", "agents/team", "modes", "mode/deep")
		path := r.folder() + "/" + kind + "/" + r.pick(agentIDs...) + ".md"
		// Which of two files for one agent V1 takes varies from run to run.
		if r.v1 {
			delete(r.Files, otherFolder.Replace(path))
		}
		r.Files[path] = r.agentFile()
	}
}

func (r randomTree) addSkills() {
	for range r.IntN(10) {
		dir := r.pick(r.folder()+"/skills", r.global+"/skill", ".claude/skills", ".agents/skills",
			"project/.claude/skills", "project/sub/.agents/skills", "more", r.Cwd+"/more")
		place := r.pick("%s/SKILL.md", "%s/SKILL.md", "%s/SKILL.md", "group/%s/SKILL.md", "%s/inner/SKILL.md",
			"%s.md", ".%s/SKILL.md", "node_modules/%s/SKILL.md", "%s/skill.md")
		r.Files[dir+"/"+fmt.Sprintf(place, r.pick(skillIDs...))] = r.skillFile()
	}
}

func (r randomTree) addLinks() {
	home := strings.Repeat("../", strings.Count(r.global, "/")+2)
	r.Files["store/skill/SKILL.md"] = r.skillFile()
	r.Files["store/agents/far.md"] = r.agentFile()
	r.Links[r.global+"/skills/linked"] = home + "store/skill"
	r.Links[r.global+"/agents/linked"] = home + "store/agents"
	r.Links[r.global+"/skills/dead"] = "nowhere"
}

func (r randomTree) addVariables() {
	const percent = 12
	if r.chance(percent) {
		r.Files["named.json"] = r.config()
		r.Env["OPENCODE_CONFIG"] = HomeMark + "/named.json"
	}
	if r.chance(percent) {
		r.Env["OPENCODE_CONFIG_DIR"] = HomeMark + "/extra"
	}
	if r.chance(percent) {
		r.Env["OPENCODE_CONFIG_CONTENT"] = strings.TrimPrefix(r.config(), source.BOM)
	}
	if r.chance(percent) {
		r.Env["OPENCODE_PERMISSION"] = `{"bash": {"git *": "ask", "x": "deny"}}`
	}
}

func (r randomTree) addProbes() {
	for range 30 {
		action := r.pick("shell", "shell", "edit", "read", "skill", "subagent", "docs_x")
		r.Probes = append(r.Probes, [3]string{r.pick(agentIDs...), action, r.pick(resources...)})
	}
}
