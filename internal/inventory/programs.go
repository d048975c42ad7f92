package inventory

import (
	"slices"
	"strconv"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

// This file lists the programs that a config starts: MCP servers, formatters and language servers.

func (l *lister) servers() {
	for _, mcp := range l.each("mcp") {
		l.addUnseen(Server, merged{mcp})
		l.addUnseen(Server, merged{mcp}.get("servers"))
	}
	declared := map[string]bool{}
	for _, server := range l.MCPServers() {
		l.server(server)
		declared[server.Name] = true
	}
	// A switch alone turns on a server of a config that cannot be seen.
	switches := l.setting("mcp").fields()
	for _, name := range sortedKeys(switches) {
		if enabled := switches[name].get("enabled").last(); enabled.IsTrue() && !declared[name] {
			l.add(Server, name, "enabled", enabled.Span).Unseen = true
		}
	}
}

func (l *lister) server(declared opencode.Server) {
	server := l.merging(declared.Entries)
	name := declared.Name
	var entry *Entry
	switch command, address := server.get("command").last(), server.get("url").last(); {
	case address != nil && (command == nil || server.get("type").last().Str() == "remote"):
		entry = l.addValue(Server, name, address)
	case command != nil:
		entry = l.addProgram(Server, name, command)
	default:
		return
	}
	entry.environment = server.canonicalOf("environment", "headers", "cwd") + oauthValues(server.get("oauth"))
	if declared.Off && isSure(declared.Setting("enabled"), declared.Setting("disabled")) {
		entry.State = SwitchedOff
	}
	l.blockIfDenied(entry, opencode.UseServer, name)
}

// oauthValues leaves out the keys, which the two dialects spell differently.
func oauthValues(oauth merged) string {
	var values []string
	for _, value := range oauth.fields() {
		values = append(values, value.canonical())
	}
	slices.Sort(values)
	return strings.Join(values, ",")
}

// isSure reports whether switches can be seen. One that cannot counts as on.
func isSure(switches ...*source.Node) bool {
	return !slices.ContainsFunc(switches, func(n *source.Node) bool { return n != nil && n.Unknown })
}

// editorTools lists the formatters or the language servers that a config switches on, changes or adds.
func (l *lister) editorTools(kind Kind, key string) {
	setting := l.setting(key)
	tools := l.named(kind, setting)
	l.builtInTools(kind, setting.last(), tools)
	for _, name := range sortedKeys(tools) {
		tool := tools[name]
		var entry *Entry
		switch {
		case tool.get("command") != nil:
			entry = l.addProgram(kind, name, tool.get("command").last())
		case tool.get("environment") != nil || tool.get("env") != nil || tool.get("initialization") != nil:
			entry = l.add(kind, name, name, tool.last().Head()) // a variable can make a built-in one run anything
		default:
			continue
		}
		entry.environment = tool.canonicalOf("environment", "env", "initialization", "extensions")
		if isDisabled(tool) {
			entry.State = SwitchedOff
		}
	}
}

// builtInTools lists, as one entry, the tools that OpenCode brings. Both true and any object switch them all on.
func (l *lister) builtInTools(kind Kind, setting *source.Node, tools map[string]merged) {
	if !setting.IsTrue() && !setting.Is(source.Object) {
		return
	}
	entry := l.add(kind, "built-in", "built-in", setting.Head())
	entry.leftOut = slices.DeleteFunc(sortedKeys(tools), func(name string) bool { return !isDisabled(tools[name]) })
}

func isDisabled(tool merged) bool {
	disabled := tool.get("disabled").last()
	return disabled.IsTrue() && isSure(disabled)
}

// addProgram lists an entry whose value is a list of a program and its arguments.
func (l *lister) addProgram(kind Kind, name string, command *source.Node) *Entry {
	if !command.Is(source.Array) {
		return l.addValue(kind, name, command)
	}
	words := make([]string, len(command.Items))
	for i, word := range command.Items {
		words[i] = written(word)
	}
	entry := l.add(kind, name, joinWords(words), command.Span)
	entry.Value = joinWords(secrets.MaskWords(words))
	entry.target = canonical(command)
	entry.Downloads = l.downloadsOf(words)
	entry.Unseen = len(words) > 0 && source.ReplacePlaceholders(words[0], "") == ""
	entry.code = func() string { return l.codeNamedIn(words) }
	return entry
}

// joinWords writes a command line in which each word can be told from the next.
func joinWords(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\r\n\"") {
			quoted[i] = strconv.Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}
