package opencode

import (
	"slices"
	"sync"

	. "ocvet/internal/schema"
	"ocvet/internal/source"
)

// V1 refuses to start on any bad value, but for V2's keys, which it forgives.
// Its containers are loose here only so that the rest can still be checked.

var (
	v1ConfigShape    = sync.OnceValue(v1Config)
	v1AgentFileShape = sync.OnceValue(func() *Shape {
		return v1Agent().With(Fields{"prompt": Unused(BodyInstead)})
	})
	v1CommandFileShape = sync.OnceValue(func() *Shape { return asFrontmatter(legacyCommand()) })
)

func (v1) configShape() *Shape      { return v1ConfigShape() }
func (v1) commandFileShape() *Shape { return v1CommandFileShape() }
func (v1) foreignKeys() []string    { return v2Keys }

func (v1) agentFileShape(*source.Node) *Shape { return v1AgentFileShape() }

// v1BareActions take an effect, and no patterns.
var v1BareActions = []string{"todowrite", "question", "webfetch", "websearch", "doom_loop"}

func v1Agent() *Shape {
	return legacyAgent(agentPermission(v1BareActions...)).With(Fields{"name": Text})
}

func v1NativeAgent() *Shape {
	return nativeAgent().Hinting(Hints{"permission": "agent", "tools": "agent", "prompt": "system"})
}

func v1Provider() *Shape { return legacyProvider(nil) }

func v1Config() *Shape {
	onlyV2 := Unused(OnlyInV2)
	agents := agentMap(Lazy(v1Agent))
	references := Map(Lazy(reference)).Loose()
	return Object(Fields{
		"$schema": Text, "shell": Text, "username": Text, "default_agent": Text, "subagent_depth": Count,
		"model": Either(Text, nativeModel()), "small_model": Text,
		"logLevel": Words("DEBUG", "INFO", "WARN", "ERROR"), "layout": Words("auto", "stretch"),
		"share": shareMode(), "autoshare": Bool, "autoupdate": autoupdate(), "enterprise": enterprise(),
		"snapshot": Bool, "snapshots": Bool.Forgiving(), "attachment": Lazy(media), "media": Lazy(media).Forgiving(),
		"tool_output": toolOutput(), "instructions": Texts, "watcher": Object(Fields{"ignore": Texts}),

		"permission":  topPermission(v1BareActions...),
		"permissions": Any, // which has a fact of its own
		"tools":       topTools(),
		"agent":       agents,
		"mode":        agents,
		"agents":      agentMap(Lazy(v1NativeAgent)).Forgiving(),

		"command":    Map(Lazy(legacyCommand)).Loose(),
		"commands":   Map(Lazy(nativeCommand)).Loose().Forgiving(),
		"reference":  references,
		"references": references,
		"skills":     Either(Object(Fields{"paths": Texts, "urls": Texts}), Texts),
		"plugin":     List(Pick(legacyPlugin)).Loose(),
		"mcp":        Map(Pick(v1ServerShape)).Loose(),
		"formatter":  Either(Bool, Map(Lazy(formatter)).Loose()),
		"lsp":        Either(Bool, Map(Pick(v1LanguageServer)).Loose()),
		"server": Object(Fields{
			"port": Positive, "hostname": Text, "mdns": Bool, "mdnsDomain": Text, "cors": Texts,
		}),

		"provider": Map(Lazy(v1Provider)).Loose(), "enabled_providers": Texts, "disabled_providers": Texts,
		"compaction": Object(Fields{
			"auto": Bool, "prune": Bool, "tail_turns": Count, "preserve_recent_tokens": Count, "reserved": Count,
			"keep": Object(Fields{"tokens": Count}).Forgiving(), "buffer": Count.Forgiving(),
		}).Loose(),
		"experimental": Object(Fields{
			"disable_paste_summary": Bool, "batch_tool": Bool, "openTelemetry": Bool, "primary_tools": Texts,
			"continue_loop_on_deny": Bool, "mcp_timeout": Positive, "subagent_depth": Count.Forgiving(),
			"portable_shell_scanner": onlyV2, "policies": policyList("provider.use"),
		}).Loose(),

		"websearch": onlyV2, "warming": onlyV2, "worktree": onlyV2, "timezone": onlyV2,
		"plugins":   Unused(Renamed).Instead("plugin"),
		"update":    Unused(Renamed).Instead("autoupdate"),
		"providers": Unused(Reshaped).Instead("provider"),
		"policies":  Unused(PoliciesInV1).Instead("permission"),
	}).With(terminalSettings()).Loose().Hinting(topHints())
}

// v1LanguageServer needs extensions, unless V1 knows the server.
func v1LanguageServer(n *source.Node) *Shape {
	isCustom := n.Get("command").Is(source.Array) && !slices.Contains(builtInLanguageServers, n.Name())
	if isCustom && n.Get("extensions") == nil && !n.Get("disabled").IsTrue() {
		return Object(Fields{}, "extensions").Rest(Any).Forgiving()
	}
	return languageServer(n)
}
