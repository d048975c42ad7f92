package registry

import (
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// skillFile is a file that is read and not yet parsed.
type skillFile struct {
	entry workspace.Entry
	// folder is the name that gives V2 its id.
	folder string
	text   *source.File
}

func (s search) read(dir, e workspace.Entry, folder string, out *harvest) {
	if s.Convention == ByName {
		out.Folders = append(out.Folders, dir.Path)
	}
	if !workspace.Holds(dir.Real, e.Real) {
		out.linkedFiles = append(out.linkedFiles, e.Real)
	}
	file, err := s.tree.ReadFrontmatter(e)
	if err != nil {
		out.note(unread(s.tree.Stub(e), folder, err))
		return
	}
	s.take(skillFile{entry: e, folder: folder, text: file}, out)
}

// take keeps a file to be parsed, unless its skill is known already.
func (s search) take(file skillFile, out *harvest) {
	if known := s.unchanged[file.entry.Path]; known != nil && known.Entry == file.entry {
		out.Skills = append(out.Skills, known)
	} else {
		out.unparsed = append(out.unparsed, file)
	}
}

// parse turns the files that were read into skills and problems.
func (s search) parse(out *harvest) {
	texts := make([]*source.File, len(out.unparsed))
	for i, file := range out.unparsed {
		texts[i] = file.text
	}
	for i, doc := range s.Reader().Frontmatters(texts) {
		s.load(doc, out.unparsed[i].entry, out.unparsed[i].folder, out)
	}
	out.unparsed = nil
}

func (s search) load(doc *source.Document, e workspace.Entry, folder string, out *harvest) {
	if len(doc.Comments) > 0 {
		out.Commented = append(out.Commented, doc)
	}
	if refusal := s.refusal(doc, folder); refusal != nil {
		out.note(refusal)
		return
	}
	out.Skills = append(out.Skills, s.skillOf(doc, e, folder))
	switch {
	case len(doc.Actions) > 0:
		out.note(&Templated{Location{At: doc.Actions[0], Folder: folder}})
	case doc.Hidden.File != nil && doc.Root == nil:
		out.note(&HiddenFrontmatter{Location: Location{At: doc.Hidden, Folder: folder}, Doc: doc})
	}
}

func unread(file *source.File, folder string, err error) Problem {
	return &Unread{Location: Location{At: file.Start(), Folder: folder}, Err: ReadFailure(file, err)}
}

func (s search) skillOf(doc *source.Document, e workspace.Entry, folder string) *Skill {
	skill := &Skill{
		ID:        folder,
		Name:      folder,
		Folder:    folder,
		Path:      e.Path,
		Project:   s.Project,
		Shared:    s.Shared,
		Templated: len(doc.Actions) > 0,
		File:      doc.File,
		Entry:     e,

		DisableModelInvocation: truth(doc.Root.Get("disable-model-invocation")),
	}
	if name := doc.Root.Get("name"); name != nil {
		skill.Name = name.Written()
		skill.NameAt = name.Extent()
	}
	if description := doc.Root.Get("description"); description != nil {
		skill.Description = description.Written()
		skill.DescriptionAt = description.Head()
	}
	if doc.Root.Is(source.Object) {
		// They leave the tree, which each of the other fields keeps alive.
		doc.Root.Items = slices.DeleteFunc(doc.Root.Items, func(field *source.Node) bool {
			return field.Key.Text == "name" || field.Key.Text == "description"
		})
		skill.Fields = doc.Root.Items
	}
	if s.Convention == ByName {
		skill.ID = skill.Name
		return skill
	}
	skill.Autoinvoke = truth(doc.Root.Get("metadata", "opencode/autoinvoke"))
	if skill.Autoinvoke == nil && skill.DisableModelInvocation != nil && *skill.DisableModelInvocation {
		skill.Autoinvoke = new(false)
	}
	return skill
}

// refusal returns why a skill file does not load, or nil if it does.
func (s search) refusal(doc *source.Document, folder string) Problem {
	at := func(span source.Span) Location { return Location{At: span, Folder: folder} }
	switch {
	case doc.Err != nil && !doc.Err.Checked():
		return &Unread{Location: at(doc.Err.At), Err: doc.Err}
	case doc.Err != nil:
		return &BrokenFrontmatter{Location: at(doc.Err.At), Err: doc.Err}
	case doc.File.Empty():
		return &EmptyFile{at(doc.File.Start())}
	case doc.LacksKeys():
		return &NotKeys{Location: at(doc.Root.Span), Kind: doc.Root.Kind}
	}
	for _, key := range []string{"name", "description"} {
		if value := doc.Root.Get(key); value != nil && !value.Unknown && value.Kind != source.String {
			return &NotText{Location: at(value.Extent()), Value: value}
		}
	}
	switch {
	case s.Convention == ByFolder || doc.Root.Get("name") != nil:
		return nil
	case len(doc.Actions) > 0:
		return &Templated{at(doc.Actions[0])}
	case doc.Hidden.File != nil && doc.Root == nil:
		return &Nameless{Location: at(doc.Hidden), Doc: doc}
	default:
		return &Nameless{Location: at(doc.File.Start()), Doc: doc}
	}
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
