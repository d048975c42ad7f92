package inventory

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
)

// Unswitched returns what one setup switches off by name alone, and a later one no longer does.
// What goes by that name may be in a file that cannot be seen, so Compare has no entry for it.
func Unswitched(before, after *opencode.Setup) []*Entry {
	switches := newLister(before).offSwitches()
	if len(switches) == 0 {
		return nil
	}
	later := newLister(after)
	kept := later.offSwitches()
	return slices.DeleteFunc(switches, func(was *Entry) bool {
		isKept := func(now *Entry) bool { return now.Kind == was.Kind && now.target == was.target }
		isIt := func(server opencode.Server) bool { return server.Name == was.target }
		if was.Kind == Server {
			later.blockIfDenied(was, opencode.UseServer, was.target)
		}
		isListed := was.Kind == Server && slices.ContainsFunc(after.MCPServers(), isIt)
		return slices.ContainsFunc(kept, isKept) || isListed || was.State == Blocked
	})
}

func (l *lister) offSwitches() []*Entry {
	servers := l.setting("mcp").fields()
	for _, name := range sortedKeys(servers) {
		enabled := servers[name].get("enabled").last()
		if enabled.IsFalse() && servers[name].get("type") == nil {
			l.add(Server, name, name, enabled.Span)
		}
	}
	for _, layer := range l.Layers {
		for _, plugin := range l.ListedPlugins(layer) {
			name, switchesOff := strings.CutPrefix(plugin.Spec.Text, "-")
			if switchesOff && !strings.HasPrefix(name, "opencode.") { // its own are no new code
				l.add(Plugin, name, name, plugin.Spec.Span)
			}
		}
	}
	return l.entries
}
