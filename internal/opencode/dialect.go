package opencode

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// The keys that only one generation has.
var (
	v1Keys = []string{
		"permission", "tools", "agent", "mode", "provider", "plugin", "command", "small_model", "snapshot",
		"autoshare", "autoupdate", "attachment", "reference", "enabled_providers", "disabled_providers", "logLevel",
		"server", "layout", "subagent_depth", "compaction.prune", "compaction.tail_turns", "compaction.reserved",
		"compaction.preserve_recent_tokens", "experimental.disable_paste_summary", "experimental.batch_tool",
		"experimental.openTelemetry", "experimental.primary_tools", "experimental.continue_loop_on_deny",
	}
	v2Keys = []string{
		"permissions", "policies", "agents", "providers", "plugins", "commands", "snapshots", "media", "update",
		"warming", "worktree", "timezone", "websearch", "compaction.keep", "compaction.buffer",
		"experimental.portable_shell_scanner", "experimental.todo", "experimental.background_compaction",
		"experimental.media_blob", "experimental.image_generate", "experimental.schedules", "experimental.artifacts",
		"experimental.location_idle_timeout",
	}
	v1AgentKeys = []string{"permission", "tools", "temperature", "top_p", "disable", "maxSteps"}
	v2AgentKeys = []string{"permissions", "request", "system", "disabled"}
)

// Evidence is a key that shows a dialect.
type Evidence struct {
	Key string
	At  source.Span
	// Access is set if the key holds rules or agents.
	Access bool
}

// or returns the more telling of two keys: the first that is about access, or else the first.
func (e Evidence) or(other Evidence) Evidence {
	if e.Key == "" || other.Access && !e.Access {
		return other
	}
	return e
}

// Dialects holds the most telling key of each dialect that a setup's files use.
type Dialects struct{ V1, V2 Evidence }

// And returns the evidence of both.
func (d Dialects) And(other Dialects) Dialects {
	return Dialects{V1: d.V1.or(other.V1), V2: d.V2.or(other.V2)}
}

// Dialects looks at the keys of the files on a search path.
func (l *Loader) Dialects(search *workspace.SearchPath) Dialects { return l.dialects(l.finder(search)) }

func (l *Loader) dialects(f finder) Dialects {
	// V2 reads all the files that V1 does, but for this one.
	files, _ := V2.search(f)
	for _, dir := range f.Globals {
		if e := l.tree.Child(dir, "config.json"); e.Kind == workspace.File {
			files = append(files, file{Entry: e, folder: dir})
		}
	}
	var all Dialects
	for _, file := range files {
		if file.kind != CommandFile {
			all = all.And(l.document(file, f.SearchPath, V2).dialects())
		}
	}
	return all
}

func dialectsOf(doc *source.Document, kind FileKind) Dialects {
	if kind == ConfigFile {
		return configDialects(doc)
	}
	return agentDialects(doc)
}

func configDialects(doc *source.Document) Dialects {
	keys := visibleKeys(doc, jsonKey)
	for _, group := range []string{"compaction", "experimental"} {
		for _, setting := range doc.Root.Get(group).Entries() {
			keys = append(keys, Evidence{Key: setting.Path(), At: setting.Head()})
		}
	}
	d := sortKeys(keys, v1Keys, v2Keys)
	for _, server := range doc.Root.Get("mcp").Entries() {
		evidence := Evidence{Key: "mcp." + server.Name(), At: server.Head()}
		if isServer(server) {
			d.V1 = d.V1.or(evidence)
		} else if server.Name() == "servers" {
			d.V2 = d.V2.or(evidence)
		}
	}
	return d
}

func agentDialects(doc *source.Document) Dialects {
	d := sortKeys(visibleKeys(doc, yamlKey), v1AgentKeys, v2AgentKeys)
	if d.V2.Key != "" { // V2 reads such a file as its own, and a stray key is a finding by itself
		return Dialects{V2: d.V2}
	}
	return d
}

func sortKeys(keys []Evidence, ofV1, ofV2 []string) Dialects {
	var d Dialects
	for _, key := range keys {
		key.Access = holdsAccess(key.Key)
		if slices.Contains(ofV1, key.Key) {
			d.V1 = d.V1.or(key)
		} else if slices.Contains(ofV2, key.Key) {
			d.V2 = d.V2.or(key)
		}
	}
	return d
}

var (
	// Where the tree is lost, a key with a common name counts only if it holds an object.
	jsonKey = lazy.Regexp(`["']?\b(permissions?|policies|agents|providers|plugins?|small_model|autoupdate)["']?\s*:` +
		`|["'](agent|provider|tools|commands)["']\s*:\s*\{`)
	yamlKey = lazy.Regexp(`(?m)(?:^|\r)(\w+)\s*:`)
)

// visibleKeys lists a file's top-level keys or, if it does not parse, what looks like them.
func visibleKeys(doc *source.Document, looksLikeKey func() *regexp.Regexp) []Evidence {
	const mostKeys = 1000
	var keys []Evidence
	for _, value := range doc.Root.Entries() {
		if value.Key.Text != V2.RulesKey || !isInOtherForm(value) {
			keys = append(keys, Evidence{Key: value.Key.Text, At: value.Head()})
		}
	}
	if doc.Err == nil && doc.Hidden.File == nil {
		return keys
	}
	for _, match := range looksLikeKey().FindAllStringSubmatch(visibleText(doc), mostKeys) {
		at := max(strings.Index(doc.File.Text, match[0]), 0)
		keys = append(keys, Evidence{Key: cmp.Or(match[1:]...), At: source.Span{File: doc.File, Start: at, End: at}})
	}
	return keys
}

// isInOtherForm reports whether V2's key for rules holds V1's object, or the names of tools. That slip shows neither.
func isInOtherForm(rules *source.Node) bool {
	isName := func(item *source.Node) bool { return item.Is(source.String) }
	return rules.Is(source.Object) || rules.IsPlainText() || rules.YAML && slices.ContainsFunc(rules.Elements(), isName)
}
