package opencode

import (
	"strings"

	. "ocvet/internal/schema"
	"ocvet/internal/source"
)

// The shapes that both generations read. Each table follows the release that
// its generation names, and the host test compares the two.

// The roles of what OpenCode drops as one.
const (
	roleValue Role = iota
	roleRule
	roleAgent
	// roleHolder holds rules or agents.
	roleHolder
)

var (
	effect     = Words("allow", "ask", "deny")
	agentMode  = Words("subagent", "primary", "all")
	textMap    = Map(Text)
	anyMap     = Map(Any)
	port       = Range("a port from 1 to 65535", 1, 65535)
	shareMode  = Words("manual", "auto", "disabled")
	autoupdate = Either(Bool, Words("notify"))
	enterprise = Object(Fields{"url": Text})
	toolOutput = Object(Fields{"max_lines": Positive, "max_bytes": Positive})
	media      = Object(Fields{"image": Object(Fields{"auto_resize": Bool, "max_width": Positive, "max_height": Positive, "max_base64_bytes": Positive})})
	movedToTUI = Unused("move it to the terminal interface's own config file")

	hexColor = TextThat(`a colour such as "#ff8800", in quotes`, func(text string) bool {
		return len(text) == len("#ff8800") && text[0] == '#' && strings.Trim(text[1:], "0123456789abcdefABCDEF") == ""
	})
	modelID = TextThat(`"provider/model"`, func(text string) bool {
		id, variant, varied := strings.Cut(text, "#")
		provider, model, _ := strings.Cut(id, "/")
		return provider != "" && model != "" && (!varied || variant != "" && !strings.Contains(variant, "#"))
	})
	modelPart = TextThat("a name without #", func(text string) bool { return text != "" && !strings.Contains(text, "#") })
	model     = Either(modelID, Object(Fields{
		"providerID": TextThat("a name without / or #", func(text string) bool { return text != "" && !strings.ContainsAny(text, "/#") }),
		"model":      modelPart, "variant": modelPart,
	}, "providerID", "model"))

	reference = Either(Text,
		Object(Fields{"repository": Text, "branch": Text, "description": Text, "hidden": Bool}, "repository"),
		Object(Fields{"path": Text, "description": Text, "hidden": Bool}, "path"))
	formatter = Object(Fields{"disabled": Bool, "command": Texts, "environment": textMap, "extensions": Texts}).
			Hinting(map[string]string{"env": "environment", "enabled": "disabled"})
	lspServer = Pick(func(n *source.Node) *Shape {
		if n.Get("disabled").IsTrue() {
			return anyMap
		}
		return Object(Fields{"command": Texts, "extensions": Texts, "disabled": Bool, "env": textMap, "initialization": anyMap}, "command").
			Hinting(map[string]string{"environment": "env", "enabled": "disabled"})
	})
	legacyPlugin = Pick(func(n *source.Node) *Shape {
		if items := n.Elements(); len(items) == 2 && items[0].Is(source.String) && items[1].Is(source.Object) {
			return Any
		}
		return Text.Wanting(`a name, or ["name", {options}]`)
	})

	keyedRules = Either(effect, Map(effect)).Wanting(`"allow", "ask", "deny" or an object of patterns`)
	toolsMap   = Map(Bool).Wanting(`an object such as {"bash": false}`)
)

// permissionOf is a permission value in which some actions take no patterns.
func permissionOf(bare ...string) *Shape {
	fields := Fields{}
	for _, action := range bare {
		fields[action] = effect.Wanting(`"allow", "ask" or "deny", since it takes no patterns`)
	}
	return Either(effect, Object(fields).Rest(keyedRules)).Wanting(wantPermission)
}

const wantPermission = `an object such as {"bash": "ask"}`

// loosePermission is a top-level permission value, read one entry at a time.
func loosePermission(bare ...string) *Shape {
	fields := Fields{}
	for _, action := range bare {
		fields[action] = effect.Wanting(`"allow", "ask" or "deny", since it takes no patterns`).As(roleRule)
	}
	entry := Either(effect, Map(effect.As(roleRule)).Loose()).Wanting(`"allow", "ask", "deny" or an object of patterns`).As(roleRule)
	return Either(effect.As(roleRule), Object(fields).Rest(entry).Loose()).Wanting(wantPermission).As(roleHolder)
}

// legacyAgentOf is an agent in V1's dialect. It passes unknown keys to the model.
func legacyAgentOf(permission *Shape) *Shape {
	return Object(Fields{
		"name": Any, "model": Text, "variant": Text, "temperature": Number, "top_p": Number, "prompt": Text, "tools": toolsMap, "disable": Bool,
		"description": Text, "mode": agentMode, "hidden": Bool, "options": anyMap, "steps": Positive, "maxSteps": Positive, "permission": permission,
		"color": Either(hexColor, Words("primary", "secondary", "accent", "success", "warning", "error", "info")),
	}).Rest(Any).As(roleAgent).Hinting(map[string]string{
		"system": "prompt", "disallowedTools": "permission", "allowed-tools": "permission", "allowedTools": "permission", "enabled": "disable",
	})
}

var (
	nativeAgent = Object(Fields{
		"model": model, "request": Object(Fields{"headers": textMap, "body": anyMap}), "system": Text, "description": Text,
		"mode": agentMode, "hidden": Bool, "color": hexColor, "steps": Positive, "disabled": Bool, "name": Any,
	}).As(roleAgent).Hinting(map[string]string{
		"prompt": "system", "tools": "permissions", "permission": "permissions", "temperature": "request.body.temperature",
		"top_p": "request.body.top_p", "options": "request.body", "maxSteps": "steps", "variant": "model",
	})

	legacyCommand = Object(Fields{"template": Text, "description": Text, "agent": Text, "model": Text, "variant": Text, "subtask": Bool}, "template").
			Hinting(map[string]string{"prompt": "template"})
	nativeCommand = legacyCommand.With(Fields{"model": model, "variant": nil, "subagent": Bool})

	serverHints       = map[string]string{"env": "environment", "args": "command", "enabled": "disabled", "disabled": "enabled"}
	legacyLocalServer = Object(Fields{
		"type": Words("local"), "command": Texts.Wanting(`a list such as ["npx", "-y", "name"]`), "cwd": Text, "environment": textMap,
		"enabled": Bool, "codemode": Bool, "timeout": Positive,
	}, "type", "command").Hinting(serverHints)
	legacyRemoteServer = Object(Fields{
		"type": Words("remote"), "url": Text, "headers": textMap, "enabled": Bool, "codemode": Bool, "timeout": Positive,
		"oauth": Either(False, Object(Fields{"clientId": Text, "clientSecret": Text, "scope": Text, "callbackPort": port, "redirectUri": Text})),
	}, "type", "url").Hinting(serverHints)
	legacyServer = Either(legacyLocalServer, legacyRemoteServer)

	timeouts     = Object(Fields{"startup": Positive, "catalog": Positive, "execution": Positive})
	nativeFields = Fields{"enabled": nil, "disabled": Bool, "timeout": Either(Positive, timeouts), "protocol": Words("legacy", "auto", "2026-07-28")}
	nativeOAuth  = Either(False, Object(Fields{
		"client_id": Text, "client_secret": Text, "scope": Text, "callback_port": port, "redirect_uri": Text, "auth_server_metadata_url": Text,
	}))
	nativeLocalServer  = legacyLocalServer.With(nativeFields)
	nativeRemoteServer = legacyRemoteServer.With(nativeFields).With(Fields{"oauth": nativeOAuth})
	nativeServer       = Either(nativeLocalServer, nativeRemoteServer)

	cost        = Object(Fields{"input": Number, "output": Number, "cache_read": Number, "cache_write": Number}, "input", "output")
	modalities  = List(Words("text", "audio", "image", "video", "pdf"))
	legacyModel = Object(Fields{
		"id": Text, "name": Text, "family": Text, "release_date": Text, "attachment": Bool, "reasoning": Bool, "temperature": Bool, "tool_call": Bool,
		"interleaved": Either(Bool, Text, Object(Fields{"field": Text}, "field")), "cost": cost.With(Fields{"context_over_200k": cost}),
		"limit":      Object(Fields{"context": Number, "input": Number, "output": Number}, "context", "output"),
		"modalities": Object(Fields{"input": modalities, "output": modalities}), "experimental": Bool, "reasoning_options": Any,
		"status": Words("alpha", "beta", "deprecated", "active"), "provider": Object(Fields{"npm": Text, "api": Text}),
		"options": anyMap, "headers": textMap, "variants": Map(Object(Fields{"disabled": Bool}).Rest(Any)),
	})
	timeoutOrOff    = Either(Positive, False)
	providerOptions = Object(Fields{
		"apiKey": Text, "baseURL": Text, "enterpriseUrl": Text, "setCacheKey": Bool, "timeout": timeoutOrOff, "headerTimeout": timeoutOrOff, "chunkTimeout": timeoutOrOff,
	}).Rest(Any)
	legacyProvider = Object(Fields{
		"api": Text, "name": Text, "env": Texts, "id": Text, "npm": Text, "whitelist": Texts, "blacklist": Texts, "options": providerOptions, "models": Map(legacyModel),
	}).Hinting(map[string]string{"apiKey": "options.apiKey", "api_key": "options.apiKey", "baseURL": "options.baseURL", "headers": "options.headers"})
)

// isServer reports whether a value under mcp is one server, whatever its key.
func isServer(n *source.Node) bool {
	return n.Get("type").Str() == "local" || n.Get("type").Str() == "remote"
}

var topHints = map[string]string{
	"mcpServers": "mcp", "mcp_servers": "mcp", "rules": "instructions", "allow": "permission", "deny": "permission", "skill": "skills",
}
