package opencode

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// Declaration is what one file says about one agent.
type Declaration struct {
	ID string
	// Entry holds its settings. It is nil if there are none, as in a file with no frontmatter.
	Entry *source.Node
	// AsMode is set for one that is declared as a mode, which makes it primary.
	AsMode bool
	// Legacy is set if it is read in V1's dialect.
	Legacy bool

	at                           source.Span
	disabled, hidden, mode, name *source.Node
	permission                   permissionMap
	listed                       []*Rule
	// replaced are the tools that a permission key took the place of.
	replaced []*Rule
}

// Rules returns the declaration's rules in the order that they apply.
func (d *Declaration) Rules() []*Rule { return append(d.permission.rules(), d.listed...) }

// declare reads what both dialects have. They differ on the key that switches an agent off.
func (l *Layer) declare(id string, entry *source.Node, disabledKey string) *Declaration {
	d := &Declaration{
		ID:       id,
		Entry:    entry,
		at:       l.Doc.File.Start(),
		disabled: entry.Get(disabledKey),
		hidden:   entry.Get("hidden"),
		mode:     entry.Get("mode"),
	}
	if l.IsConfig() {
		d.at = entry.Key.Span
		d.AsMode = entry.Parent.Name() == "mode"
	}
	return d
}

// declareLegacy reads an agent in V1's dialect, in which a permission key
// replaces the same key of tools.
func (l *Layer) declareLegacy(id string, entry *source.Node) *Declaration {
	tools, overridden := l.switched(entry.Get("tools"), id).asPermissions()
	l.Facts = append(l.Facts, overridden...)
	d := l.declare(id, entry, "disable")
	d.Legacy = true
	d.permission, d.replaced = tools.overlaid(l.keyed(entry.Get("permission"), id), replaceWhole)
	for _, n := range entry.Entries() {
		if l.looksLikeRule(n) {
			l.note(&RuleAsOption{Drop: dropOf(n, id), Node: n, Doc: l.Doc})
		} else if buried := buriedRules(n); buried != nil {
			l.note(&RuleAsOption{Drop: dropOf(buried, id), Node: buried, Doc: l.Doc, Under: n})
		}
	}
	return d
}

func (l *Layer) looksLikeRule(n *source.Node) bool {
	isPattern := strings.ContainsAny(n.Name(), "* ./") // that has lost its indent
	if isPattern && policy.ParseEffect(n.Str()).Restricts() {
		return true
	}
	isAction := slices.Contains(l.generation.Actions, l.generation.Action(spelling.Word(n.Name())))
	return isAction && (n.Is(source.Object) || n.Is(source.Bool) || policy.ParseEffect(n.Str()) != policy.Unknown)
}

// rulesInText matches a permission block with a restriction, inside a text of several lines.
var rulesInText = lazy.Regexp(`(?m)^permissions?:\n(?: .*\n)*? .*: "?(?:deny|ask)\b`)

// buriedRules returns the rules that an indent has made a part of another setting, or nil.
func buriedRules(setting *source.Node) *source.Node {
	mayHoldRules := setting.Name() == "description" && strings.Contains(setting.Str(), "\npermission")
	if mayHoldRules && rulesInText().MatchString(setting.Str()) {
		return setting
	}
	if rules := setting.Get("permission"); rules.Is(source.Object) && setting.Name() != "permission" {
		return rules
	}
	return nil
}

func (l *Layer) noteReplacedEntry(replaced, kept *source.Node) {
	drop := dropOf(replaced, replaced.Name())
	l.note(&ReplacedEntry{Drop: drop, Replaced: replaced, Kept: kept, Generation: l.generation})
}
