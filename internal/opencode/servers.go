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
	// Entries are what the files say of it that counts, earliest first.
	Entries []*source.Node
}

// Setting returns one of the server's settings, or nil.
func (s Server) Setting(key string) *source.Node {
	for _, entry := range slices.Backward(s.Entries) {
		if value := entry.Get(key); value != nil {
			return value
		}
	}
	return nil
}

// Off reports whether the server is switched off.
func (s Server) Off() bool {
	if len(s.Entries) > 0 && s.Entries[len(s.Entries)-1].Parent.Name() == "servers" {
		return s.Setting("disabled").IsTrue()
	}
	enabled := s.Setting("enabled")
	return enabled.Is(source.Bool) && !enabled.IsTrue()
}

// MCPServers returns the servers that the files declare, with those that are switched off.
func (s *Setup) MCPServers() []Server {
	var servers []Server
	places := map[string]int{}
	for _, layer := range s.Layers {
		for _, entry := range layer.serverEntries() {
			if _, known := places[entry.Name()]; !known {
				places[entry.Name()] = len(servers)
				servers = append(servers, Server{})
			}
			at := places[entry.Name()]
			later := Server{Name: entry.Name(), Entries: []*source.Node{entry}}
			servers[at] = s.Generation.mergeServer(servers[at], later)
		}
	}
	isOnlyASwitch := func(server Server) bool { return !slices.ContainsFunc(server.Entries, isServer) }
	return slices.DeleteFunc(servers, isOnlyASwitch)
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
