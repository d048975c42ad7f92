package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/schema"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// This file words a value that does not fit its place, for the rules about what such a value takes along.

// misfit is the finding about a rejected value. outcome says what OpenCode does about it, if it starts.
func misfit(m *opencode.Misfit, outcome string) finding.Finding {
	if m.Fatal {
		outcome = "V1 refuses to start"
	}
	f := whyUnfit(m.Problem)
	n := m.Problem.Node
	switch {
	case f.Fix != nil || m.Problem.Kind != schema.Invalid || n.Substituted:
	case n.Name() == "permission" && n.Is(source.Array) && m.Layer.Generation() == opencode.V2:
		f.Advice = `rename the key to "permissions", which takes a list`
	case n.YAML && n.Is(source.Null): // its value may be on the next line
		blameMangling(&f, m.Layer.Doc, n.Head().Line(), n.Head().Line()+1)
	case n.YAML && n.Is(source.String):
		blameMangling(&f, m.Layer.Doc, n.Head().Line(), n.Line())
	}
	f.Message = fmt.Sprintf("OpenCode %s: %s", outcome, f.Message)
	return f
}

// whyUnfit says what is wrong with a value, and what to write.
func whyUnfit(p schema.Problem) finding.Finding {
	f := badValue(p)
	if p.Kind == schema.MissingKey {
		f = missingKey(p)
	}
	f.Detail = keyPath(p.Node)
	return f
}

func missingKey(p schema.Problem) finding.Finding {
	if name := p.Node.Name(); (name == "mcpServers" || name == "mcp_servers") && p.Node.Parent.Name() == "mcp" {
		return finding.Finding{
			Message: fmt.Sprintf("it takes %q for the name of a server", name),
			Advice:  `move the servers one level up, each with a "type" and one "command" list or a "url"`,
		}
	}
	if p.Node.Name() == "model" && p.Node.Get("providerID") == nil && p.Node.Get("model") == nil {
		return finding.Finding{Message: `"model" names no model`, Advice: `write one text, "provider/model"`}
	}
	if p.Meant == "" {
		return finding.Finding{Message: fmt.Sprintf("%s has no %q", label(p.Node), p.Want), Advice: "add it"}
	}
	f := finding.Finding{Message: fmt.Sprintf("it has %s but no %q", label(p.Node), p.Want)}
	if areOpposites(p.Node.Name(), p.Meant) {
		f.Advice = adviceForOpposite(p.Node, p.Meant)
	} else {
		write(&f, p.Node.Key, p.Meant)
	}
	return f
}

func badValue(p schema.Problem) finding.Finding {
	n := p.Node
	want := p.Want
	f := finding.Finding{Message: fmt.Sprintf("%s must be %s", label(n), want), Advice: adviceForValue(p)}
	if want.Tag == opencode.BareEffect {
		f.Message += ", since it takes no patterns"
	}
	switch {
	case n.Substituted:
		f.Message += ", which its placeholder does not give here"
		f.Advice = "check the placeholder, or write the value itself"
		return f
	case n.Kind == source.Null:
		f.Message += ", but is empty"
	case n.Kind != source.String || !want.ShowsValue:
		f.Message += ", but is " + n.Kind.String()
	}
	if meant := meantWord(p); meant != "" {
		write(&f, n, meant)
	}
	return f
}

// meantWord returns the accepted word that a value stands for or is a slip for, or "".
func meantWord(p schema.Problem) string {
	if effect := string(opencode.MeantEffect(p.Node.Str())); slices.Contains(p.Want.Words, effect) {
		return effect
	}
	return p.Meant
}

func adviceForValue(p schema.Problem) string {
	n := p.Node
	key := n.Name()
	switch {
	case n.Get("allow").Is(source.Array) || n.Get("deny").Is(source.Array):
		return "that is Claude Code's form; write a rule for each entry, such as " +
			`{"action": "shell", "resource": "rm *", "effect": "deny"}`
	case n.YAML && strings.Contains(n.Str(), ":") && strings.HasPrefix(key, "permission"),
		n.YAML && key == "tools" && words.HasAnyPart(n.Str(), ":true", ":false"):
		return "put a space after each colon"
	case key == "tools" && !n.Is(source.Object):
		return `that is Claude Code's form; write rules under "permission", such as {"edit": "deny"}`
	case key == "oauth":
		return "write false, or an object with the client's settings"
	case p.Want.Tag == opencode.ModelID:
		return adviceForModel(n, nil)
	case key == "permissions" && n.Is(source.Object):
		return `rename the key to "permission", which takes this form, or write a list`
	case key == "action" && n.Text == "permission":
		return `write "tool.use"`
	case key == "resource" && n.Is(source.Array):
		return "write one rule for each pattern"
	case n.YAML && n.Is(source.Null) && isFollowedByTab(n):
		return "indent the next lines with spaces, since a tab is no indent in YAML"
	case n.YAML && n.Is(source.Null):
		return "write a value: in quotes if it starts with #, indented with spaces if it is on the next lines"
	default:
		return "write " + p.Want.Name
	}
}

func isFollowedByTab(n *source.Node) bool {
	rest := n.File.Text[n.File.LineAt(n.Head().Start).End:]
	return strings.HasPrefix(strings.TrimLeft(rest, "\r\n"), "\t")
}
