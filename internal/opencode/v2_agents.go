package opencode

import (
	"slices"
	"sync"

	"ocvet/internal/source"
)

var v2Defaults = sync.OnceValue(func() []*Rule { return append(builtIn("allow * *"), EnvRules()...) })

func (v2) builtInAgents(home string) []*Agent {
	explore := slices.Concat(
		builtIn("deny * *", "allow shell *", "allow grep *", "allow glob *", "allow webfetch *",
			"allow websearch *", "allow read *"),
		EnvRules(),
		builtIn("deny subagent *", "allow external_directory *"),
	)
	plan := append(builtIn("allow question *", "deny edit *"), allowPath("edit", home, ".opencode", "plan", "*"))
	return []*Agent{
		primaryAgent("build", builtIn("allow question *")),
		subagent("general", builtIn("deny question *", "deny subagent *")),
		subagent("explore", explore),
		choreAgent("compaction", nil),
		choreAgent("title", denyAll()),
		choreAgent("summary", denyAll()),
		primaryAgent("plan", plan),
	}
}

func (v v2) assemble(a *assembly, s *Setup) {
	for _, layer := range a.layers {
		a.Top = append(a.Top, layer.TopRules()...)
	}
	a.Top = slices.Clip(a.Top)
	for _, layer := range v.inPolicyOrder(a.layers, s.SearchPath.System.Path) {
		for gate, policies := range layer.policies {
			a.Gates[gate] = append(a.Gates[gate], policies...)
		}
	}
	a.Agents = v.builtInAgents(s.SearchPath.Home)
	a.dropOwnPlugins()
	a.plainRules = slices.Concat(v2Defaults(), a.Top, V2.Closing)
	for _, layer := range a.layers {
		for _, d := range layer.Declarations {
			if agent := a.apply(d); agent != nil {
				agent.Own = slices.Concat(agent.Own, d.Rules())
				a.Overwritten = append(a.Overwritten, d.replaced...)
			}
		}
	}
	for _, agent := range a.Agents {
		agent.Rules = slices.Concat(v2Defaults(), agent.Rules, a.Top, agent.Own, V2.Closing)
	}
}

// inPolicyOrder turns the files round, so that the earliest has the last word,
// but for the administrator's.
func (v2) inPolicyOrder(layers []*Layer, systemFolder string) []*Layer {
	var users, administrators []*Layer
	for _, layer := range layers {
		if systemFolder != "" && layer.Folder == systemFolder {
			administrators = append(administrators, layer)
		} else {
			users = append(users, layer)
		}
	}
	slices.Reverse(users)
	return append(users, administrators...)
}

// v2Experiments are the keys that V2 leaves under experimental as it reads a file.
var v2Experiments = []string{
	"portable_shell_scanner", "todo", "background_compaction", "media_blob", "image_generate", "schedules",
	"artifacts", "subagent_depth", "location_idle_timeout",
}

// subagentDepth on V2 is that of the last file with experiments, which replace all earlier ones.
func (v2) subagentDepth(layers []*Layer) *source.Node {
	for _, layer := range slices.Backward(layers) {
		experimental := layer.Setting("experimental")
		isSet := func(key string) bool { return layer.Setting("experimental", key) != nil }
		if experimental != nil && (len(experimental.Items) == 0 || slices.ContainsFunc(v2Experiments, isSet)) {
			return layer.Setting("experimental", "subagent_depth")
		}
	}
	return nil
}

func (v2) primaryTools([]*Layer) *source.Node { return nil }
