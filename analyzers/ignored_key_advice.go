package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/schema"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// This file is the part of ignored-key that says what to write for a key that OpenCode does not use.

func ignoredKey(m *opencode.Misfit) finding.Finding {
	n := m.Problem.Node
	message := fmt.Sprintf("OpenCode %s ignores %s", m.Layer.Generation(), label(n))
	if path := n.Parent.Path(); path != "" {
		message += " in " + path
	}
	return finding.Finding{Message: message, Detail: keyPath(n), Habit: n.Name()}
}

// idleKey is a warning if this generation has a way to say the same, and else a note.
func idleKey(fact *opencode.IdleKey) finding.Finding {
	f := ignoredKey(&fact.Misfit)
	instead := fact.Problem.Meant
	switch fact.Problem.Want.Tag {
	case opencode.Renamed:
		f.Advice = fmt.Sprintf("write %q", instead)
	case opencode.Reshaped:
		f.Advice = fmt.Sprintf("write %q, in V1's form", instead)
	case opencode.PoliciesInV1:
		f.Advice = fmt.Sprintf("write the rules under %q", instead)
	case opencode.BodyInstead:
		f.Advice = moveToBody
	case opencode.ServerSwitch:
		f.Advice = "write the whole server, with its type, since V2 does not switch one by name"
	default:
		f.Advice = adviceForHarmlessKey(fact.Problem.Want.Tag)
		if fact.Lost.Count == 0 {
			f.Level = finding.Note
		}
	}
	if saysNothing(fact.Problem.Node) {
		f.Level = finding.Note
	}
	return f
}

const moveToBody = "write the text below the frontmatter, since the body takes its place even if it is empty"

func adviceForHarmlessKey(tag schema.Tag) string {
	switch tag {
	case opencode.OnlyInV1:
		return "remove it, since only V1 has this setting"
	case opencode.OnlyInV2:
		return "remove it, since only V2 has this setting"
	case opencode.TerminalSetting:
		return "move it to the terminal interface's own config: tui.json on V1, cli.json on V2"
	case opencode.Experimental:
		return "move it under experimental"
	default:
		return ""
	}
}

// adviceForUnknownKey knows how OpenCode does some things that other coding agents have a key for.
func adviceForUnknownKey(key string) string {
	switch key {
	case "hooks":
		return "write a plugin instead"
	case "mcpServers", "mcp-servers", "mcp":
		return `declare the server under "mcp" in the config, and write rules for its tools`
	case "skills":
		return "write rules for the action skill, or name the skills in the prompt"
	case "ignorePatterns":
		return "write rules that deny read for these paths"
	case "temperature":
		return "set it for an agent"
	case "apiKey":
		return "set it in the options of its provider"
	case "disabledTools", "disabled_tools", "excludeTools", "exclude_tools":
		return "write a deny rule for each tool, with SERVER_TOOL as its action"
	case "enabledTools", "enabled_tools", "includeTools", "include_tools":
		return "deny the action SERVER_*, and after that allow each SERVER_TOOL"
	case "alwaysAllow", "autoApprove":
		return "write an allow rule for each tool"
	default:
		return "remove it, or move it to where it belongs"
	}
}

func unrecognisedKey(fact *opencode.UnrecognisedKey) finding.Finding {
	f := ignoredKey(&fact.Misfit)
	n := fact.Problem.Node
	meant := meantKey(fact)
	f.Advice = adviceForDialect(n, meant, fact.Layer.Generation())
	switch {
	case f.Advice != "":
	case meant == "":
		f.Advice = adviceForUnknownKey(n.Name())
		if isBookkeeping(fact) || isRemark(fact) || isAnotherProgramsFile(fact.Layer) {
			f.Level = finding.Note
		}
	case meant == "instructions" && slices.ContainsFunc(n.Elements(), isContainer):
		f.Advice = `write these as text in AGENTS.md, since "instructions" takes only the paths of files`
	case n.Name() == "instructions" && n.Is(source.Array):
		f.Advice = `move it to the top level, or write {file:PATH} for each file in the agent's prompt`
	case n.YAML && slices.Contains([]string{"prompt", "system", "template"}, meant):
		f.Advice = moveToBody
	case areOpposites(n.Name(), meant):
		f.Advice = adviceForOpposite(n, meant)
		if leavesItOn := n.IsTrue() == (n.Name() == "enabled"); leavesItOn {
			f.Level = finding.Note
		}
	case isSaidAlready(n, meant):
		f.Level = finding.Note
		f.Advice = fmt.Sprintf("remove it, since %q is there", meant)
	case n.Parent.Get(meant) != nil:
		f.Advice = fmt.Sprintf("move its value into %q", meant)
	case strings.HasPrefix(meant, "limit."):
		f.Advice = `write "limit": {"context": TOKENS, "output": TOKENS}`
	case fact.Problem.Want.Name != "":
		f.Advice = fmt.Sprintf("write %q, and as its value %s", meant, fact.Problem.Want.Name)
	case isSlipFor(spelling.Word(n.Key.Source()), meant) && couldBeRight(n, meant):
		write(&f, n.Key, meant)
	default:
		f.Advice = fmt.Sprintf("write %q", meant)
	}
	isAlsoSwitched := func(rules *source.Node) bool { return n.Parent.Get("tools", rules.Name()).IsFalse() }
	if meant == "permission" && slices.ContainsFunc(n.Entries(), isAlsoSwitched) {
		f.Advice += `; its rules then take the place of what "tools" switches off`
	}
	return f
}

func isContainer(n *source.Node) bool { return n.Is(source.Object) || n.Is(source.Array) }

// isSaidAlready reports whether the right key stands beside the wrong one, with the same value or as a model's limit.
func isSaidAlready(n *source.Node, meant string) bool {
	right := n.Parent.Get(strings.Split(meant, ".")...)
	return right != nil && (right.Equal(n) || strings.HasPrefix(meant, "limit.") || n.Name() == "type")
}

// isBookkeeping reports whether a key that stands for no other is likely there for people, or for other tools.
func isBookkeeping(fact *opencode.UnrecognisedKey) bool {
	n := fact.Problem.Node
	usual := []string{"name", "title", "description", "author", "version", "tags", "category", "note", "notes"}
	if fact.InAgent && n.Name() == "skills" { // plugins read it
		return true
	}
	if fact.InAgent && n.Name() == "hooks" && len(n.Items) > 0 { // which are often guards
		return false
	}
	// Only these places in a config have so few keys that any other is surely a slip.
	hasFewKeys := fact.Layer.IsConfig() && (n.IsTopLevel() || fact.InAgent || n.Keys()[0] == "mcp")
	isAboutServer := n.Keys()[0] == "mcp" && isSentence(n.Str())
	return !hasFewKeys || isAboutServer || slices.Contains(usual, n.Name())
}

// couldBeRight reports whether a value would work under the key. The guard
// refuses one that OpenCode rejects, but V1 takes any text for a model and any number for top_p.
func couldBeRight(value *source.Node, key string) bool {
	if number, isNumber := value.Float(); isNumber && key == "top_p" {
		return number <= 1
	}
	return !strings.HasSuffix(key, "model") || !value.Is(source.String) || strings.Contains(value.Text, "/")
}

// meantKey tells the two keys for rules apart by the generation and by the value's form.
func meantKey(fact *opencode.UnrecognisedKey) string {
	n := fact.Problem.Node
	isMode := opencode.IsMode(n.Str())
	switch {
	case fact.InAgent && isMode && fact.Problem.Meant == "model":
		return "mode"
	case n.Name() == "type" && !isMode && fact.Problem.Meant == "mode":
		return ""
	}
	hasLegacyForm := n.Is(source.Object) && n.IsTopLevel() && fact.Layer.IsConfig()
	if fact.Problem.Meant == "permissions" && (fact.Layer.Generation() == opencode.V1 || hasLegacyForm) {
		return "permission"
	}
	if fact.Problem.Meant == "snapshots" && fact.Layer.Generation() == opencode.V1 {
		return "snapshot" // V1 reads both, and the other would make the file look like V2's
	}
	isListInAgentFile := n.Is(source.Array) && !fact.Layer.IsConfig() && fact.Layer.Generation() == opencode.V2
	if fact.Problem.Meant == "permission" && isListInAgentFile {
		return "permissions"
	}
	return fact.Problem.Meant
}

// adviceForDialect is for a key whose value is in the other dialect's form. It is "" for any other.
func adviceForDialect(n *source.Node, meant string, generation *opencode.Generation) string {
	isSwitch := func(rule *source.Node) bool { return rule.Is(source.Bool) }
	switch {
	case meant == "agent" && !n.IsTopLevel() && n.Keys()[0] == "agents":
		return `move the entry from "agents" to "agent"`
	case meant == "permissions" && !n.Is(source.Array):
		return `write the rules as a "permissions" list of {action, resource, effect}`
	case meant == "permission" && n.Is(source.Array) && generation == opencode.V2:
		return `move the entry from "agent" to "agents"`
	case meant == "permission" && !n.Is(source.Object):
		return writePermissionObject
	case meant == "permission" && slices.ContainsFunc(n.Items, isSwitch):
		return `write "permission", with "allow" and "deny" in place of true and false`
	default:
		return ""
	}
}

func areOpposites(key, meant string) bool {
	return key == "enabled" && strings.HasPrefix(meant, "disable") ||
		strings.HasPrefix(key, "disable") && meant == "enabled"
}

func adviceForOpposite(value *source.Node, meant string) string {
	return fmt.Sprintf("write %q: %t", meant, !value.IsTrue())
}

// isSlipFor reports whether renaming the key is all that it takes.
func isSlipFor(key, meant string) bool {
	alike := key != "" && max(len(key)-len(meant), len(meant)-len(key)) <= 2 && strings.EqualFold(key[:1], meant[:1])
	return key == "env" || alike && !strings.Contains(meant, ".")
}
