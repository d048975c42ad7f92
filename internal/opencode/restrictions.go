package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
	"ocvet/internal/words"
)

// Restrictions are the asks and denies in text that OpenCode does not take in.
type Restrictions struct {
	Count int
	// Meant holds those of them whose requests can still be read.
	Meant []Meant
}

// Meant is a restriction as its author meant it.
type Meant struct {
	Agent, Action, Resource string
	Effect                  policy.Effect
}

// MeantEffect returns the restriction that a word stands for, rightly or not, or Unknown.
func MeantEffect(word string) policy.Effect {
	switch strings.ToLower(spelling.Word(word)) {
	case "deny", "denied", "block", "never", "reject", "forbid":
		return policy.Deny
	case "ask", "confirm", "prompt":
		return policy.Ask
	default:
		return policy.Unknown
	}
}

// RestrictionsIn reads a value as rules, forgiving any mistake.
func RestrictionsIn(value *source.Node) Restrictions {
	var found Restrictions
	for n := range value.All() {
		meant, ok := restriction(n)
		if !ok {
			continue
		}
		found.Count++
		if meant.Action != "" {
			found.Meant = append(found.Meant, meant)
		}
	}
	return found
}

// without leaves out the restrictions that others keep in force.
func (r Restrictions) without(others Restrictions) Restrictions {
	kept := map[Meant]bool{}
	for _, meant := range others.Meant {
		kept[meant] = true
		meant.Effect = policy.Ask // which a deny also keeps
		kept[meant] = true
	}
	rest := slices.DeleteFunc(slices.Clone(r.Meant), func(meant Meant) bool { return kept[meant] })
	return Restrictions{Count: r.Count - len(r.Meant) + len(rest), Meant: rest}
}

// restriction reads a scalar as the effect of a rule.
func restriction(n *source.Node) (Meant, bool) {
	if inForeignDenyList(n) {
		return Meant{}, true
	}
	meant := Meant{Effect: MeantEffect(n.Text)}
	if n.Text == "false" {
		meant.Effect = policy.Deny
	}
	if meant.Effect == policy.Unknown || n.Unknown || n.Parent == nil {
		return Meant{}, false
	}
	keys := n.Keys()
	if len(keys) > 1 && slices.Contains(agentKeys, keys[0]) {
		meant.Agent = keys[1]
		keys = keys[2:]
	}
	holder := slices.IndexFunc(keys, looksLikeRulesKey)
	switch {
	case n.Name() == "effect" || n.Name() == "action" && n.Parent.Key == nil:
		meant.Action, meant.Resource = listedRequests(n)
	case holder < 0:
		return meant, n.Is(source.String) && policy.ParseEffect(spelling.Word(n.Text)).Restricts()
	case n.Key != nil:
		below := slices.Concat(keys[holder+1:], []string{"*", "*"})
		meant.Action = spelling.Word(below[0])
		meant.Resource = below[1]
	}
	return meant, true
}

// denyLists are the keys under which other coding agents list what may not be used.
var denyLists = []string{"deny", "disabledTools", "disabled_tools", "excludeTools", "exclude_tools"}

func inForeignDenyList(n *source.Node) bool {
	return n.Name() == "disallowedTools" || n.Parent.Is(source.Array) && slices.Contains(denyLists, n.Parent.Name())
}

// looksLikeRulesKey takes in the usual misspellings of permission, tools and policies.
func looksLikeRulesKey(key string) bool {
	key = strings.ToLower(spelling.Word(key))
	isSlip := words.HasAnyPrefix(key, "per", "pre") && spelling.Closest(key, []string{"permission", "permissions"}) != ""
	return key == "tools" || key == "tool" || words.HasAnyPrefix(key, "perm", "polic") || isSlip
}

// listedRequests returns the patterns beside an effect in a list's item, if they are plain to read.
func listedRequests(effect *source.Node) (action, resource string) {
	actionNode := effect.Parent.Get("action")
	resourceNode := effect.Parent.Get("resource")
	if actionNode == effect || !actionNode.IsPlainText() || !resourceNode.IsPlainText() {
		return "", ""
	}
	if strings.HasSuffix(actionNode.Text, ".use") { // a policy
		return "", ""
	}
	return actionNode.Text, resourceNode.Text
}

var restrictionText = lazy.Regexp(`(?im)[:=]\s*["']?(deny|ask)\b` +
	`|^\s+"?(bash|write|edit|patch|read|webfetch|task)"?\s*:\s*false\b`)

// restrictionsInText counts the restrictions of a file that OpenCode does not
// parse. If a repair makes it parse, they are read from its tree.
func (l *Layer) restrictionsInText(repair []source.Edit) Restrictions {
	if text, ok := source.Apply(l.Doc.File.Text, repair); ok && repair != nil {
		if repaired := l.parse(&source.File{Text: text}); repaired.Err == nil {
			return RestrictionsIn(repaired.Root)
		}
	}
	return restrictionsSpottedIn(l.Doc)
}

// restrictionsSpottedIn counts what looks like a restriction in a text that has no tree.
func restrictionsSpottedIn(doc *source.Document) Restrictions {
	text := strings.ReplaceAll(spelling.Plain(visibleText(doc)), "\r", "\n")
	return Restrictions{Count: len(restrictionText().FindAllStringIndex(text, -1))}
}

func (l *Layer) parse(file *source.File) *source.Document {
	if l.IsConfig() {
		return source.ParseJSONC(file, source.Substitutions{})
	}
	return l.generation.Skills.Reader().Frontmatter(file)
}

// visibleText is a document's text without comments, for one that does not parse. UTF-16 is mostly ASCII and zeros.
func visibleText(doc *source.Document) string {
	return strings.ReplaceAll(doc.WithoutComments(), "\x00", "")
}
