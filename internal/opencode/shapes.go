package opencode

import (
	"strings"

	. "ocvet/internal/schema"
	"ocvet/internal/source"
)

// These are the shapes that both generations read. "Legacy" is V1's dialect and
// "native" is V2's. Each is a function, so that a run builds only what it needs.

// The roles of what OpenCode drops as one.
const (
	roleRule Role = iota + 1
	roleAgent
	// roleHolder holds rules or agents.
	roleHolder
)

// The tags of shapes that a value may fail to fit.
const (
	// ModelID is provider/model.
	ModelID Tag = iota + 1
	// BareEffect is the value of an action that takes no patterns.
	BareEffect

	// The rest say why a key is unused.

	// OnlyInV1 is a setting that V2 does not have.
	OnlyInV1
	// OnlyInV2 is a setting that V1 does not have.
	OnlyInV2
	// TerminalSetting belongs in the terminal interface's own file.
	TerminalSetting
	// Experimental belongs under experimental.
	Experimental
	// Renamed has another key in this generation.
	Renamed
	// Reshaped has another key and another form in this generation.
	Reshaped
	// PoliciesInV1 are policies, which V1 has only as rules.
	PoliciesInV1
	// ServerSwitch is a server with nothing but "enabled".
	ServerSwitch
	// BodyInstead is a prompt in frontmatter, which the file's body replaces.
	BodyInstead
	// MainSetting is in the terminal interface's config, and belongs in the main one.
	MainSetting
)

func effect() *Shape     { return Words("allow", "ask", "deny") }
func agentMode() *Shape  { return Words(modes...) }
func shareMode() *Shape  { return Words("manual", "auto", "disabled") }
func autoupdate() *Shape { return Either(Bool, Words("notify")) }
func enterprise() *Shape { return Object(Fields{"url": Text}) }
func toolOutput() *Shape { return Object(Fields{"max_lines": Positive, "max_bytes": Positive}) }

func media() *Shape {
	return Object(Fields{"image": Object(Fields{
		"auto_resize": Bool, "max_width": Positive, "max_height": Positive, "max_base64_bytes": Positive,
	})})
}

func topHints() Hints {
	return Hints{
		"mcpServers": "mcp", "mcp_servers": "mcp", "rules": "instructions", "skill": "skills",
		"allow": "permission", "deny": "permission", "allowedTools": "permission", "disallowedTools": "permission",
		"approval_policy": "permission", "sandbox_mode": "permission", "defaultMode": "permission",
		"servers": "mcp", "context_servers": "mcp", "systemPrompt": "instructions", "contextPaths": "instructions",
		"customInstructions": "instructions", "model_providers": "provider", "subagents": "agent",
	}
}

// terminalSettings were in the config before the terminal interface had a file of its own.
func terminalSettings() Fields {
	moved := Unused(TerminalSetting)
	return Fields{"theme": moved, "keybinds": moved, "tui": moved}
}

func modelID(isValid func(string) bool) *Shape {
	return TextThat("", isValid).Like(`"provider/model"`).Tagged(ModelID)
}

func isLegacyModelID(text string) bool {
	provider, model, _ := strings.Cut(text, "/")
	return provider != "" && model != "" && !strings.Contains(text, "#")
}

func isNativeModelID(text string) bool {
	id, variant, hasVariant := strings.Cut(text, "#")
	return isLegacyModelID(id) && (!hasVariant || variant != "" && !strings.Contains(variant, "#"))
}

func nativeModel() *Shape {
	without := func(name, characters string) *Shape {
		return TextThat(name, func(text string) bool { return text != "" && !strings.ContainsAny(text, characters) })
	}
	part := without("a name without #", "#")
	inParts := Fields{"providerID": without("a name without / or #", "/#"), "model": part, "variant": part}
	return Either(modelID(isNativeModelID), Object(inParts, "providerID", "model"))
}

func reference() *Shape {
	return Either(Text,
		Object(Fields{"repository": Text, "branch": Text, "description": Text, "hidden": Bool}, "repository"),
		Object(Fields{"path": Text, "description": Text, "hidden": Bool}, "path"))
}

func formatter() *Shape {
	return Object(Fields{"disabled": Bool, "command": Texts, "environment": Map(Text), "extensions": Texts}).
		Hinting(Hints{"env": "environment", "enabled": "disabled"})
}

func languageServer(n *source.Node) *Shape {
	if n.Get("disabled").IsTrue() {
		return Map(Any)
	}
	// What it lacks then is the right switch, and not a command.
	if n.Get("command") == nil && n.Get("disabled") == nil && (n.Get("disable").IsTrue() || n.Get("enabled").IsFalse()) {
		return Object(Fields{"disabled": Bool}, "disabled").Hinting(Hints{"enabled": "disabled"})
	}
	return Object(Fields{
		"command": Texts, "extensions": Texts, "disabled": Bool, "env": Map(Text), "initialization": Map(Any),
	}, "command").Hinting(Hints{"environment": "env", "enabled": "disabled"})
}

func legacyPlugin(n *source.Node) *Shape {
	if items := n.Elements(); len(items) == 2 && items[0].Is(source.String) && items[1].Is(source.Object) {
		return Any
	}
	return Text.Like(`a name, or ["name", {options}]`)
}

func legacyCommand() *Shape {
	return Object(Fields{
		"template": Text, "description": Text, "agent": Text, "model": Text, "variant": Text, "subtask": Bool,
	}, "template").Hinting(Hints{"prompt": "template", "mode": ""})
}

func nativeCommand() *Shape {
	return legacyCommand().With(Fields{"model": nativeModel(), "variant": nil, "subagent": Bool})
}

// asFrontmatter is a command in Markdown, where the body is the template.
func asFrontmatter(command *Shape) *Shape {
	return command.With(Fields{"template": Unused(BodyInstead)}).Requiring()
}
