package opencode

import (
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/policy"
	"ocvet/internal/source"
)

// DropKind says what OpenCode threw away.
type DropKind uint8

// The kinds of drop. The last three are not OpenCode's doing.
const (
	DroppedFile DropKind = iota
	DroppedRule
	DroppedAgent
	InvalidValue
	IgnoredKey
	DuplicateKey
	BadSubstitution
	StrayFile
	DroppedSkill
	// Exposed is a secret that git would commit.
	Exposed
	// Unseen cannot be known from the repository; Unreadable could not be read.
	Unseen
	Unreadable
)

// Drop records something that is written but does not do what it seems to.
type Drop struct {
	Kind DropKind
	At   source.Span
	// Unit is all that is dropped, if that is more than At.
	Unit        source.Span
	Related     source.Span
	RelatedNote string
	// Cause says what OpenCode does and why, and Advice what to write instead.
	Cause, Advice string
	// Agent is the agent concerned, or "".
	Agent string
	// Lost counts the restrictions that go with it; Meant holds those that can
	// still be read.
	Lost  int
	Meant []Meant
	// Fatal is set if V1 refuses to start, and Minor if little comes of it.
	Fatal, Minor bool
	// Gap is set if it leaves the decisions unknown, and Quiet if that is all
	// there is to say.
	Gap, Quiet bool
	// Repair mends it. Neutral is set if that changes nothing that OpenCode reads.
	Repair  []source.Edit
	Neutral bool
}

// Meant is a restriction as its author meant it.
type Meant struct {
	Agent, Action, Resource string
	Effect                  policy.Effect
}

// losing counts the restrictions in a node that is dropped.
func (d Drop) losing(lost *source.Node) Drop {
	for n := range lost.All() {
		if meant, ok := restriction(n); ok {
			if d.Lost++; meant.Action != "" {
				d.Meant = append(d.Meant, meant)
			}
		}
	}
	return d
}

// restrictionWords maps what people write, rightly or not, to what they mean.
var restrictionWords = map[string]policy.Effect{
	"deny": policy.Deny, "denied": policy.Deny, "block": policy.Deny, "never": policy.Deny, "reject": policy.Deny, "forbid": policy.Deny,
	"ask": policy.Ask, "confirm": policy.Ask, "prompt": policy.Ask,
}

// restriction reads a scalar as the effect of a rule, forgiving any mistake.
func restriction(n *source.Node) (Meant, bool) {
	meant := Meant{Effect: restrictionWords[strings.ToLower(strings.TrimSpace(n.Text))]}
	if n.Is(source.Bool) && !n.IsTrue() || n.Is(source.String) && n.Text == "false" {
		meant.Effect = policy.Deny
	}
	var keys []string // from the root down
	for at := n; at != nil; at = at.Parent {
		if at.Key != nil {
			keys = slices.Insert(keys, 0, at.Name())
		}
	}
	if len(keys) > 1 && slices.Contains([]string{"agent", "agents", "mode"}, keys[0]) {
		meant.Agent, keys = keys[1], keys[2:]
	}
	holder := slices.IndexFunc(keys, func(key string) bool {
		key = strings.ToLower(key)
		return strings.HasPrefix(key, "per") || strings.HasPrefix(key, "pre") && strings.Contains(key, "ission") || key == "tools" || key == "tool" || strings.HasPrefix(key, "polic")
	})
	switch {
	case n.Name() == "disallowedTools" || n.Parent != nil && n.Parent.Name() == "deny" && n.Parent.Kind == source.Array:
		return meant, true
	case meant.Effect == policy.Unknown || n.Unknown || n.Parent == nil:
		return meant, false
	case n.Name() == "effect" || n.Name() == "action" && n.Parent.Key == nil:
		if action, resource := n.Parent.Get("action"), n.Parent.Get("resource"); action.Is(source.String) && resource.Is(source.String) && action != n &&
			!action.Substituted && !resource.Substituted && !strings.HasSuffix(action.Text, ".use") {
			meant.Action, meant.Resource = action.Text, resource.Text
		}
		return meant, true
	case holder < 0:
		return meant, n.Is(source.String) && policy.ParseEffect(n.Text).Restricts()
	}
	if parts := slices.Concat(keys[holder+1:], []string{"*", "*"}); n.Key != nil {
		meant.Action, meant.Resource = parts[0], parts[1]
	}
	return meant, true
}

var restrictionText = regexp.MustCompile(`(?im):\s*["']?(deny|ask)\b|^\s+"?(bash|write|edit|patch|read|webfetch|task)"?\s*:\s*false\b`)

// visibleText is a document's text without comments, for one that does not parse.
func visibleText(doc *source.Document) string {
	var cuts []source.Edit
	for _, comment := range doc.Comments {
		cuts = append(cuts, source.Edit{Span: comment})
	}
	text, _ := source.Apply(doc.File.Text, cuts)
	return strings.ReplaceAll(text, "\x00", "") // UTF-16 is mostly ASCII and zeros
}

// losingAll counts the restrictions of a file that OpenCode does not parse.
func (d Drop) losingAll(doc *source.Document, parse func(*source.File) *source.Document) Drop {
	if text, ok := source.Apply(doc.File.Text, d.Repair); ok && d.Repair != nil {
		if repaired := parse(&source.File{Text: text}); repaired.Err == nil {
			return d.losing(repaired.Root)
		}
	}
	d.Lost = len(restrictionText.FindAllStringIndex(visibleText(doc), -1))
	return d
}
