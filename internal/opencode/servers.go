package opencode

import (
	"slices"
	"strings"
	"unicode"

	"ocvet/internal/source"
)

// Server is an MCP server.
type Server struct {
	Name string
	// Entries are only those that count.
	Entries
	// Off says that the server is switched off.
	Off bool
}

// MCPServers returns the servers that the files declare, with those that are switched off.
func (s *Setup) MCPServers() []Server {
	var servers []Server
	for _, entries := range byName(s.Layers, (*Layer).serverEntries, (*source.Node).Name) {
		if slices.ContainsFunc(entries, isServer) { // and not only switches
			servers = append(servers, s.Generation.server(entries))
		}
	}
	return servers
}

// serverEntries returns the entries for servers in a config, those in V1's dialect first.
func (l *Layer) serverEntries() []*source.Node {
	isGroup := func(n *source.Node) bool { return (n.Name() == "servers" || n.Name() == "timeout") && !isServer(n) }
	entries := slices.DeleteFunc(l.keptEntries(l.Setting("mcp")), isGroup)
	if group := l.Setting("mcp", "servers"); !isServer(group) {
		entries = append(entries, l.keptEntries(group)...)
	}
	return entries
}

// ToolPrefix is how the names of an MCP server's tools start.
func ToolPrefix(server string) string {
	return strings.Map(func(c rune) rune {
		if c == '-' || c < unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)) {
			return c
		}
		return '_'
	}, server) + "_"
}

// isServer reports whether a value under mcp is one server, whatever its key.
func isServer(n *source.Node) bool {
	kind := n.Get("type").Str()
	return kind == "local" || kind == "remote"
}

// isGrouped reports whether an entry stands under mcp.servers, where V2 keeps them.
func isGrouped(entry *source.Node) bool { return entry.Parent.Name() == "servers" }
