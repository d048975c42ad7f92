package opencode

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

var (
	envRules   = []string{"ask read *.env", "ask read *.env.*", "allow read *.env.example"}
	v2Defaults = builtIn(append([]string{"allow * *"}, envRules...)...)
)

func v2BuiltIns(home string) []*Agent {
	return []*Agent{
		{ID: "build", Mode: Primary, Rules: builtIn("allow question *")},
		{ID: "general", Mode: Subagent, Rules: builtIn("deny question *", "deny subagent *")},
		{ID: "explore", Mode: Subagent, Rules: builtIn(slices.Concat(
			[]string{"deny * *", "allow shell *", "allow grep *", "allow glob *", "allow webfetch *", "allow websearch *", "allow read *"},
			envRules, []string{"deny subagent *", "allow external_directory *"})...)},
		{ID: "compaction", Mode: Primary, Hidden: true},
		{ID: "title", Mode: Primary, Hidden: true, Rules: builtIn("deny * *")},
		{ID: "summary", Mode: Primary, Hidden: true, Rules: builtIn("deny * *")},
		{ID: "plan", Mode: Primary, Rules: builtIn("allow question *", "deny edit *", "allow edit "+filepath.ToSlash(filepath.Join(home, ".opencode", "plan", "*")))},
	}
}

// v2Files lists what V2 reads, earliest first, and the folders that it searches.
func (b *builder) v2Files() (files []file, folders []registry.Source) {
	search := func(dir workspace.Entry, project bool) []file {
		folders = append(folders, registry.Source{Dir: dir, Project: project})
		return append(b.configsIn(dir), b.markdownIn(dir)...)
	}
	var global, project []file
	for _, dir := range b.v2Globals() {
		global = append(global, search(dir, false)...)
	}
	for _, dir := range b.v2Projects() {
		project = append(project, b.configsIn(dir)...)
	}
	for _, dir := range b.v2Projects() {
		project = append(project, search(b.tree.Child(dir, ".opencode"), true)...)
	}
	files = slices.Concat(global, b.namedConfig(), withoutGlobalTwins(global, project), b.inlineConfig(), search(b.SearchPath.System, false))
	return files, folders
}

func (b *builder) v2Globals() []workspace.Entry {
	if dir := b.SearchPath.Getenv("OPENCODE_CONFIG_DIR"); dir != "" {
		return []workspace.Entry{b.fromStart(dir)}
	}
	return b.SearchPath.Globals
}

func (b *builder) v2Projects() []workspace.Entry {
	start, _ := b.SearchPath.Start()
	if b.flag("OPENCODE_DISABLE_PROJECT_CONFIG") || b.flag("OPENCODE_CONFIG_PROJECT_DISABLE") || b.tree.Live() && start.Real == b.v2Globals()[0].Real {
		return nil
	}
	return b.SearchPath.Projects
}

func (b *builder) buildV2() {
	files, folders := b.v2Files()
	b.load(files)
	for _, layer := range b.Layers {
		b.Top = slices.Concat(b.Top, layer.tools.rules(), layer.permission.rules(), layer.topListed)
	}
	// Policies run the other way, so the earliest file has the last word, but
	// for the administrator's.
	for _, system := range []bool{false, true} {
		for _, layer := range b.inPolicyOrder(system) {
			for gate, policies := range layer.policies {
				b.Gates[gate] = append(b.Gates[gate], policies...)
			}
		}
	}
	b.v2Agents()
	var depth *source.Node
	for _, layer := range b.Layers {
		if replacesExperiments(layer) {
			depth = layer.Setting("experimental", "subagent_depth")
		}
	}
	b.SubagentDepth = depthOf(depth)
	b.loadSkills(b.sharedSkillSources(b.v2Projects(), false), folders)
	b.searchFolders(folders)
}

// v2Experiments are the keys that V2 leaves under experimental as it reads a file.
var v2Experiments = []string{
	"portable_shell_scanner", "todo", "background_compaction", "media_blob", "image_generate", "schedules",
	"artifacts", "subagent_depth", "location_idle_timeout",
}

// replacesExperiments reports whether a file's experimental takes the place of all earlier ones.
func replacesExperiments(l *Layer) bool {
	experimental := l.Setting("experimental")
	if experimental != nil && len(experimental.Items) == 0 {
		return true
	}
	return slices.ContainsFunc(v2Experiments, func(key string) bool { return l.Setting("experimental", key) != nil })
}

func (b *builder) inPolicyOrder(system bool) []*Layer {
	layers := slices.DeleteFunc(slices.Clone(b.Layers), func(l *Layer) bool {
		return (l.Folder != "" && l.Folder == b.SearchPath.System.Path) != system
	})
	if !system {
		slices.Reverse(layers)
	}
	return layers
}

func (b *builder) v2Agents() {
	b.Agents, b.defaults = v2BuiltIns(b.SearchPath.Home), v2Defaults
	for _, agent := range b.Agents {
		agent.BuiltIn = true
	}
	for _, layer := range b.Layers {
		for _, d := range layer.agents {
			agent := b.declared(d)
			if agent == nil {
				continue
			}
			agent.Own = slices.Concat(agent.Own, d.table.rules(), d.listed)
			b.Overwritten = append(b.Overwritten, d.replaced...)
		}
	}
	for _, agent := range b.Agents {
		agent.Rules = slices.Concat(v2Defaults, agent.Rules, b.Top, agent.Own, V2.Closing)
	}
}

func (l *Layer) readV2Config() {
	l.check(v2Config, "", false)
	l.tools, l.permission = l.switched(l.Setting("tools"), ""), l.keyed(l.Setting("permission"), "")
	l.topListed = l.listed(l.Setting("permissions"), "")
	for _, list := range []*source.Node{l.Setting("experimental").Get("policies"), l.Setting("policies")} {
		for _, item := range l.report.AllKept(list.Elements()) {
			l.readPolicy(item)
		}
	}
	l.readV2Agents()
}

func (l *Layer) readPolicy(item *source.Node) {
	parts, ok := ruleParts(item, Policy, "")
	if !ok || parts.ActionNode.Unknown || parts.ResourceNode.Unknown || parts.EffectNode.Unknown {
		l.gap(item.Span, "", "this policy cannot be seen")
		return
	}
	action, pattern := parts.ActionNode.Text, parts.ResourceNode.Text
	if id, ok := strings.CutPrefix(pattern, "skill:"); ok && action == "integration.use" {
		action, pattern = "skill.use", id
	}
	gate, scope := toolGate, policy.NewJointScope(pattern)
	if action == "skill.use" {
		gate, scope = skillGate, policy.NewScope(SkillAction, pattern)
	} else if action != "tool.use" {
		return
	}
	rule := l.newRule(parts, parts.ActionNode.Text)
	rule.Scope = scope
	l.policies[gate] = append(l.policies[gate], rule)
}

// readV2Agents reads agent, mode and agents. Each replaces, whole, an entry of
// the same name under the keys before it.
func (l *Layer) readV2Agents() {
	var entries []*source.Node
	for _, key := range agentKeys {
		for _, entry := range l.report.AllKept(l.Setting(key).Entries()) {
			at := slices.IndexFunc(entries, func(other *source.Node) bool { return other.Key.Text == entry.Key.Text })
			if at < 0 {
				entries = append(entries, entry)
				continue
			}
			l.shadowEntry(entries[at], entry)
			entries[at] = entry
		}
	}
	slices.SortStableFunc(entries, func(a, b *source.Node) int { return source.CompareKeys(a.Key.Text, b.Key.Text) })
	if l.Setting("small_model").Str() != "" && !slices.ContainsFunc(entries, func(n *source.Node) bool { return n.Key.Text == "title" }) {
		l.agents = append(l.agents, &declaration{id: "title"})
	}
	for _, entry := range entries {
		l.agents = append(l.agents, l.v2Agent(entry.Name(), entry, entry.Parent.Name() != "agents"))
	}
}

// shadowEntry records an agent's entry that another in the same file replaces.
func (l *Layer) shadowEntry(lost, kept *source.Node) {
	l.Drops = append(l.Drops, Drop{
		Kind: IgnoredKey, At: lost.Head(), Unit: lost.Extent(), Related: kept.Head(), RelatedNote: "this entry counts", Agent: lost.Name(),
		Cause:  fmt.Sprintf("OpenCode %s ignores %s, because %s replaces it whole", l.generation, lost.Path(), kept.Path()),
		Advice: "merge the two entries",
	}.losing(lost))
}

func (l *Layer) v2Agent(id string, entry *source.Node, legacy bool) *declaration {
	if !legacy {
		d := l.declare(id, entry, "disabled")
		d.listed = l.listed(entry.Get("permissions"), id)
		return d
	}
	if model := entry.Get("model"); model.Is(source.String) && !model.Unknown && !isLegacyModelID(model.Text) {
		l.Drops = append(l.Drops, Drop{
			Kind: InvalidValue, At: model.Span, Agent: id, Advice: "put the provider's id and a slash before the model's",
			Cause: fmt.Sprintf(`OpenCode V2 ignores the model of agent %q: it must be "provider/model"`, id),
		})
	}
	return l.legacyAgent(id, entry)
}

// readV2AgentFile takes frontmatter for V1's dialect only if it has a key that
// V2 lacks, and none that only V2 has.
func (l *Layer) readV2AgentFile(id string) *declaration {
	root := l.Doc.Root
	legacy := !hasAny(root, v2AgentKeys) && slices.ContainsFunc(root.Entries(), func(n *source.Node) bool {
		return n.Key.Text == "name" || !v2AgentFile.Has(n.Key.Text)
	})
	shape := v2AgentFile
	if legacy {
		shape = v2LegacyAgentFile
	}
	if !l.frontmatter(shape, id, false) {
		return nil
	}
	return l.v2Agent(id, root, legacy)
}
