package migrate

import (
	"slices"

	"ocvet/internal/migrate/outline"
	"ocvet/internal/source"
)

// joinedLists are the lists whose items add up when two are given.
var joinedLists = []string{"permissions", "policies", "plugins", "instructions"}

// accessKeys hold rules. They cannot be left in V1's dialect, since rules are added to them.
var accessKeys = []string{"permission", "tools", "agent", "mode", "agents"}

// convertConfig rewrites each of V1's settings as V2 itself would read it.
func (c *converter) convertConfig() {
	if !c.accessIsPlain() {
		return
	}
	root := c.file.outline.Root
	c.convertRules(root)
	c.convertAgents(root)
	c.convertProviderLists(root)
	settings := c.settings()
	for _, entry := range root.Children() {
		switch convert := settings[entry.Name]; {
		case convert == nil || entry.Node == nil:
		case entry.Node.Kind != source.Opaque && outline.AllPlain(c.layer.Doc, entry.Node):
			convert(entry)
		default:
			c.leave(entry)
		}
	}
	root.Unite(joinedLists...)
}

// accessIsPlain reports whether all that holds rules can be rewritten, and else says why not.
func (c *converter) accessIsPlain() bool {
	obstacles := len(c.obstacles)
	for _, key := range accessKeys {
		value := c.layer.Doc.Root.Get(key)
		if value.Is(source.Opaque) || !outline.AllPlain(c.layer.Doc, value) {
			c.obstructLogic(value)
		}
		for n := range value.All() {
			if c.layer.Kept(n) == nil && key != "agents" {
				c.obstruct(n.Span, "V1 refuses to start on this value", "mend it first; ocvet check says how")
				break
			}
		}
	}
	return len(c.obstacles) == obstacles
}

// leave notes a setting that cannot be rewritten, but that V2 reads as it is.
func (c *converter) leave(entry *outline.Entry) {
	c.note(entry.From, source.Quote(entry.Name)+" stays in V1's dialect, which V2 still reads: "+
		"it depends on a placeholder, a template's logic or a special case of V2's")
	for n := range entry.Node.All() {
		isSwitch := entry.Name == "mcp" && n.Parent == entry.Node && n.Get("enabled") != nil && n.Get("type") == nil
		if isSwitch || slices.Contains([]string{"whitelist", "blacklist", "primary_tools"}, n.Name()) {
			c.remarks = append(c.remarks, remark{
				kind: Looser, subject: "setting", at: n.Extent(), request: settingRequest(n.Path()),
				message: "V2 ignores " + n.Path(), advice: "block what it blocked with a policy or a rule",
			})
		}
	}
}

// settings returns how to convert each top-level key that holds no rules.
func (c *converter) settings() map[string]func(*outline.Entry) {
	renameTo := func(names ...string) func(*outline.Entry) {
		return func(entry *outline.Entry) { entry.Rename(names...) }
	}
	retire := func(entry *outline.Entry) { c.retire(entry, note, "") }
	return map[string]func(*outline.Entry){
		"snapshot":       renameTo("snapshots"),
		"attachment":     renameTo("media"),
		"reference":      renameTo("references"),
		"subagent_depth": c.convertDepth,
		"logLevel":       retire,
		"layout":         retire,
		"server": func(entry *outline.Entry) {
			c.retire(entry, Manual, "give the port and the host name to opencode serve")
		},
		"autoupdate":   c.convertUpdate,
		"autoshare":    c.convertShare,
		"small_model":  c.convertSmallModel,
		"skills":       convertSkillSources,
		"plugin":       convertPlugins,
		"command":      c.convertCommands,
		"compaction":   c.convertCompaction,
		"experimental": c.convertExperimental,
		"mcp":          c.convertServers,
		"provider":     c.convertProviders,
	}
}

func (c *converter) convertDepth(entry *outline.Entry) {
	c.remarks = append(c.remarks, remark{
		kind: Manual, subject: "setting", at: entry.From, request: settingRequest(entry.Name), carried: true,
		message: "V2 reads subagent_depth only under experimental",
	})
	entry.Rename("experimental", entry.Name)
}

func (c *converter) convertUpdate(entry *outline.Entry) {
	if entry.Node.Substituted {
		c.leave(entry)
		return
	}
	words := map[string]string{"true": "auto", "false": "disable", "notify": "notify"}
	entry.Become(outline.Text("", words[entry.Node.Text]))
	entry.Rename("update")
}

// convertShare follows V1, where autoshare counts only if no file sets share.
func (c *converter) convertShare(entry *outline.Entry) {
	switch {
	case entry.Node.Substituted:
		c.leave(entry)
	case c.V1.LastSetting("share") != nil:
		entry.Remove()
	case entry.Node.IsTrue():
		entry.Become(outline.Text("", "auto"))
		entry.Rename("share")
	case c.earlierSetting("autoshare").IsTrue():
		entry.Become(outline.Text("", "manual"))
		entry.Rename("share")
	default:
		entry.Remove()
	}
}

// earlierSetting returns a setting from the last file that has it, of those before the one in hand.
func (c *converter) earlierSetting(keys ...string) *source.Node {
	for _, layer := range slices.Backward(c.V1.Layers[:slices.Index(c.V1.Layers, c.layer)]) {
		if value := layer.Setting(keys...); value != nil {
			return value
		}
	}
	return nil
}

func (c *converter) convertSmallModel(entry *outline.Entry) {
	switch {
	case entry.Node.Substituted:
		c.leave(entry)
	case c.V1.LastSetting("agent", "title", "model") != nil:
		entry.Retire("The title agent has a model of its own:")
	case !isModelID(entry.Node.Text):
		entry.Retire(notAModelID)
	default:
		entry.Rename("agents", "title", "model")
	}
}

// convertSkillSources makes one list of the paths and the addresses.
func convertSkillSources(entry *outline.Entry) {
	if !entry.Node.Is(source.Object) {
		return
	}
	paths, urls := entry.Get("paths"), entry.Get("urls")
	entry.Become(outline.List("", slices.Concat(paths.TakeItems(), urls.TakeItems())...))
}

// convertPlugins turns each pair of a name and its options into an object.
func convertPlugins(entry *outline.Entry) {
	if slices.ContainsFunc(entry.Node.Elements(), func(n *source.Node) bool { return n.Is(source.Array) }) {
		for _, plugin := range entry.Children() {
			if pair := plugin.Children(); len(pair) == 2 {
				pair[0].Rename("package")
				pair[1].Rename("options")
				plugin.Become(outline.Row(plugin.TakeItems()...))
			}
		}
	}
	entry.Rename("plugins")
}

func (c *converter) convertCommands(entry *outline.Entry) {
	if slices.ContainsFunc(entry.Node.Entries(), hasHiddenVariant) {
		c.leave(entry)
		return
	}
	for _, command := range entry.Children() {
		c.convertModel(command)
		command.Get("subtask").Rename("subagent")
	}
	entry.Rename("commands")
}

func (c *converter) convertCompaction(entry *outline.Entry) {
	c.retire(entry.Get("prune"), note, "")
	c.retire(entry.Get("tail_turns"), note, "")
	renameAll(entry, map[string]string{"preserve_recent_tokens": "keep.tokens", "reserved": "buffer"})
}

func (c *converter) convertExperimental(entry *outline.Entry) {
	c.retire(entry.Get("primary_tools"), Looser, "also deny those tools to the agents whose mode is all")
	for _, name := range []string{"disable_paste_summary", "batch_tool", "openTelemetry", "continue_loop_on_deny"} {
		c.retire(entry.Get(name), note, "")
	}
	root := c.file.outline.Root
	if timeout := entry.Get("mcp_timeout"); timeout != nil {
		value := timeout.Node.Source()
		limits := outline.Object("timeout", outline.Literal("catalog", value), outline.Literal("execution", value))
		root.Append(outline.Object("mcp", limits))
		timeout.Remove()
	}
	// They must still come after the lists of providers.
	if policies := entry.Get("policies"); policies != nil {
		root.Append(outline.List("policies", policies.TakeItems()...))
		policies.Remove()
	}
	if entry.IsEmptied() {
		entry.Remove()
	}
}
