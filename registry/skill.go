// Package registry is the skill registry: where skills are found, what their
// ids are, why some do not load, and the records of who disabled them.
package registry

import (
	"slices"
	"sort"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Convention is how a generation of OpenCode finds and names skills.
type Convention uint8

// The conventions.
const (
	// ByFolder is V2's: the id is the folder's name, or a loose file's.
	ByFolder Convention = iota
	// ByName is V1's: the id is the name in the frontmatter.
	ByName
)

// Reader returns how the generation reads frontmatter.
func (c Convention) Reader() source.Reader { return source.Reader{KeepsBOM: c == ByName} }

// FileName is the file that makes a folder a skill.
const FileName = "SKILL.md"

// Skill is one skill that loads.
type Skill struct {
	ID string
	// Name is the frontmatter's name, or the id if it has none.
	Name        string
	Description string
	// Folder is the name of its folder, or of a loose file without ".md".
	Folder string
	// Path is the file as OpenCode reaches it.
	Path string
	// Autoinvoke says whether the model is offered the skill; nil if unstated.
	Autoinvoke             *bool
	DisableModelInvocation *bool
	// Project is set for a skill from the project's folders.
	Project bool
	// Templated is set if the frontmatter depends on template data.
	Templated bool

	// File holds the frontmatter. It is nil for a built-in skill.
	File                  *source.File
	NameAt, DescriptionAt source.Span
	Entry                 workspace.Entry
}

// At is where a finding about the whole skill points.
func (s *Skill) At() source.Span {
	if s.NameAt.File != nil {
		return s.NameAt
	}
	return source.Span{File: s.File}
}

// ProblemKind says what went wrong with a file in a skill folder.
type ProblemKind uint8

// The kinds of problem.
const (
	NotLoaded ProblemKind = iota
	// HiddenFrontmatter is a skill that loads without its frontmatter.
	HiddenFrontmatter
	// Stray is a file that is a skill, or hides some, by accident.
	Stray
	// Unseen cannot be known from the repository, and Unreadable could not be read.
	Unseen
	Unreadable
)

// Problem is something in a skill folder that does not do what it seems to.
type Problem struct {
	Kind          ProblemKind
	At            source.Span
	Cause, Advice string
}

// Twin is a skill that loses to another with its id.
type Twin struct {
	Loser, Winner *Skill
	SameText      bool
}

// Registry holds the skills of one setup.
type Registry struct {
	// Skills are those that load, sorted by id.
	Skills   []*Skill
	Twins    []Twin
	Problems []Problem
	// Folders hold a skill file, whether or not it loads.
	Folders []string
	// Commented are the skill files with comments in their frontmatter.
	Commented []*source.Document
}

// Complete reports whether every skill that is there was read and loads with its frontmatter.
func (r *Registry) Complete() bool {
	return !slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Kind != Stray })
}

// ByID returns the skill with the id, or nil.
func (r *Registry) ByID(id string) *Skill {
	if at, found := slices.BinarySearchFunc(r.Skills, id, func(s *Skill, id string) int { return strings.Compare(s.ID, id) }); found {
		return r.Skills[at]
	}
	return nil
}

// StartingWith returns the skills whose id has the prefix.
func (r *Registry) StartingWith(prefix string) []*Skill {
	from := r.Skills[sort.Search(len(r.Skills), func(i int) bool { return r.Skills[i].ID >= prefix }):]
	return from[:sort.Search(len(from), func(i int) bool { return !strings.HasPrefix(from[i].ID, prefix) })]
}

// Source is a folder that OpenCode searches for skills.
type Source struct {
	Dir     workspace.Entry
	Project bool
	// Hidden is set if the search enters folders whose name starts with a dot.
	Hidden bool
}

// Build collects the skills of the sources, which are given weakest first.
func (s *Scanner) Build(convention Convention, builtins []*Skill, sources []Source) *Registry {
	r := &Registry{}
	all := slices.Clone(builtins)
	for _, src := range sources {
		found := s.scan(convention, src)
		all = append(all, found.Skills...)
		r.Problems = append(r.Problems, found.Problems...)
		r.Folders = append(r.Folders, found.Folders...)
		r.Commented = append(r.Commented, found.Commented...)
	}
	slices.SortStableFunc(all, func(a, b *Skill) int { return strings.Compare(a.ID, b.ID) })
	for _, skill := range slices.Backward(all) {
		if len(r.Skills) == 0 || r.Skills[len(r.Skills)-1].ID != skill.ID {
			r.Skills = append(r.Skills, skill)
		} else if winner := r.Skills[len(r.Skills)-1]; skill.File != nil && skill.Entry.Real != winner.Entry.Real {
			r.Twins = append(r.Twins, Twin{skill, winner, s.Text(skill) == s.Text(winner)})
		}
	}
	slices.Reverse(r.Skills)
	return r
}

// Text returns a skill's whole file with plain line ends, or its path if it
// cannot be read.
func (s *Scanner) Text(skill *Skill) string {
	file, err := s.tree.Read(skill.Entry)
	if err != nil {
		return skill.Path
	}
	return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(file.Text, source.BOM), "\r\n", "\n"))
}
