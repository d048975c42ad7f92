package registry

import (
	"slices"
	"strings"
	"sync"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// maxDepth is how far below a source V2 looks.
const maxDepth = 6

var skippedFolders = []string{"node_modules", "venv", "__pycache__"}

// search is the walk of one source.
type search struct {
	scanKey
	tree      *workspace.Tree
	skip      func(dir workspace.Entry) bool
	unchanged staleScan
}

// harvest is what some folders gave.
type harvest struct {
	Registry
	// deeper are the folders in them that are still to be searched.
	deeper []workspace.Entry
	// linkedFiles are the real paths of the skill files that are links.
	linkedFiles []string
	unparsed    []skillFile
}

func (h *harvest) note(p Problem) { h.Problems = append(h.Problems, p) }

// run goes level by level, so a folder that links lead to twice is searched
// where it is nearest the top.
func (s search) run() *scan {
	all := &scan{reach: []string{s.Dir.Real}}
	opened := openedLinks{}
	level := []workspace.Entry{s.Dir}
	for depth := 0; len(level) > 0; depth++ {
		var next []workspace.Entry
		for _, found := range s.visitAll(level, depth) {
			all.add(&found.Registry)
			all.reach = append(all.reach, found.linkedFiles...)
			next = slices.Grow(next, len(found.deeper))
			for _, dir := range found.deeper {
				if dir.Path == dir.Real {
					next = append(next, dir)
				} else if dir.Real != s.Dir.Real && !opened.has(dir) {
					opened.add(dir)
					all.extendReach(dir.Real)
					next = append(next, dir)
				}
			}
		}
		level = next
	}
	slices.SortFunc(all.Skills, func(a, b *Skill) int { return strings.Compare(a.Path, b.Path) })
	slices.Sort(all.Folders)
	slices.Sort(all.Skipped)
	return all
}

// extendReach adds a path, unless it lies in the source, as all do when the source itself is a link.
func (s *scan) extendReach(path string) {
	if !workspace.Holds(s.reach[0], path) {
		s.reach = append(s.reach, path)
	}
}

// openedLinks holds the folders that were reached through links. One folder
// under two names gives two ids, so the name counts too.
type openedLinks map[[2]string]bool

func (o openedLinks) has(dir workspace.Entry) bool { return o[[2]string{dir.Real, dir.Name}] }
func (o openedLinks) add(dir workspace.Entry)      { o[[2]string{dir.Real, dir.Name}] = true }

// visitAll shares out the folders of one level in batches, and keeps their order.
func (s search) visitAll(dirs []workspace.Entry, depth int) []harvest {
	const largestBatch = 32
	batches := slices.Collect(slices.Chunk(dirs, min(len(dirs)/workspace.Workers()+1, largestBatch)))
	waiting := make(chan int, len(batches))
	for i := range batches {
		waiting <- i
	}
	close(waiting)

	found := make([]harvest, len(batches))
	var workers sync.WaitGroup
	for range min(workspace.Workers(), len(batches)) {
		workers.Go(func() {
			for i := range waiting {
				found[i].unparsed = make([]skillFile, 0, len(batches[i]))
				for _, dir := range batches[i] {
					s.visit(dir, depth, &found[i])
				}
				s.parse(&found[i])
			}
		})
	}
	workers.Wait()
	return found
}

func (s search) visit(dir workspace.Entry, depth int, out *harvest) {
	if depth > 0 && s.skip != nil && s.skip(dir) {
		out.Skipped = append(out.Skipped, dir.Path)
		return
	}
	// Nothing else in a skill's folder matters here, so it need not be listed.
	if s.Convention == ByFolder && depth > 0 {
		if file, text := s.tree.PlainFrontmatter(dir, FileName); text != nil {
			s.take(skillFile{entry: file, folder: dir.Name, text: text}, out)
			return
		}
	}
	entries, err := s.tree.List(dir)
	if err != nil {
		out.note(unread(s.tree.Stub(dir), dir.Name, err))
		return
	}
	own := slices.IndexFunc(entries, isSkillFile)
	if own < 0 {
		s.visitOthers(dir, entries, depth, out)
		return
	}
	s.read(dir, entries[own], dir.Name, out)
	switch {
	case s.Convention == ByName:
		out.deeper = append(out.deeper, slices.DeleteFunc(entries, func(e workspace.Entry) bool {
			return e.Kind != workspace.Dir || s.passesOver(e)
		})...)
	case depth == 0:
		s.noteUmbrella(entries[own], entries, out)
	}
}

func isSkillFile(e workspace.Entry) bool { return e.Name == FileName && e.Kind != workspace.Dir }

func (s search) passesOver(e workspace.Entry) bool {
	return strings.HasPrefix(e.Name, ".") && !s.Hidden
}

// visitOthers looks at what a folder with no skill file holds.
func (s search) visitOthers(dir workspace.Entry, entries []workspace.Entry, depth int, out *harvest) {
	out.deeper = slices.Grow(out.deeper, len(entries))
	for _, e := range entries {
		stem, isMarkdown := strings.CutSuffix(e.Name, ".md")
		loose := isMarkdown && depth == 0
		switch {
		case s.passesOver(e):
		case e.Kind == workspace.Dir || e.Kind == workspace.Unknown && !loose:
			if s.Convention == ByName || depth < maxDepth && !slices.Contains(skippedFolders, e.Name) {
				out.deeper = append(out.deeper, e)
			}
		case loose && s.Convention == ByFolder:
			s.read(dir, e, stem, out)
		case strings.EqualFold(e.Name, FileName), depth == 1 && s.isMisnamedSkill(dir, e, entries):
			out.note(&WrongName{Location{At: s.tree.Stub(e).Start(), Folder: dir.Name}})
		case loose:
			s.noteLooseFile(e, stem, out)
		}
	}
}

func (s search) noteUmbrella(file workspace.Entry, beside []workspace.Entry, out *harvest) {
	var hidden []string
	for _, e := range beside {
		if s.isSkillFolder(e) {
			hidden = append(hidden, e.Name)
		}
	}
	if len(hidden) > 0 {
		out.note(&Umbrella{Location: Location{At: s.tree.Stub(file).Start()}, Hidden: hidden})
	}
}

func (s search) noteLooseFile(e workspace.Entry, stem string, out *harvest) {
	if name := s.nameOfSkill(e); name != nil {
		out.note(&LooseFile{Location{At: name.Head(), Folder: stem}})
	}
}

var slipsForFileName = []string{
	"skills.md", "skill.md.txt", "skill.md.md", "skill.txt", "skill.markdown", "skill.mdx", "readme.md", "index.md",
}

func (s search) isMisnamedSkill(dir, e workspace.Entry, beside []workspace.Entry) bool {
	isSlip := slices.Contains(slipsForFileName, strings.ToLower(e.Name)) || e.Name == dir.Name+".md"
	// A folder for a group of skills may describe the group.
	return isSlip && s.nameOfSkill(e) != nil && !slices.ContainsFunc(beside, s.isSkillFolder)
}

func (s search) isSkillFolder(e workspace.Entry) bool {
	return e.Kind == workspace.Dir && s.tree.Child(e, FileName).Kind == workspace.File
}

// nameOfSkill tells a skill from other Markdown by its name and description. It returns nil for the rest.
func (s search) nameOfSkill(e workspace.Entry) *source.Node {
	file, err := s.tree.ReadFrontmatter(e)
	if err != nil {
		return nil // OpenCode does not read it either
	}
	root := s.Reader().Frontmatter(file).Root
	if root.Get("description") == nil {
		return nil
	}
	return root.Get("name")
}
