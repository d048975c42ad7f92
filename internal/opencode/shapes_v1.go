package opencode

import (
	"slices"

	. "ocvet/internal/schema"
	"ocvet/internal/source"
)

// V1 refuses to start on any bad value, but for V2's keys, which it forgives.
// Its containers are loose here only so that the rest can still be checked.

var (
	v1BareActions = []string{"todowrite", "question", "webfetch", "websearch", "doom_loop"}
	v1Agent       = legacyAgentOf(permissionOf(v1BareActions...)).With(Fields{"name": Text})
	v1AgentFile   = v1Agent.With(Fields{"prompt": Any})

	v2Only = Unused("remove it, since only V2 has this setting")

	v1NativeServer = Either(nativeLocalServer.With(Fields{"enabled": Bool}), nativeRemoteServer.With(Fields{"enabled": Bool}))
	v1Server       = Pick(func(n *source.Node) *Shape {
		isMap := n.Is(source.Object) && n.Get("type") == nil && n.Get("enabled") == nil
		shape := legacyServer
		switch {
		case n.Name() == "servers" && isMap:
			return Map(v1NativeServer).Loose().Forgiving()
		case n.Name() == "timeout" && isMap:
			return timeouts
		case n.Get("disabled") != nil || n.Get("timeout").Is(source.Object) || n.Get("oauth", "client_id") != nil:
			shape = v1NativeServer
		}
		// With "enabled", anything passes as a switch for a server declared elsewhere.
		if n.Get("enabled").Is(source.Bool) {
			if len(n.Items) == 1 {
				return Any
			}
			return shape.Forgiving()
		}
		return shape
	})

	v1LanguageServers = []string{
		"deno", "typescript", "vue", "eslint", "oxlint", "biome", "gopls", "ruby-lsp", "ty", "pyright", "elixir-ls", "zls", "csharp", "razor",
		"fsharp", "sourcekit-lsp", "rust", "clangd", "svelte", "astro", "jdtls", "kotlin-ls", "yaml-ls", "lua-ls", "php intelephense", "prisma",
		"dart", "ocaml-lsp", "bash", "terraform", "texlab", "dockerfile", "gleam", "clojure-lsp", "nixd", "tinymist", "haskell-language-server", "julials",
	}
	v1LanguageServer = Pick(func(n *source.Node) *Shape {
		if n.Get("command").Is(source.Array) && n.Get("extensions") == nil && !n.Get("disabled").IsTrue() && !slices.Contains(v1LanguageServers, n.Name()) {
			return Object(Fields{}, "extensions").Rest(Any).Forgiving()
		}
		return lspServer
	})

	v1Config = Object(Fields{
		"$schema": Text, "shell": Text, "logLevel": Words("DEBUG", "INFO", "WARN", "ERROR"), "layout": Words("auto", "stretch"),
		"model": Either(Text, model), "small_model": Text, "default_agent": Text, "subagent_depth": Count, "username": Text,
		"server": Object(Fields{"port": Positive, "hostname": Text, "mdns": Bool, "mdnsDomain": Text, "cors": Texts}),
		"share":  shareMode, "autoshare": Bool, "autoupdate": autoupdate, "enterprise": enterprise, "tool_output": toolOutput,
		"snapshot": Bool, "snapshots": Bool.Forgiving(), "attachment": media, "media": media.Forgiving(),

		"permission": loosePermission(v1BareActions...), "permissions": Any,
		"tools": Map(Bool.As(roleRule)).Loose().Wanting(`an object such as {"bash": false}`).As(roleHolder),
		"agent": Map(v1Agent).Loose().As(roleHolder), "mode": Map(v1Agent).Loose().As(roleHolder),
		"agents": Map(nativeAgent.Hinting(map[string]string{"permission": "agent", "tools": "agent", "prompt": "system"})).Loose().Forgiving().As(roleHolder),

		"command": Map(legacyCommand).Loose(), "commands": Map(nativeCommand).Loose().Forgiving(),
		"references": Map(reference).Loose(), "reference": Map(reference).Loose(),
		"provider": Map(legacyProvider).Loose(), "enabled_providers": Texts, "disabled_providers": Texts,
		"plugin": List(legacyPlugin).Loose(), "mcp": Map(v1Server).Loose(),
		"skills":       Either(Object(Fields{"paths": Texts, "urls": Texts}), Texts),
		"instructions": Texts, "watcher": Object(Fields{"ignore": Texts}),
		"formatter": Either(Bool, Map(formatter).Loose()), "lsp": Either(Bool, Map(v1LanguageServer).Loose()),
		"compaction": Object(Fields{
			"auto": Bool, "prune": Bool, "tail_turns": Count, "preserve_recent_tokens": Count, "reserved": Count,
			"keep": Object(Fields{"tokens": Count}).Forgiving(), "buffer": Count.Forgiving(),
		}).Loose(),
		"experimental": Object(Fields{
			"disable_paste_summary": Bool, "batch_tool": Bool, "openTelemetry": Bool, "primary_tools": Texts, "continue_loop_on_deny": Bool,
			"mcp_timeout": Positive, "subagent_depth": Count.Forgiving(), "portable_shell_scanner": v2Only,
			"policies": List(listedRule.With(Fields{"action": Words("provider.use"), "effect": Words("allow", "deny")})).Loose(),
		}).Loose(),

		"plugins": Unused(`write "plugin"`), "providers": Unused(`write "provider", in V1's form`), "policies": Unused(`write the rules under "permission"`),
		"websearch": v2Only, "warming": v2Only, "worktree": v2Only, "timezone": v2Only, "update": Unused(`write "autoupdate"`),
		"theme": movedToTUI, "keybinds": movedToTUI, "tui": movedToTUI,
	}).Loose().Hinting(topHints)
)
