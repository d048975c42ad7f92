package opencode

import (
	"strings"

	. "ocvet/internal/schema"
)

const (
	permissionExample = `an object such as {"bash": "ask"}`
	patternsExample   = `"allow", "ask", "deny" or an object of patterns`
	toolsExample      = `an object such as {"bash": false}`
)

// bareEffects gives each of the actions that take no patterns a shape.
func bareEffects(shape *Shape, actions []string) Fields {
	fields := Fields{}
	for _, action := range actions {
		fields[action] = shape.Tagged(BareEffect)
	}
	return fields
}

// agentPermission is an agent's permission value, which goes down whole.
func agentPermission(bare ...string) *Shape {
	entry := Either(effect(), Map(effect())).Like(patternsExample)
	return Either(effect(), Object(bareEffects(effect(), bare)).Rest(entry)).Like(permissionExample)
}

// topPermission is a top-level permission value, which is read one entry at a time.
func topPermission(bare ...string) *Shape {
	rule := effect().As(roleRule)
	entry := Either(effect(), Map(rule).Loose()).Like(patternsExample).As(roleRule)
	return Either(rule, Object(bareEffects(rule, bare)).Rest(entry).Loose()).Like(permissionExample).As(roleHolder)
}

func topTools() *Shape { return Map(Bool.As(roleRule)).Loose().Like(toolsExample).As(roleHolder) }

func listedRule() *Shape {
	hints := Hints{
		"permission": "action", "tool": "action", "pattern": "resource", "path": "resource", "command": "resource",
	}
	return Object(Fields{"action": Text, "resource": Text, "effect": effect()}, "action", "resource", "effect").
		Rest(Any).Hinting(hints).As(roleRule).Named("an object with action, resource and effect")
}

// policyList is a list of policies that may have the given actions.
func policyList(actions ...string) *Shape {
	return List(listedRule().With(Fields{"action": Words(actions...), "effect": Words("allow", "deny")})).Loose()
}

func agentMap(agent *Shape) *Shape { return Map(agent).Loose().As(roleHolder) }

func hexColor() *Shape {
	isColor := func(text string) bool {
		return len(text) == len("#ff8800") && text[0] == '#' && strings.Trim(text[1:], "0123456789abcdefABCDEF") == ""
	}
	return TextThat("", isColor).Like(`a colour such as "#ff8800", in quotes`)
}

// legacyAgent passes the keys that it does not know to the model.
func legacyAgent(permission *Shape) *Shape {
	themeColor := Words("primary", "secondary", "accent", "success", "warning", "error", "info")
	return Object(Fields{
		"name": Any, "description": Text, "prompt": Text,
		"color": Either(hexColor(), themeColor).Like(`a colour such as "#ff8800", in quotes, or a name like "accent"`),
		"model": Text, "variant": Text, "temperature": Number, "top_p": Number, "options": Map(Any),
		"mode": agentMode(), "hidden": Bool, "disable": Bool, "steps": Positive, "maxSteps": Positive,
		"tools": Map(Bool).Like(toolsExample), "permission": permission,
		"top_k": Any, "top_a": Any, // options of the model, and no slips for top_p
	}).Rest(Any).As(roleAgent).Hinting(agentHints("prompt", "permission", Hints{
		"system": "prompt", "enabled": "disable",
	}))
}

// agentHints adds the keys that other coding agents have for an agent's prompt, rules and steps,
// and those for which OpenCode has none.
func agentHints(prompt, rules string, hints Hints) Hints {
	for key, others := range map[string][]string{
		prompt:  {"systemPrompt", "system_prompt", "instructions"},
		"steps": {"maxTurns", "max_turns"},
		"mode":  {"type"},
		rules: {
			"allowedTools", "allowed-tools", "allowed_tools", "disallowedTools", "disallowed-tools", "disallowed_tools",
			"excludeTools", "exclude_tools", "deniedTools", "denied-tools", "denied_tools", "disabledTools",
			"blockedTools", "permissionMode", "readonly", "read_only", "sandbox_mode",
		},
		"": {"hooks", "mcpServers", "mcp-servers", "skills", "mcp"},
	} {
		for _, other := range others {
			hints[other] = key
		}
	}
	return hints
}

// nativeAgent is without its rules, which V1 does not read.
func nativeAgent() *Shape {
	return Object(Fields{
		"name": Any, "description": Text, "system": Text, "color": hexColor(),
		"model": nativeModel(), "request": Object(Fields{"headers": Map(Text), "body": Map(Any)}),
		"mode": agentMode(), "hidden": Bool, "disabled": Bool, "steps": Positive,
	}).As(roleAgent).Hinting(agentHints("system", "permissions", Hints{
		"prompt": "system", "tools": "permissions", "permission": "permissions", "maxSteps": "steps",
		"temperature": "request.body.temperature", "top_p": "request.body.top_p", "options": "request.body",
		"top_k": "request.body.top_k", "top_a": "request.body.top_a", "variant": "model",
	}))
}
