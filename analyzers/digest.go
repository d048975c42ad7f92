package analyzers

import (
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
)

// digest is what several analyzers need to know of one setup. It is worked out once.
type digest struct {
	// written are the rules and policies that files spell out, with no placeholder.
	written []*opencode.Rule
	// ordinary stands for any agent that has no rules of its own.
	ordinary *opencode.Agent
	// blockers holds, by skill, the rules of the global folder that block it by name.
	blockers map[string][]*opencode.Rule
	// freshLayers are the files that no earlier setup of the run has. Smaller
	// setups come first, so a global file is judged once, and not for each project.
	freshLayers []*opencode.Layer
	// freshRules are the written rules of those files.
	freshRules []*opencode.Rule
	// servers are the names of the MCP servers.
	servers         []string
	segmentsByAgent map[string][]*segment
	// dead is nil until deadRules has looked for them.
	dead []deadRule
	// misplaced is nil until misplacedRules has.
	misplaced map[*opencode.Rule]bool
}

func (r *run) newDigest(setup *opencode.Setup) *digest {
	d := &digest{ordinary: setup.Ordinary(), blockers: edit.Blockers(setup), segmentsByAgent: map[string][]*segment{}}
	for _, layer := range setup.Layers {
		if r.files[layer] == nil {
			r.files[layer] = &sharedFile{firstSetup: setup, written: writtenIn(layer)}
			d.freshLayers = append(d.freshLayers, layer)
			d.freshRules = append(d.freshRules, r.files[layer].written...)
		}
		d.written = append(d.written, r.files[layer].written...)
		d.servers = append(d.servers, layer.Servers...)
	}
	return d
}

func writtenIn(layer *opencode.Layer) []*opencode.Rule {
	return slices.DeleteFunc(slices.Clone(layer.Rules), func(r *opencode.Rule) bool { return !r.Plain() })
}

// isFresh reports whether a rule's file is one of the fresh layers.
func (p *Pass) isFresh(r *opencode.Rule) bool { return p.files[r.Layer].firstSetup == p.Setup }
