package inventory

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/secrets"
	"ocvet/internal/source"
)

// Switch is a setting that does nothing but keep something off. That may be in a file which cannot be seen.
type Switch struct {
	// Subject says what is kept off, as in mcp "db".
	Subject string
	At      source.Span
	// isSettled reports whether another setup shows what becomes of the subject, so that comparing finds it.
	isSettled func(*lister) bool
}

// Unswitched returns the switches of one setup that a later one has lost, with nothing in their place.
func Unswitched(before, after *opencode.Setup) []Switch {
	switches := newLister(before).switches()
	if len(switches) == 0 {
		return nil
	}
	later := newLister(after)
	kept := map[string]bool{}
	for _, now := range later.switches() {
		kept[now.Subject] = true
	}
	return slices.DeleteFunc(switches, func(was Switch) bool { return kept[was.Subject] || was.isSettled(later) })
}

func (l *lister) switches() []Switch {
	switches := l.pluginSwitches()
	// Where the global folder is in view, so is all that the others could keep off.
	if l.Live() || len(l.SearchPath.Globals) > 0 {
		return switches
	}
	return slices.Concat(switches, l.serverSwitches(), l.agentSwitches(), l.settingSwitches())
}

func subject(kind, name string) string { return fmt.Sprintf("%s %q", kind, secrets.Mask(name)) }

// pluginSwitches go by the id in a plugin's code, which no entry has.
func (l *lister) pluginSwitches() []Switch {
	var switches []Switch
	never := func(*lister) bool { return false }
	for _, layer := range l.Layers {
		for _, item := range layer.PluginSwitches() {
			id, switchesOff := strings.CutPrefix(item.Text, "-")
			if switchesOff && !strings.HasPrefix(id, "opencode.") { // its own are no new code
				switches = append(switches, Switch{Subject: subject("plugin", id), At: item.Span, isSettled: never})
			}
		}
	}
	return switches
}

func (l *lister) serverSwitches() []Switch {
	var switches []Switch
	servers := l.setting("mcp").fields()
	for _, name := range sortedKeys(servers) {
		isSettled := func(later *lister) bool {
			isIt := func(server opencode.Server) bool { return server.Name == name }
			isBlocked := later.Gated(policy.Request{Action: opencode.UseServer, Resource: name}) != nil
			return isBlocked || slices.ContainsFunc(later.MCPServers(), isIt)
		}
		if enabled := servers[name].get("enabled").last(); enabled.IsFalse() && servers[name].get("type") == nil {
			switches = append(switches, Switch{Subject: subject("mcp", name), At: enabled.Span, isSettled: isSettled})
		}
	}
	return switches
}

func (l *lister) agentSwitches() []Switch {
	var switches []Switch
	for _, layer := range l.Layers {
		for _, d := range layer.Declarations {
			at := l.DisabledAt[d.ID]
			isSettled := func(later *lister) bool { return later.Agent(d.ID) != nil || later.DisabledAt[d.ID].File != nil }
			// An entry with more than the switch is the agent itself, set aside.
			if at.File == layer.Doc.File && len(d.Entry.Entries()) == 1 {
				switches = append(switches, Switch{Subject: subject("agent", d.ID), At: at, isSettled: isSettled})
			}
		}
	}
	return switches
}

// settingSwitches are those of formatters, language servers and sharing.
func (l *lister) settingSwitches() []Switch {
	var switches []Switch
	for _, key := range []string{"formatter", "lsp", "share"} {
		setting := l.setting(key)
		isSet := func(later *lister) bool { return later.setting(key) != nil }
		if all := setting.last(); all.IsFalse() || all.Str() == "disabled" {
			switches = append(switches, Switch{Subject: source.Quote(key), At: all.Span, isSettled: isSet})
		}
		tools := setting.fields()
		for _, name := range sortedKeys(tools) {
			if tool := tools[name]; isDisabled(tool) && tool.get("command") == nil {
				switches = append(switches, Switch{Subject: subject(key, name), At: tool.last().Head(), isSettled: isSet})
			}
		}
	}
	return switches
}
