package registry

import (
	"slices"
	"sort"
	"strings"

	"ocvet/internal/source"
)

// Registry holds the skills of one setup.
type Registry struct {
	// Skills are those that load, sorted by id.
	Skills   []*Skill
	Twins    []Twin
	Problems []Problem
	// Folders hold a skill file, whether or not it loads.
	Folders []string
	// Skipped are the folders that the scanner was told to pass over.
	Skipped []string
	// Commented are the skill files with comments in their frontmatter.
	Commented []*source.Document
}

// Twin is a skill that loses to another with its id.
type Twin struct {
	Loser, Winner *Skill
	SameText      bool
}

// ByID returns the skill with the id, or nil.
func (r *Registry) ByID(id string) *Skill {
	if from := r.from(id); len(from) > 0 && from[0].ID == id {
		return from[0]
	}
	return nil
}

// StartingWith returns the skills whose id has the prefix.
func (r *Registry) StartingWith(prefix string) []*Skill {
	from := r.from(prefix)
	count := sort.Search(len(from), func(i int) bool { return !strings.HasPrefix(from[i].ID, prefix) })
	return from[:count]
}

// from returns the skills whose ids do not sort before the given one.
func (r *Registry) from(id string) []*Skill {
	first := sort.Search(len(r.Skills), func(i int) bool { return r.Skills[i].ID >= id })
	return r.Skills[first:]
}

// Complete reports whether every skill that is there was read and loads with its frontmatter.
func (r *Registry) Complete() bool {
	return !slices.ContainsFunc(r.Problems, func(p Problem) bool {
		switch p.(type) {
		case *WrongName, *Umbrella:
			return false
		default:
			return true
		}
	})
}

// Unread returns the files and folders that could not be read, or cannot be seen from the repository.
func (r *Registry) Unread() []*Unread {
	var unread []*Unread
	for _, p := range r.Problems {
		if one, ok := p.(*Unread); ok {
			unread = append(unread, one)
		}
	}
	return unread
}

// NotLoaded returns the problems of the skills that are there but do not load.
func (r *Registry) NotLoaded() []Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems), func(p Problem) bool {
		switch p.(type) {
		case *HiddenFrontmatter, *Templated:
			return true
		default:
			return false
		}
	})
}

// WhyNotLoaded returns the problem that keeps the skill with the id from loading, or nil.
func (r *Registry) WhyNotLoaded(id string) Problem {
	for _, p := range r.NotLoaded() {
		if slices.Contains(p.SkillIDs(), id) {
			return p
		}
	}
	return nil
}

// add appends what another registry holds, leaving the skills unsorted.
func (r *Registry) add(other *Registry) {
	r.Skills = append(r.Skills, other.Skills...)
	r.Problems = append(r.Problems, other.Problems...)
	r.Folders = append(r.Folders, other.Folders...)
	r.Skipped = append(r.Skipped, other.Skipped...)
	r.Commented = append(r.Commented, other.Commented...)
}

// Reads reports whether a file, given by its real path, is a skill or has a problem.
func (r *Registry) Reads(path string) bool {
	return slices.ContainsFunc(r.Skills, func(skill *Skill) bool { return skill.Entry.Real == path }) ||
		slices.ContainsFunc(r.Twins, func(twin Twin) bool { return twin.Loser.Entry.Real == path }) ||
		slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Place().File.Real == path })
}

// IDs returns the ids of the skills that load.
func (r *Registry) IDs() []string {
	ids := make([]string, len(r.Skills))
	for i, skill := range r.Skills {
		ids[i] = skill.ID
	}
	return ids
}
