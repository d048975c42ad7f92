package skills

import (
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/access"
	"ocvet/internal/secrets"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// Row describes a skill.
type Row struct {
	ID          string  `json:"id"`
	Name        string  `json:"name"`
	Autoinvoke  *bool   `json:"autoinvoke"`
	Source      string  `json:"source"`
	Scope       string  `json:"scope"`
	State       string  `json:"state,omitempty"`
	Path        string  `json:"path"`
	Description *string `json:"description"`
	// Agents holds each visible agent's state, if that was asked for.
	Agents map[string]string `json:"agents,omitempty"`
	// The place is that of the policy that removes it.
	*access.Place
}

// sourceFolder names the skills under a folder.
type sourceFolder struct{ name, prefix string }

func (s *invocation) sources() []sourceFolder {
	var sources []sourceFolder
	add := func(name string, parts ...string) {
		const separator = string(filepath.Separator)
		prefix := strings.TrimSuffix(filepath.Join(parts...), separator) + separator
		sources = append(sources, sourceFolder{name: name, prefix: prefix})
	}
	for _, dir := range append([]workspace.Entry{s.ConfigDir}, s.SearchPath.Globals...) {
		add("config", s.Tree().Child(dir, "skill").Path)
		add("config", s.Tree().Child(dir, "skills").Path)
	}
	for _, home := range s.SearchPath.Homes {
		add("claude", s.Tree().Child(s.Tree().Child(home, ".claude"), "skills").Path)
		add("agents", s.Tree().Child(s.Tree().Child(home, ".agents"), "skills").Path)
	}
	add("catalog", s.SearchPath.XDG("XDG_CACHE_HOME", ".cache"), "skills")
	add("project", s.SearchPath.Dir)
	return sources
}

func (s *invocation) row(skill *registry.Skill, sources []sourceFolder) Row {
	row := Row{
		ID:         skill.ID,
		Name:       skill.Name,
		Autoinvoke: skill.Autoinvoke,
		Source:     "plugin",
		Scope:      "user",
		Path:       skill.Path,
	}
	if skill.Project {
		row.Scope = "project"
	}
	if first, _, _ := strings.Cut(strings.TrimSpace(skill.Description), "\n"); first != "" {
		row.Description = new(secrets.Mask(strings.TrimSpace(first)))
	}
	if skill.File == nil {
		row.Source = "embedded"
		return row
	}
	holdsIt := func(source sourceFolder) bool { return strings.HasPrefix(skill.Path, source.prefix) }
	if at := slices.IndexFunc(sources, holdsIt); at >= 0 {
		row.Source = sources[at].name
	}
	row.Path = s.path(skill.File)
	return row
}
