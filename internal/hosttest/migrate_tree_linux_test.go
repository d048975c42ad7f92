package hosttest

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/policy"
	"ocvet/internal/scramble"
)

// v1Tree makes a random setup that V1 starts on, and things for its agents to try.
type v1Tree struct {
	*generator
	*Case
}

var (
	v1TreeAgents = []string{"build", "plan", "general", "explore", "review", "docs"}
	// v1TreeSkills maps the folder of each skill to its name.
	v1TreeSkills = map[string]string{"pdf": "pdf-tools", "sql": "sql", "deploy-prod": "deploy"}
	v1TreePaths  = []string{
		"*", "*", "*.env", "*.md", "src/*", "docs/*.md", "secrets/*", "**/key", "sub/*", ".*", "../secrets/*",
		"../shared/*", "~/.ssh/*",
	}
	v1TreePatterns = map[string][]string{
		"bash":               {"*", "*", "git *", "git push *", "git status", "rm *", "npm *", "npm test*", "~/bin/*"},
		"read":               v1TreePaths,
		"edit":               v1TreePaths,
		"external_directory": {"*", "~/shared/*", "~/secrets/*", "/tmp/*", "$HOME/.ssh/*"},
		"skill":              {"*", "pdf-tools", "pdf*", "*-tools", "sql", "deploy", "deploy-*"},
		"task":               {"*", "general", "review", "auditor", "d*"},
		"grep":               {"*", "secret*"},
		"*":                  {"*"},
	}
	// v1TreeBare are keys that take no patterns, or that do nothing on V1.
	v1TreeBare = []string{"webfetch", "question", "todowrite", "doom_loop", "list", "write", "db_*", "db_query", "s*"}
	// v1TreeDeeds holds, by V2's action, what agents try. A path is under the home unless it starts with /.
	v1TreeDeeds = map[string][]string{
		"shell": {"git status", "git push origin", "git", "rm -rf build", "npm test", "npm i", "ls", "make"},
		"read":  v1TreeFiles, "edit": v1TreeFiles,
		"skill":    slices.Sorted(maps.Keys(v1TreeSkills)),
		"subagent": {"general", "explore", "review", "docs", "auditor"},
		"grep":     {"secret", "main"}, "webfetch": {"https://example.com"}, "question": {"*"}, "db_query": {"*"},
	}
	v1TreeFiles = []string{
		"project/src/a.go", "project/README.md", "project/docs/a.md", "project/.env", "project/secrets/key",
		"project/sub/a.go", "project/sub/src/a.go", "project/go.mod", "secrets/k", "shared/a.md", ".ssh/id",
		".aws/credentials", "/etc/hosts",
	}
)

func randomV1Tree(seed int) v1Tree {
	r := v1Tree{generator: newGenerator("v1", seed)}
	r.faults = 0
	r.Case = &Case{
		About: fmt.Sprintf("Random V1 tree %d.", seed), Host: "v1", Files: map[string]string{},
		Git: r.some(90, "project"), Cwd: r.pick("project", "project", "project", "project", "project/sub"),
	}
	const global = ".config/opencode/"
	places := []string{
		global + "opencode.json", global + "opencode.jsonc", global + "config.json", "project/opencode.json",
		"project/.opencode/opencode.jsonc", r.Cwd + "/opencode.jsonc",
	}
	for range 1 + r.IntN(4) {
		r.Files[r.pick(places...)] = r.config()
	}
	for range r.IntN(4) {
		r.Files[r.pick(global, "project/.opencode/")+"agents/"+r.pick(v1TreeAgents...)+".md"] = r.agentFile()
	}
	if r.chance(30) {
		r.Files[r.pick(global, "project/.opencode/")+"agents/team/sec.md"] = r.agentFile(`"name": "auditor"`)
	}
	for _, folder := range slices.Sorted(maps.Keys(v1TreeSkills)) {
		dir := r.pick(global+"skills", ".claude/skills", "project/.opencode/skills")
		r.Files[path.Join(dir, folder, "SKILL.md")] = "---\nname: " + v1TreeSkills[folder] + "\ndescription: Helps.\n---\n"
	}
	return r
}

// distinct returns an object with up to so many of the keys, each once, as YAML demands.
func (r v1Tree) distinct(most int, keys []string, value func() string) string {
	var members []string
	seen := map[string]bool{}
	for range r.IntN(most + 1) {
		if key := r.pick(keys...); !seen[key] {
			seen[key] = true
			members = append(members, quote(key)+": "+value())
		}
	}
	return braced(members)
}

func (r v1Tree) permission() string {
	if r.chance(4) {
		return r.effect()
	}
	var members []string
	for _, action := range r.some(30, slices.Sorted(maps.Keys(v1TreePatterns))...) {
		rules := r.distinct(4, v1TreePatterns[action], r.effect)
		members = append(members, quote(action)+": "+r.pick(r.effect(), rules, rules))
	}
	for _, action := range r.some(8, v1TreeBare...) {
		members = append(members, quote(action)+": "+r.effect())
	}
	return braced(r.some(100, members...))
}

func (r v1Tree) tools() string {
	names := []string{"write", "edit", "patch", "bash", "webfetch", "task", "db_*"}
	return r.distinct(3, names, func() string { return r.pick("true", "false") })
}

func (r v1Tree) agentMembers() []string {
	return slices.Concat(
		r.some(75, `"permission": `+r.permission()),
		r.some(30, `"tools": `+r.tools(), `"description": "Helps"`, `"temperature": 0.2`, `"model": "a/b"`,
			`"mode": `+quote(r.pick("subagent", "all", "primary"))),
		r.some(5, `"disable": `+r.pick("true", "false"), `"color": "accent"`, `"maxSteps": 5`, `"variant": "fast"`),
	)
}

func (r v1Tree) config() string {
	agents := func() string { return r.distinct(3, v1TreeAgents, func() string { return braced(r.agentMembers()) }) }
	members := slices.Concat(
		r.some(85, `"permission": `+r.permission()),
		r.some(40, `"agent": `+agents()),
		r.some(15, `"tools": `+r.tools(), `"small_model": "a/b"`, `"autoupdate": false`),
		r.some(5, `"mode": `+agents()),
	)
	return scramble.JSON(r.Rand, braced(r.some(100, members...)))
}

func (r v1Tree) agentFile(members ...string) string {
	members = append(members, r.agentMembers()...)
	frontmatter := "\ndescription: Helps"
	if len(members) > 0 {
		frontmatter = r.yaml(parseJSON(braced(members)).Root, "")
	}
	return fmt.Sprintf("---%s\n---\nBody %d.\n", frontmatter, r.unique())
}

// deed is something that an agent tries. It is the same on both generations, while its requests are not.
type deed struct{ agent, action, target string }

// deeds returns random ones for the agents.
func (r v1Tree) deeds(agents []string, count int) []deed {
	actions := []string{"shell", "shell", "read", "read", "edit", "edit"}
	actions = append(actions, slices.Sorted(maps.Keys(v1TreeDeeds))...)
	var deeds []deed
	for len(deeds) < count {
		next := deed{agent: r.pick(agents...), action: r.pick(actions...)}
		next.target = r.pick(v1TreeDeeds[next.action]...)
		// Whatever its list says, V1's depth limit keeps general from calling another.
		if next.agent != "general" || next.action != "subagent" {
			deeds = append(deeds, next)
		}
	}
	return deeds
}

// requests returns what a generation asks about a deed, as its recordings show.
func (r v1Tree) requests(d deed, m Machine, onV1 bool) []policy.Request {
	v1Actions := map[string]string{"shell": "bash", "subagent": "task"}
	switch {
	case d.action == "read" || d.action == "edit":
		return r.fileRequests(d, m, onV1)
	case onV1 && d.action == "skill":
		return []policy.Request{{Action: d.action, Resource: v1TreeSkills[d.target]}}
	case onV1 && v1Actions[d.action] != "":
		return []policy.Request{{Action: v1Actions[d.action], Resource: d.target}}
	default:
		return []policy.Request{{Action: d.action, Resource: d.target}}
	}
}

func (r v1Tree) fileRequests(d deed, m Machine, onV1 bool) []policy.Request {
	file := d.target
	if !path.IsAbs(file) {
		file = m.Path(file)
	}
	project, top := m.Cwd, "/"
	if len(r.Git) > 0 {
		project, top = m.Path("project"), m.Path("project")
	}
	inside := strings.HasPrefix(file, project+"/")
	requests := []policy.Request{{Action: d.action, Resource: file}}
	switch {
	case onV1:
		requests[0].Resource = relative(top, file)
	case inside:
		requests[0].Resource = relative(m.Cwd, file)
	}
	if !inside {
		requests = append(requests, policy.Request{Action: "external_directory", Resource: path.Dir(file) + "/*"})
	}
	return requests
}

func relative(dir, file string) string {
	rel, _ := filepath.Rel(dir, file) // both are absolute
	return rel
}

// showOnFailure logs the tree as a case, if the test fails.
func (r v1Tree) showOnFailure(t *testing.T) {
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%s", encode(t, r.Case))
		}
	})
}
