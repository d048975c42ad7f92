package ruleedit

import (
	"cmp"
	"fmt"
	"slices"

	"ocvet/fixes"
	"ocvet/internal/envelope"
	"ocvet/internal/opencode"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
	"ocvet/internal/words"
	"ocvet/internal/workspace"
)

// target is the files that rules are written to: the global folder's, or the project's.
type target struct{ project bool }

// layers returns the target's files, earliest first.
func (t target) layers(s *opencode.Setup) []*opencode.Layer {
	return slices.DeleteFunc(slices.Clone(s.Layers), func(l *opencode.Layer) bool {
		return l.Kind == opencode.CommandFile || !t.holds(s, l)
	})
}

func (t target) holds(s *opencode.Setup, l *opencode.Layer) bool {
	if !t.project {
		return l.Folder == s.ConfigDir.Path
	}
	return InProject(s, l)
}

// InProject reports whether a file is one of the project's, which --project edits.
func InProject(s *opencode.Setup, l *opencode.Layer) bool {
	return slices.ContainsFunc(projectFolders(s), func(dir workspace.Entry) bool {
		return l.Folder == dir.Path || l.Folder == s.Tree().Child(dir, ".opencode").Path
	})
}

// projectFolders returns the folders from the top of the project down to where
// OpenCode starts. Outside git, that is the project.
func projectFolders(s *opencode.Setup) []workspace.Entry {
	folders := s.SearchPath.Projects
	top := slices.IndexFunc(folders, func(dir workspace.Entry) bool { return dir.Path == s.SearchPath.Worktree })
	if top < 0 && s.Live() {
		top = len(folders) - 1
	}
	return folders[max(top, 0):]
}

// agentName returns the name that an agent is declared under, or "" for no agent.
func (t target) agentName(s *opencode.Setup, id string) (string, error) {
	if id == "" {
		return "", nil
	}
	agent := cmp.Or(s.Agent(id), s.Declared(id))
	if agent == nil {
		advice := "the agents are " + words.List(s.AgentIDs())
		if meant := spelling.Closest(id, s.AgentIDs()); meant != "" {
			advice = fmt.Sprintf("try %q", meant)
		}
		return "", &envelope.Failure{Code: agentNotFound, Message: fmt.Sprintf("there is no agent %q; %s", id, advice)}
	}
	name := agent.CalledAs()
	hasIt := func(l *opencode.Layer) bool { return edit.Section{Layer: l, Agent: name}.IsDeclared() }
	if !t.project && !agent.BuiltIn && !slices.ContainsFunc(t.layers(s), hasIt) {
		return "", &envelope.Failure{
			Code:    agentNotFound,
			Message: fmt.Sprintf("the global folder has no agent %q; add --project for the project's", id),
		}
	}
	return name, nil
}

func declares(agent string) func(*opencode.Layer) bool {
	// A file with no frontmatter has no place for rules.
	isIt := func(d *opencode.Declaration) bool { return d.ID == agent && d.Entry != nil }
	return func(l *opencode.Layer) bool { return slices.ContainsFunc(l.Declarations, isIt) }
}

// open returns the site for new rules of an agent, or for top-level ones. That is
// the last file to declare the agent, else the last config with rules, else the
// last config, else a new one.
func (t target) open(draft *fixes.Draft, agent string) (site, error) {
	s := draft.Setups[0]
	layers := t.layers(s)
	hasRules := func(l *opencode.Layer) bool { return len(l.TopRules()) > 0 }
	layer := cmp.Or(last(layers, declares(agent)), last(layers, hasRules), last(layers, (*opencode.Layer).IsConfig))
	if layer == nil {
		return t.create(draft, agent)
	}
	wasRead := layer.Parsed() || layer.Doc.Err.Checked()
	switch {
	case layer.IsConfig() && wasRead && layer.Doc.File.Empty():
		draft = draft.With(fixes.Change{Old: layer.Doc.File, New: "{}\n"})
	case !layer.Doc.Root.Is(source.Object):
		return site{}, envelope.Unparsable(s, layer)
	}
	return site{draft: draft, path: layer.Doc.File.Real, agent: agent}, nil
}

func last(layers []*opencode.Layer, wanted func(*opencode.Layer) bool) *opencode.Layer {
	for _, layer := range slices.Backward(layers) {
		if wanted(layer) {
			return layer
		}
	}
	return nil
}

func (t target) create(draft *fixes.Draft, agent string) (site, error) {
	s := draft.Setups[0]
	dir := s.ConfigDir
	if folders := projectFolders(s); t.project && len(folders) > 0 {
		dir = folders[0]
	} else if t.project {
		return site{}, &envelope.Failure{Code: envelope.EditRefused, Message: "there is no project here; leave out --project"}
	}
	next, layer, err := draft.WithConfig(s.Tree().Child(dir, "opencode.jsonc"))
	if err != nil {
		return site{}, err
	}
	return site{draft: next, path: layer.Doc.File.Real, agent: agent}, nil
}

// sitesOf returns the sections of the target's files that have the very rule.
func (t target) sitesOf(draft *fixes.Draft, agent string, n newRule) []site {
	var sites []site
	for _, layer := range t.layers(draft.Setups[0]) {
		if at := (site{draft: draft, path: layer.Doc.File.Real, agent: agent}); at.written(n) != nil {
			sites = append(sites, at)
		}
	}
	return sites
}
