package registry

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// IsNotes reports whether a Markdown file's name, without ".md", is one that
// people give to notes about a folder.
func IsNotes(name string) bool {
	return slices.ContainsFunc([]string{"readme", "agents", "claude", "changelog", "license", "contributing"}, func(notes string) bool {
		return strings.EqualFold(name, notes)
	})
}

func (f *findings) problem(kind ProblemKind, at source.Span, cause, advice string) {
	f.Problems = append(f.Problems, Problem{kind, at, cause, advice})
}

func (s search) parse(e workspace.Entry) (*source.Document, error) {
	file, err := s.tree.ReadFrontmatter(e)
	if err != nil {
		return nil, err
	}
	return s.Reader().Frontmatter(file), nil
}

// load reads one skill file. folder is the name that gives V2 its id.
func (s search) load(dir, e workspace.Entry, folder string, out *findings) {
	if s.Convention == ByName {
		out.Folders = append(out.Folders, dir.Path)
	}
	doc, err := s.parse(e)
	if err != nil {
		s.unread(e, err, out)
		return
	}
	if len(doc.Comments) > 0 {
		out.Commented = append(out.Commented, doc)
	}
	if problem, refused := s.refusal(doc); refused {
		out.Problems = append(out.Problems, problem)
		return
	}
	name, description := doc.Root.Get("name"), doc.Root.Get("description")
	skill := &Skill{
		ID: folder, Folder: folder, Description: description.Written(), Path: e.Path, Project: s.Project,
		Templated: len(doc.Actions) > 0, File: doc.File, Entry: e,
	}
	if skill.Name = folder; name != nil {
		skill.Name, skill.NameAt = name.Written(), name.Extent()
	}
	if description != nil {
		skill.DescriptionAt = description.Head()
	}
	skill.DisableModelInvocation = truth(doc.Root.Get("disable-model-invocation"))
	if s.Convention == ByName {
		skill.ID = skill.Name
	} else if skill.Autoinvoke = truth(doc.Root.Get("metadata", "opencode/autoinvoke")); skill.Autoinvoke == nil && *cmp.Or(skill.DisableModelInvocation, new(false)) {
		skill.Autoinvoke = new(false)
	}
	out.Skills = append(out.Skills, skill)

	switch {
	case skill.Templated:
		out.problem(Unseen, doc.Actions[0], "its frontmatter depends on template data", "")
	case doc.Hidden.File != nil:
		cause, advice := HiddenCause(doc)
		out.problem(HiddenFrontmatter, doc.Hidden, cause+", so the skill has no name or description", advice)
	case e.Name != FileName && description == nil && IsNotes(folder):
		out.problem(Stray, doc.File.Start(), fmt.Sprintf("OpenCode loads every .md file at the top of a skill folder, so this becomes the skill %q", folder),
			"move it out of the folder, or give it another extension")
	}
}

// HiddenCause says why OpenCode does not see a document's frontmatter.
func HiddenCause(doc *source.Document) (cause, advice string) {
	if doc.File.IsUTF16() {
		return "the file is saved as UTF-16, which OpenCode cannot read", "save it as UTF-8"
	}
	return "OpenCode sees frontmatter only if --- is the very first text in the file", "remove the blank space before it"
}

// refusal says why a skill file does not load, if it does not.
func (s search) refusal(doc *source.Document) (Problem, bool) {
	switch err := doc.Err; {
	case err != nil && err.Kind == source.Unknowable:
		return Problem{Unseen, err.At, err.Cause, ""}, true
	case err != nil && err.Kind == source.Unreadable:
		return Problem{Unreadable, err.At, err.Cause, ""}, true
	case err != nil:
		return Problem{NotLoaded, err.At, err.Cause, err.Advice}, true
	case strings.TrimPrefix(doc.File.Text, source.BOM) == "":
		return Problem{NotLoaded, doc.File.Start(), "the file is empty", "write the skill, or delete the file"}, true
	case doc.Root != nil && doc.Root.Kind != source.Object && doc.Root.Kind != source.Null:
		return Problem{NotLoaded, doc.Root.Span, "its frontmatter is " + doc.Root.Kind.String() + ", not keys and values", "write key: value, with a space after the colon"}, true
	}
	for _, key := range []string{"name", "description"} {
		if value := doc.Root.Get(key); value != nil && !value.Unknown && value.Kind != source.String {
			advice := "put the value in double quotes"
			if value.Kind == source.Null {
				advice = "write a value, in double quotes if it starts with #"
			}
			return Problem{NotLoaded, value.Extent(), fmt.Sprintf("YAML reads its %s as %s, not as text", key, value.Kind), advice}, true
		}
	}
	if s.Convention == ByName && doc.Root.Get("name") == nil {
		if len(doc.Actions) > 0 {
			return Problem{Unseen, doc.Actions[0], "its frontmatter depends on template data", ""}, true
		}
		if doc.Hidden.File != nil {
			cause, advice := HiddenCause(doc)
			return Problem{NotLoaded, doc.Hidden, cause, advice}, true
		}
		return Problem{NotLoaded, doc.File.Start(), "V1 needs a name in the frontmatter", "add one, as name: my-skill between --- lines"}, true
	}
	return Problem{}, false
}

// truth reads a yes or a no in any of the ways that OpenCode accepts.
func truth(n *source.Node) *bool {
	if n == nil {
		return nil
	}
	switch strings.ToLower(strings.TrimSpace(n.Text)) {
	case "true", "yes", "on", "1":
		return new(true)
	case "false", "no", "off", "0":
		return new(false)
	default:
		return nil
	}
}
