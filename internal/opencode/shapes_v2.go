package opencode

import (
	"regexp"
	"strings"

	. "ocvet/internal/schema"
	"ocvet/internal/source"
)

// V2 drops the smallest part that it can and reads on, so its containers are loose.

var (
	ruleHints  = map[string]string{"pattern": "resource", "permission": "action", "tool": "action", "path": "resource", "command": "resource"}
	listedRule = Object(Fields{"action": Text, "resource": Text, "effect": effect}, "action", "resource", "effect").
			Rest(Any).Hinting(ruleHints).As(roleRule).Wanting("an object with action, resource and effect")
	listedRules = List(listedRule).Wanting(`a list of {"action", "resource", "effect"} objects`)
	policyRules = List(listedRule.With(Fields{
		"action": Words("tool.use", "skill.use", "mcp.use", "plugin.use", "provider.use", "integration.use", "integration.connect"),
		"effect": Words("allow", "deny"),
	})).Loose().As(roleHolder)

	v2Agent       = nativeAgent.With(Fields{"permissions": listedRules, "color": Any})
	v2LegacyAgent = legacyAgentOf(permissionOf("question", "websearch", "doom_loop"))
	// In Markdown the body is the prompt, whatever the frontmatter says.
	v2AgentFile       = v2Agent.With(Fields{"system": Any, "variant": Any})
	v2LegacyAgentFile = v2LegacyAgent.With(Fields{"prompt": Any})

	v1Only = Unused("remove it, since only V1 has this setting")

	v2Server = Pick(func(n *source.Node) *Shape {
		switch {
		case n.Get("type") == nil && n.Get("enabled").Is(source.Bool):
			return Unused("write the whole server, with its type, since V2 does not switch one by name")
		case n.Name() == "servers" && !isServer(n):
			return Map(nativeServer).Loose()
		case n.Name() == "timeout" && !isServer(n) && (len(n.Items) == 0 || hasAny(n, []string{"startup", "catalog", "execution"})):
			return Either(Positive, timeouts.Loose())
		default:
			return legacyServer
		}
	})

	v2Cost = Object(Fields{
		"tier": Object(Fields{"type": Words("context"), "size": Integer}, "type", "size"), "input": Number, "output": Number,
		"cache": Object(Fields{"read": Number, "write": Number}),
	}, "input", "output")
	v2Request = Fields{"settings": anyMap, "headers": textMap, "body": anyMap}
	v2Model   = Object(Fields{
		"modelID": Text, "type": Text, "family": Text, "name": Text, "releaseDate": Text, "compatibility": anyMap, "package": Text, "disabled": Bool,
		"capabilities": Object(Fields{"tools": Bool, "input": Texts, "output": Texts, "temperature": Bool, "reasoning": anyMap}),
		"variants":     List(Object(Fields{"id": Text}, "id").With(v2Request)), "cost": Either(v2Cost, List(v2Cost)),
		"limit": Object(Fields{"context": Integer, "input": Integer, "output": Integer}),
	}).With(v2Request).Hinting(map[string]string{"options": "settings", "id": "modelID"})
	v2Provider = Object(Fields{"canonical": Text, "name": Text, "env": Texts, "package": Text, "compatibility": anyMap, "models": Map(v2Model)}).
			With(v2Request).Hinting(map[string]string{"options": "settings", "npm": "package", "apiKey": "settings.apiKey", "baseURL": "settings.baseURL"})

	percent  = regexp.MustCompile(`^[1-9]\d?(\.\d+)?%$`)
	v2Buffer = Either(Count, TextThat(`a share such as "20%"`, percent.MatchString))

	v2Config = Object(Fields{
		"$schema": Text, "shell": Text, "model": model, "default_agent": Text, "username": Text, "timezone": Text,
		"small_model": TextThat(`"provider/model"`, func(text string) bool { return text == "" || isLegacyModelID(text) }),
		"update":      Words("disable", "notify", "auto"), "autoupdate": autoupdate, "share": shareMode, "autoshare": Bool, "enterprise": enterprise,
		"snapshots": Bool, "snapshot": Bool, "media": media, "attachment": media, "tool_output": toolOutput,

		"permissions": listedRules.Loose().As(roleHolder), "permission": loosePermission(),
		"tools":    Map(Bool.As(roleRule)).Loose().Wanting(`an object such as {"bash": false}`).As(roleHolder),
		"policies": policyRules, "enabled_providers": Texts.Loose(), "disabled_providers": Texts.Loose(),
		"agents": Map(v2Agent).Loose().As(roleHolder), "agent": Map(v2LegacyAgent).Loose().As(roleHolder), "mode": Map(v2LegacyAgent).Loose().As(roleHolder),

		"commands": Map(nativeCommand).Loose(), "command": Map(legacyCommand).Loose(),
		"references": Map(reference).Loose(), "reference": Map(reference).Loose(),
		"providers": Map(v2Provider).Loose(),
		"provider": Map(legacyProvider.With(Fields{
			"options": providerOptions.With(Fields{"chunkTimeout": Positive, "headers": textMap, "body": anyMap}),
		})).Loose(),
		"plugins": List(Either(Text, Object(Fields{"package": Text, "options": anyMap}, "package"))).Loose(), "plugin": List(legacyPlugin).Loose(),
		"mcp":          Map(v2Server).Loose(),
		"skills":       Either(Texts.Loose(), Object(Fields{"paths": Texts.Loose(), "urls": Texts.Loose()}).Loose()),
		"instructions": Texts.Loose(), "watcher": Object(Fields{"ignore": Texts.Loose()}).Loose(),
		"formatter": Either(Bool, Map(formatter).Loose()), "lsp": Either(Bool, Map(lspServer).Loose()),
		"websearch": Either(False, Object(Fields{"provider": Text}, "provider")),
		"worktree":  Object(Fields{"directory": Text}, "directory"),
		"warming":   Either(Bool, Object(Fields{"prompt": Text, "interval": Text, "duration": Text})),
		"compaction": Object(Fields{
			"auto": Bool, "keep": Object(Fields{"tokens": Count}).Loose(), "buffer": v2Buffer, "reserved": v2Buffer,
			"preserve_recent_tokens": Count, "tail_turns": v1Only, "prune": v1Only,
		}).Loose(),
		"experimental": Object(Fields{
			"policies": policyRules, "mcp_timeout": Positive, "portable_shell_scanner": Bool, "todo": Bool, "background_compaction": Bool,
			"media_blob": Bool, "image_generate": Either(Bool, Object(Fields{"model": model})), "schedules": Bool, "artifacts": Bool,
			"subagent_depth": Count, "location_idle_timeout": Either(Text, False),
			"disable_paste_summary": v1Only, "batch_tool": v1Only, "openTelemetry": v1Only, "primary_tools": v1Only, "continue_loop_on_deny": v1Only,
		}).Loose(),

		"logLevel": v1Only, "server": v1Only, "layout": v1Only, "subagent_depth": Unused("move it under experimental"),
		"theme": movedToTUI, "keybinds": movedToTUI, "tui": movedToTUI,
	}).Loose().Hinting(topHints)
)

func isLegacyModelID(text string) bool {
	provider, model, _ := strings.Cut(text, "/")
	return provider != "" && model != "" && !strings.Contains(text, "#")
}
