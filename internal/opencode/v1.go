package opencode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// v1Projects are the folders from the git root down to the start.
func (b *builder) v1Projects() []workspace.Entry {
	top := slices.IndexFunc(b.SearchPath.Projects, func(dir workspace.Entry) bool { return dir.Path == b.SearchPath.Worktree })
	return b.SearchPath.Projects[max(top, 0):]
}

// v1Files lists what V1 reads, earliest first, and the folders that it searches.
func (b *builder) v1Files() (files []file, folders []registry.Source) {
	for _, dir := range b.SearchPath.Globals {
		files = append(files, b.configsIn(dir, "config.json")...)
		folders = append(folders, registry.Source{Dir: dir})
	}
	files = append(files, b.namedConfig()...)
	if !b.flag("OPENCODE_DISABLE_PROJECT_CONFIG") {
		for _, dir := range b.v1Projects() {
			files = append(files, b.configsIn(dir)...)
		}
		for _, dir := range slices.Backward(b.v1Projects()) {
			folders = append(folders, registry.Source{Dir: b.tree.Child(dir, ".opencode"), Project: true})
		}
	}
	for _, home := range b.SearchPath.Homes {
		folders = append(folders, registry.Source{Dir: b.tree.Child(home, ".opencode")})
	}
	extra := b.SearchPath.Getenv("OPENCODE_CONFIG_DIR")
	if extra != "" {
		folders = append(folders, registry.Source{Dir: b.fromStart(extra)})
	}
	for i, folder := range folders {
		if slices.ContainsFunc(folders[:i], func(other registry.Source) bool { return other.Dir.Path == folder.Dir.Path }) {
			continue
		}
		if i >= len(b.SearchPath.Globals) || folder.Dir.Path == extra {
			files = append(files, b.configsIn(folder.Dir)...)
		}
		files = append(files, b.markdownIn(folder.Dir)...)
	}
	files = append(files, b.inlineConfig()...)
	files = append(files, b.configsIn(b.SearchPath.System)...)
	if text := b.SearchPath.Getenv("OPENCODE_PERMISSION"); text != "" {
		files = append(files, file{Entry: workspace.Entry{Path: "$OPENCODE_PERMISSION"}, inline: `{"permission": ` + text + "}", optional: true})
	}
	return files, folders
}

func (b *builder) buildV1() {
	files, folders := b.v1Files()
	b.load(files)
	var tools, permission table
	for _, layer := range b.Layers {
		tools = b.merge(tools, layer.tools)
		permission = b.merge(permission, layer.permission)
	}
	tools, drops := tools.collapsed()
	b.Drops = append(b.Drops, drops...)
	b.Top = b.merge(tools, permission).rules()

	shared := slices.Clone(b.v1Projects())
	slices.Reverse(shared)
	b.loadSkills(b.sharedSkillSources(shared, true), folders)
	b.searchFolders(folders)
	b.v1Agents()
	var depth *source.Node
	for _, layer := range b.Layers {
		depth = cmp.Or(layer.Setting("subagent_depth"), layer.Setting("experimental", "subagent_depth"), depth)
	}
	b.SubagentDepth = depthOf(depth)
}

func (b *builder) merge(base, later table) table {
	merged, replaced := base.merged(later, true)
	b.Overwritten = append(b.Overwritten, replaced...)
	return merged.inKeyOrder()
}

// v1Declarations merges what all files say of each agent. Modes come last.
func (b *builder) v1Declarations() []*declaration {
	var agents, modes []*declaration
	merge := func(into []*declaration, later ...*declaration) []*declaration {
		for _, d := range later {
			b.Overwritten = append(b.Overwritten, d.replaced...)
			at := slices.IndexFunc(into, func(other *declaration) bool { return other.id == d.id })
			if at < 0 {
				into, at = append(into, &declaration{id: d.id, at: d.at}), len(into)
			}
			all := into[at]
			all.disabled, all.hidden = cmp.Or(d.disabled, all.disabled), cmp.Or(d.hidden, all.hidden)
			all.mode, all.name = cmp.Or(d.mode, all.mode), cmp.Or(d.name, all.name)
			all.primary = d.primary || all.primary && d.mode == nil
			all.table = b.merge(all.table, d.table)
		}
		return into
	}
	for i, layer := range b.Layers {
		if !b.replacedInFolder(i) {
			agents, modes = merge(agents, layer.agents...), merge(modes, layer.modes...)
		}
	}
	return merge(agents, modes...)
}

// replacedInFolder reports whether another Markdown file of the same folder and
// kind declares the same agent, and records that only one of them counts.
func (b *builder) replacedInFolder(i int) bool {
	layer := b.Layers[i]
	if layer.IsConfig || len(layer.agents) != 1 {
		return false
	}
	for _, later := range b.Layers[i+1:] {
		if !later.IsConfig && later.Folder == layer.Folder && len(later.agents) == 1 &&
			later.agents[0].id == layer.agents[0].id && later.agents[0].primary == layer.agents[0].primary {
			id := layer.agents[0].id
			b.Drops = append(b.Drops, Drop{
				Kind: StrayFile, At: layer.Doc.File.Start(), Related: later.Doc.File.Start(), RelatedNote: "the other file", Agent: id, Gap: true,
				Cause:  fmt.Sprintf("another file declares agent %q, and which of the two OpenCode V1 takes varies from run to run", id),
				Advice: "merge the two files",
			})
			return true
		}
	}
	return false
}

func (b *builder) v1Agents() {
	defaults, closing, builtIns := b.v1BuiltIns()
	b.Agents, b.defaults = builtIns, defaults
	for _, agent := range b.Agents {
		agent.BuiltIn = true
	}
	renamed := map[*Agent]string{}
	for _, d := range b.v1Declarations() {
		agent := b.declared(d)
		if agent == nil {
			continue
		}
		agent.Own, renamed[agent] = d.table.rules(), d.name.Written()
	}
	for _, agent := range b.Agents {
		agent.key, agent.ID = agent.ID, cmp.Or(renamed[agent], agent.ID)
		agent.Rules = slices.Concat(defaults, agent.Rules, b.Top, agent.Own)
		if !slices.ContainsFunc(agent.Rules, func(r *Rule) bool { return r.Effect == policy.Deny && r.Key() == closing.Key() }) {
			agent.Rules = append(agent.Rules, closing)
		}
	}
	first := cmp.Or(b.DefaultAgent.Str(), "build")
	slices.SortStableFunc(b.Agents, func(x, y *Agent) int {
		rank := func(a *Agent) string {
			if a.ID == first {
				return ""
			}
			return a.ID
		}
		return cmp.Compare(rank(x), rank(y))
	})
}

// v1BuiltIns returns the rules that open and close every agent's list, and the
// built-in agents.
func (b *builder) v1BuiltIns() (defaults []*Rule, closing *Rule, agents []*Agent) {
	data := b.SearchPath.XDG("XDG_DATA_HOME", ".local/share")
	inside := func(parts ...string) string { return filepath.ToSlash(filepath.Join(append(parts, "*")...)) }
	worktree := cmp.Or(b.SearchPath.Worktree, string(filepath.Separator))
	open := []string{
		"ask external_directory *", "allow external_directory " + inside(data, "tool-output"),
		"allow external_directory " + inside(cmp.Or(b.SearchPath.Getenv("TMPDIR"), "/tmp"), "opencode"),
	}
	if b.tree.Live() {
		for _, dir := range slices.Compact(slices.Sorted(slices.Values(b.Skills.Folders))) {
			open = append(open, "allow external_directory "+inside(dir))
		}
	} else {
		worktree = repoProject
	}
	folders := builtIn(open...)
	plans, _ := filepath.Rel(worktree, filepath.Join(data, "plans")) // empty across drives, where no rule is needed
	nothing := builtIn("deny * *")

	defaults = slices.Concat(builtIn("allow * *", "ask doom_loop *"), folders,
		builtIn("deny question *", "deny plan_enter *", "deny plan_exit *", "allow read *"), builtIn(envRules...))
	return defaults, folders[1], []*Agent{
		{ID: "build", Mode: Primary, Rules: builtIn("allow question *", "allow plan_enter *")},
		{ID: "plan", Mode: Primary, Rules: builtIn("allow question *", "allow plan_exit *", "deny task general", "allow external_directory "+inside(data, "plans"),
			"deny edit *", "allow edit .opencode/plans/*.md", "allow edit "+inside(plans)+".md")},
		{ID: "general", Mode: Subagent, Rules: builtIn("deny todowrite *")},
		{ID: "explore", Mode: Subagent, Rules: append(builtIn("deny * *", "allow grep *", "allow glob *", "allow list *", "allow bash *",
			"allow webfetch *", "allow websearch *", "allow read *"), folders...)},
		{ID: "compaction", Mode: Primary, Hidden: true, Rules: nothing},
		{ID: "title", Mode: Primary, Hidden: true, Rules: nothing},
		{ID: "summary", Mode: Primary, Hidden: true, Rules: nothing},
	}
}

func (l *Layer) readV1Config() {
	l.check(v1Config, "", true)
	l.tools, l.permission = l.switched(l.Setting("tools"), ""), l.keyed(l.Setting("permission"), "")
	holders := []*source.Node{l.Doc.Root}
	for _, key := range agentKeys {
		holders = append(holders, l.Doc.Root.Get(key).Entries()...)
		for _, entry := range l.report.AllKept(l.Setting(key).Entries()) {
			switch legacy := l.Doc.Root.Get("agent", entry.Key.Text); {
			case key == "mode":
				l.modes = append(l.modes, l.v1Agent(entry.Name(), entry))
			case key == "agent":
				l.agents = append(l.agents, l.v1Agent(entry.Name(), entry))
			case legacy != nil:
				l.shadowEntry(entry, legacy)
			default:
				l.agents = append(l.agents, l.declare(entry.Name(), entry, "disabled"))
			}
		}
	}
	for _, holder := range holders {
		if list := holder.Get("permissions"); list != nil && !list.Key.Unknown {
			l.Drops = append(l.Drops, Drop{
				Kind: IgnoredKey, At: list.Head(), Unit: list.Extent(), Agent: agentOf(list), Fatal: true,
				Cause: `OpenCode V1 refuses to start: "permissions" is V2's key`, Advice: `write the rules as a "permission" object, such as {"edit": "deny"}, or run V2`,
			})
		}
	}
}

// refusesList reports whether the value is a permissions key in a V1 config,
// which gets a record of its own.
func (l *Layer) refusesList(n *source.Node) bool {
	return l.generation == V1 && l.IsConfig && n.Name() == "permissions"
}

func (l *Layer) v1Agent(id string, entry *source.Node) *declaration {
	d := l.legacyAgent(id, entry)
	d.name = entry.Get("name")
	return d
}

func (l *Layer) readV1AgentFile(id string, kind markdownKind) *declaration {
	if name := l.Doc.Root.Get("name"); name.Is(source.String) {
		id = name.Text
	}
	if !l.frontmatter(v1AgentFile, id, kind == agentFile) {
		return nil
	}
	d := l.legacyAgent(id, l.Doc.Root)
	d.name = &source.Node{Text: id}
	return d
}
