package registry

import (
	"errors"

	"ocvet/internal/lazy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Problem is something in a skill folder that does not do what it seems to.
// Each kind has its own type.
type Problem interface {
	// Place is where it is written.
	Place() source.Span
	// SkillIDs are the names that people would call the skills concerned by.
	SkillIDs() []string
}

// Location says where a problem is.
type Location struct {
	At source.Span
	// Folder is the name of the skill's folder, or of a loose file without ".md".
	Folder string
}

// Place is where the problem is written.
func (l Location) Place() source.Span { return l.At }

// SkillIDs holds the name of the skill's folder.
func (l Location) SkillIDs() []string { return []string{l.Folder} }

// Unread is a file or folder that could not be read, or cannot be known from the repository.
type Unread struct {
	Location
	Err *source.Error
}

// Templated is a skill whose frontmatter depends on template data.
type Templated struct{ Location }

// BrokenFrontmatter is a skill whose frontmatter does not parse.
type BrokenFrontmatter struct {
	Location
	Err *source.Error
}

var nameLine = lazy.Regexp(`(?m)^name: *["']?([\w.-]+)`)

// SkillIDs adds the name that the frontmatter seems to give, by which V1 would know the skill.
func (b *BrokenFrontmatter) SkillIDs() []string {
	ids := b.Location.SkillIDs()
	if name := nameLine().FindStringSubmatch(b.At.File.Text); name != nil && name[1] != b.Folder {
		ids = append(ids, name[1])
	}
	return ids
}

// EmptyFile is a skill file with no text.
type EmptyFile struct{ Location }

// NotKeys is a skill whose frontmatter is a list or a single value.
type NotKeys struct {
	Location
	Kind source.Kind
}

// NotText is a skill whose name or description is of another type than text.
type NotText struct {
	Location
	Value *source.Node
}

// Nameless is a skill with no name, where the name is the id.
type Nameless struct {
	Location
	Doc *source.Document
}

// HiddenFrontmatter is a skill that loads without its frontmatter.
type HiddenFrontmatter struct {
	Location
	Doc *source.Document
}

// LooseFile is a skill in a Markdown file of its own, where only folders are skills.
type LooseFile struct{ Location }

// WrongName is a skill file whose name is not in capitals, or is a slip such as SKILLS.md.
type WrongName struct{ Location }

// Umbrella is a skill file at the top of a source, which hides the skills beside it.
type Umbrella struct {
	Location
	Hidden []string
}

// SkillIDs are the skills that it hides.
func (u *Umbrella) SkillIDs() []string { return u.Hidden }

// ReadFailure turns the error of reading a file into that of a document.
func ReadFailure(file *source.File, err error) *source.Error {
	kind := source.Unreadable
	if errors.Is(err, workspace.ErrUnknown) {
		kind = source.Unknowable
	}
	return &source.Error{Kind: kind, At: file.Start(), Cause: err.Error()}
}
