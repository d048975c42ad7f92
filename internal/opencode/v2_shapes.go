package opencode

import (
	"sync"

	"ocvet/internal/lazy"
	. "ocvet/internal/schema"
	"ocvet/internal/source"
)

// V2 drops the smallest part that it can and reads on, so its containers are loose.

var (
	v2ConfigShape      = sync.OnceValue(v2Config)
	v2CommandFileShape = sync.OnceValue(func() *Shape { return asFrontmatter(nativeCommand()) })
	// In Markdown the body is the prompt, whatever the frontmatter says.
	v2AgentFileShape = sync.OnceValue(func() *Shape {
		return v2Agent().With(Fields{"system": Unused(BodyInstead), "variant": Any})
	})
	v2LegacyAgentFileShape = sync.OnceValue(func() *Shape {
		return v2LegacyAgent().With(Fields{"prompt": Unused(BodyInstead)})
	})
)

func (v2) configShape() *Shape      { return v2ConfigShape() }
func (v2) commandFileShape() *Shape { return v2CommandFileShape() }
func (v2) foreignKeys() []string    { return v1Keys }

func (v2) agentFileShape(root *source.Node) *Shape {
	if hasAny(root, v1AgentKeys) && !hasAny(root, v2AgentKeys) {
		return v2LegacyAgentFileShape()
	}
	return v2AgentFileShape()
}

func listedRules() *Shape {
	return List(listedRule()).Like(`a list of {"action", "resource", "effect"} objects`)
}

func v2Agent() *Shape { return nativeAgent().With(Fields{"permissions": listedRules(), "color": Any}) }

func v2LegacyAgent() *Shape {
	return legacyAgent(agentPermission("question", "websearch", "doom_loop"))
}

func v2Config() *Shape {
	onlyV1 := Unused(OnlyInV1)
	texts := Texts.Loose()
	legacyAgents := agentMap(Lazy(v2LegacyAgent))
	references := Map(Lazy(reference)).Loose()
	policies := Lazy(v2Policies)
	smallModel := modelID(func(text string) bool { return text == "" || isLegacyModelID(text) })
	return Object(Fields{
		"$schema": Text, "shell": Text, "username": Text, "default_agent": Text, "timezone": Text,
		"model": Lazy(nativeModel), "small_model": smallModel,
		"update": Words("disable", "notify", "auto"), "autoupdate": autoupdate(),
		"share": shareMode(), "autoshare": Bool, "enterprise": enterprise(),
		"snapshots": Bool, "snapshot": Bool, "media": Lazy(media), "attachment": Lazy(media),
		"tool_output": toolOutput(), "instructions": texts, "watcher": Object(Fields{"ignore": texts}).Loose(),

		"permissions": listedRules().Loose().As(roleHolder),
		"permission":  topPermission(),
		"tools":       topTools(),
		"policies":    policies,
		"agents":      agentMap(Lazy(v2Agent)),
		"agent":       legacyAgents,
		"mode":        legacyAgents,

		"commands":   Map(Lazy(nativeCommand)).Loose(),
		"command":    Map(Lazy(legacyCommand)).Loose(),
		"references": references,
		"reference":  references,
		"skills":     Either(texts, Object(Fields{"paths": texts, "urls": texts}).Loose()),
		"plugins":    List(Either(Text, Object(Fields{"package": Text, "options": Map(Any)}, "package"))).Loose(),
		"plugin":     List(Pick(legacyPlugin)).Loose(),
		"mcp":        Map(Pick(v2Server)).Loose(),
		"formatter":  Either(Bool, Map(Lazy(formatter)).Loose()),
		"lsp":        Either(Bool, Map(Pick(languageServer)).Loose()),
		"websearch":  Either(False, Object(Fields{"provider": Text}, "provider")),
		"worktree":   Object(Fields{"directory": Text}, "directory"),
		"warming":    Either(Bool, Object(Fields{"prompt": Text, "interval": Text, "duration": Text})),

		"providers":          Map(Lazy(v2Provider)).Loose(),
		"provider":           Map(Lazy(v2LegacyProvider)).Loose(),
		"enabled_providers":  texts,
		"disabled_providers": texts,

		"compaction": Object(Fields{
			"auto": Bool, "keep": Object(Fields{"tokens": Count}).Loose(), "buffer": v2Buffer(), "reserved": v2Buffer(),
			"preserve_recent_tokens": Count, "tail_turns": onlyV1, "prune": onlyV1,
		}).Loose(),
		"experimental": Object(Fields{
			"policies": policies, "mcp_timeout": Positive, "portable_shell_scanner": Bool, "todo": Bool,
			"background_compaction": Bool, "media_blob": Bool, "schedules": Bool, "artifacts": Bool,
			"image_generate": Either(Bool, Object(Fields{"model": Lazy(nativeModel)})),
			"subagent_depth": Count, "location_idle_timeout": Either(Text, False),
			"disable_paste_summary": onlyV1, "batch_tool": onlyV1, "openTelemetry": onlyV1, "primary_tools": onlyV1,
			"continue_loop_on_deny": onlyV1,
		}).Loose(),

		"logLevel": onlyV1, "server": onlyV1, "layout": onlyV1, "subagent_depth": Unused(Experimental),
	}).With(terminalSettings()).Loose().Hinting(topHints())
}

func v2Policies() *Shape {
	return policyList("tool.use", "skill.use", "mcp.use", "plugin.use", "provider.use", "integration.use",
		"integration.connect").As(roleHolder)
}

// v2Server is a value under mcp, where V2 also reads V1's servers.
func v2Server(n *source.Node) *Shape {
	mayBeTimeouts := len(n.Items) == 0 || hasAny(n, []string{"startup", "catalog", "execution"})
	switch {
	case n.Get("type") == nil && n.Get("enabled").Is(source.Bool):
		return Unused(ServerSwitch)
	case n.Name() == "servers" && !isServer(n):
		return Map(nativeServer(nil, Either(Positive, serverTimeouts()))).Loose()
	case n.Name() == "timeout" && !isServer(n) && mayBeTimeouts:
		return Either(Positive, serverTimeouts().Loose())
	default:
		return legacyServer()
	}
}

var percent = lazy.Regexp(`^[1-9]\d?(\.\d+)?%$`)

func v2Buffer() *Shape {
	isShare := func(text string) bool { return percent().MatchString(text) }
	return Either(Count, TextThat("", isShare).Like(`a share such as "20%"`))
}

// v2Request holds what providers, models and variants add to a request.
func v2Request() Fields { return Fields{"settings": Map(Any), "headers": Map(Text), "body": Map(Any)} }

func v2LegacyProvider() *Shape {
	return legacyProvider(Fields{"chunkTimeout": Positive, "headers": Map(Text), "body": Map(Any)})
}

func v2Provider() *Shape {
	return Object(Fields{
		"canonical": Text, "name": Text, "env": Texts, "package": Text, "compatibility": Map(Any),
		"models": Map(v2Model()),
	}).With(v2Request()).Hinting(Hints{
		"options": "settings", "npm": "package", "apiKey": "settings.apiKey", "baseURL": "settings.baseURL",
	})
}

func v2Model() *Shape {
	cost := Object(Fields{
		"input": Number, "output": Number, "cache": Object(Fields{"read": Number, "write": Number}),
		"tier": Object(Fields{"type": Words("context"), "size": Integer}, "type", "size"),
	}, "input", "output")
	return Object(Fields{
		"modelID": Text, "type": Text, "family": Text, "name": Text, "releaseDate": Text, "package": Text,
		"compatibility": Map(Any), "disabled": Bool,
		"capabilities": Object(Fields{
			"tools": Bool, "input": Texts, "output": Texts, "temperature": Bool, "reasoning": Map(Any),
		}),
		"variants": List(Object(Fields{"id": Text}, "id").With(v2Request())),
		"cost":     Either(cost, List(cost)),
		"limit":    Object(Fields{"context": Integer, "input": Integer, "output": Integer}),
	}).With(v2Request()).Hinting(Hints{"options": "settings", "id": "modelID"})
}
