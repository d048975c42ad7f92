// Package registry is the skill registry: where skills are found, what their
// ids are, why some do not load, and the records of who disabled them.
package registry

import (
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
	// Shared is set for a skill from a folder of other tools.
	Shared bool
	// Templated is set if the frontmatter depends on template data.
	Templated bool

	// File holds the frontmatter. It is nil for a built-in skill.
	File                  *source.File
	NameAt, DescriptionAt source.Span
	Entry                 workspace.Entry
	// Fields are the frontmatter's values other than the name and the description.
	Fields []*source.Node
}

// At is where a finding about the whole skill points.
func (s *Skill) At() source.Span {
	if s.NameAt.File != nil {
		return s.NameAt
	}
	return source.Span{File: s.File}
}

// Loose reports whether the skill is a Markdown file of its own, outside any skill's folder.
func (s *Skill) Loose() bool { return s.File != nil && s.Entry.Name != FileName }
