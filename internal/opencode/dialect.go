package opencode

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// The keys that only one generation has. Those about access come first.
var (
	v1Keys = []string{
		"permission", "tools", "agent", "mode", "provider", "plugin", "command", "small_model", "snapshot", "autoshare", "autoupdate",
		"attachment", "reference", "enabled_providers", "disabled_providers", "logLevel",
	}
	v2Keys      = []string{"permissions", "policies", "agents", "providers", "plugins", "commands", "snapshots", "media", "update", "warming", "worktree", "timezone"}
	v1AgentKeys = []string{"permission", "tools", "temperature", "top_p", "disable", "maxSteps"}
	v2AgentKeys = []string{"permissions", "request", "system", "disabled"}
)

func hasAny(n *source.Node, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}

// Evidence is a key that shows a dialect.
type Evidence struct {
	Key string
	At  source.Span
	// Access is set if the key holds rules or agents.
	Access bool
}

// Dialects holds the most telling key of each dialect that a setup's files use.
type Dialects struct{ V1, V2 Evidence }

// Choose picks V1 for files written only in its dialect, and V2 for all others.
func (d Dialects) Choose() Choice {
	switch {
	case d.V1.Key != "" && d.V2.Key == "":
		return Choice{V1, "only V1's keys are used", true}
	case d.V1.Key != "":
		return Choice{V2, "V1's and V2's keys are both used", true}
	case d.V2.Key != "":
		return Choice{V2, "V2's keys are used", true}
	default:
		return Choice{V2, "no key is particular to V1", true}
	}
}

// And returns the evidence of both.
func (d Dialects) And(other Dialects) Dialects {
	d.V1.note(other.V1)
	d.V2.note(other.V2)
	return d
}

func (e *Evidence) note(other Evidence) {
	if other.Key != "" && (e.Key == "" || other.Access && !e.Access) {
		*e = other
	}
}

// Dialects looks at the keys of a site's files.
func (l *Loader) Dialects(site *workspace.SearchPath) Dialects { return l.builder(site).dialects() }

func (b *builder) dialects() Dialects {
	files, _ := b.v2Files()
	for _, dir := range b.SearchPath.Globals {
		if e := b.tree.Child(dir, "config.json"); e.Kind == workspace.File {
			files = append(files, file{Entry: e, folder: dir})
		}
	}
	var all Dialects
	for _, f := range files {
		if f.kind != commandFile {
			all = all.And(dialectsOf(b.loader.document(f, b.SearchPath, V2), f.id == ""))
		}
	}
	return all
}

func dialectsOf(doc *source.Document, isConfig bool) Dialects {
	var d Dialects
	v1, v2 := v1AgentKeys, v2AgentKeys
	if isConfig {
		v1, v2 = v1Keys, v2Keys
	}
	for _, key := range visibleKeys(doc, isConfig) {
		key.Access = holdsAccess(key.Key)
		if slices.Contains(v1, key.Key) {
			d.V1.note(key)
		} else if slices.Contains(v2, key.Key) {
			d.V2.note(key)
		}
	}
	if !isConfig && d.V2.Key != "" {
		d.V1 = Evidence{} // V2 reads such a file as its own, and the stray key is a finding by itself
	}
	for _, server := range doc.Root.Get("mcp").Entries() {
		if isServer(server) && isConfig {
			d.V1.note(Evidence{Key: "mcp." + server.Name(), At: server.Head()})
		} else if server.Name() == "servers" && isConfig {
			d.V2.note(Evidence{Key: "mcp.servers", At: server.Head()})
		}
	}
	return d
}

var (
	// Where the tree is lost, a key counts only if its value has the right form.
	jsonKey = regexp.MustCompile(`["']?\b(permissions?|policies|agents|providers|plugins?|small_model|autoupdate)["']?\s*:|["'](agent|provider|tools|commands)["']\s*:\s*\{`)
	yamlKey = regexp.MustCompile(`(?m)^(\w+)\s*:`)
)

// visibleKeys lists a file's top-level keys or, if it does not parse, what looks like them.
func visibleKeys(doc *source.Document, isConfig bool) []Evidence {
	var keys []Evidence
	for _, value := range doc.Root.Entries() {
		// V1's form under V2's key is a slip, and shows neither.
		if value.Key.Text != V2.RulesKey || !value.Is(source.Object) {
			keys = append(keys, Evidence{Key: value.Key.Text, At: value.Head()})
		}
	}
	if doc.Err == nil && doc.Hidden.File == nil {
		return keys
	}
	pattern := yamlKey
	if isConfig {
		pattern = jsonKey
	}
	for _, match := range pattern.FindAllStringSubmatch(visibleText(doc), 1000) {
		at := max(strings.Index(doc.File.Text, match[0]), 0)
		keys = append(keys, Evidence{Key: cmp.Or(match[1:]...), At: source.Span{File: doc.File, Start: at, End: at}})
	}
	return keys
}
