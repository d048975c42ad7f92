package registry

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ocvet/internal/workspace"
)

// maxDepth is how far below a source V2 looks.
const maxDepth = 6

var skippedFolders = []string{"node_modules", "venv", "__pycache__"}

// Scanner reads each source folder once, however many setups share it.
type Scanner struct {
	tree  *workspace.Tree
	scans map[scanKey]*Registry
}

type scanKey struct {
	Convention
	Source
}

// NewScanner returns a scanner of the tree.
func NewScanner(tree *workspace.Tree) *Scanner { return &Scanner{tree, map[scanKey]*Registry{}} }

// search is the walk of one source.
type search struct {
	scanKey
	tree *workspace.Tree
}

// findings is what one folder gave.
type findings struct {
	Registry
	deeper []workspace.Entry
}

func (s *Scanner) scan(convention Convention, src Source) *Registry {
	key := scanKey{convention, src}
	if s.scans[key] == nil {
		s.scans[key] = search{key, s.tree}.run()
	}
	return s.scans[key]
}

// run goes level by level, so a folder that links lead to twice is searched
// where it is nearest the top.
func (s search) run() *Registry {
	all := &Registry{}
	opened := map[string]bool{}
	level := []workspace.Entry{s.Dir}
	for depth := 0; len(level) > 0; depth++ {
		var next []workspace.Entry
		for _, found := range s.visitAll(level, depth) {
			all.Skills = append(all.Skills, found.Skills...)
			all.Problems = append(all.Problems, found.Problems...)
			all.Folders = append(all.Folders, found.Folders...)
			all.Commented = append(all.Commented, found.Commented...)
			for _, dir := range found.deeper {
				if dir.Path == dir.Real {
					next = append(next, dir)
				} else if key := dir.Real + "\x00" + dir.Name; !opened[key] && dir.Real != s.Dir.Real {
					opened[key] = true
					next = append(next, dir)
				}
			}
		}
		level = next
	}
	slices.SortFunc(all.Skills, func(a, b *Skill) int { return strings.Compare(a.Path, b.Path) })
	slices.Sort(all.Folders)
	return all
}

// visitAll shares out the folders of one level in batches, and keeps their order.
func (s search) visitAll(dirs []workspace.Entry, depth int) []findings {
	const batch = 16
	found := make([]findings, (len(dirs)+batch-1)/batch)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(workspace.Workers(), len(found)) {
		workers.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(found); i = int(taken.Add(1)) - 1 {
				for _, dir := range dirs[i*batch : min((i+1)*batch, len(dirs))] {
					s.visit(dir, depth, &found[i])
				}
			}
		})
	}
	workers.Wait()
	return found
}

func (s search) visit(dir workspace.Entry, depth int, out *findings) {
	if s.Convention == ByFolder && depth > 0 { // nothing else in a skill's folder matters
		if file, found := s.tree.PlainFile(dir, FileName); found {
			s.load(dir, file, dir.Name, out)
			return
		}
	}
	entries, err := s.tree.List(dir)
	if dir.Kind == workspace.Unknown {
		err = workspace.ErrUnknown
	}
	if err != nil {
		s.unread(dir, err, out)
		return
	}
	isSkill := func(e workspace.Entry) bool { return e.Name == FileName && e.Kind != workspace.Dir }
	own := slices.IndexFunc(entries, isSkill)
	if own >= 0 {
		s.load(dir, entries[own], dir.Name, out)
		if s.Convention == ByFolder {
			if depth == 0 {
				s.reportHidden(entries, own, out)
			}
			return
		}
	}
	for _, e := range entries {
		loose := depth == 0 && strings.HasSuffix(e.Name, ".md")
		switch {
		case isSkill(e) || strings.HasPrefix(e.Name, ".") && !s.Hidden:
		case e.Kind == workspace.Dir || e.Kind == workspace.Unknown && !loose && own < 0:
			if s.Convention == ByName || depth < maxDepth && !slices.Contains(skippedFolders, e.Name) {
				out.deeper = append(out.deeper, e)
			}
		case loose && s.Convention == ByFolder:
			s.load(dir, e, strings.TrimSuffix(e.Name, ".md"), out)
		case own < 0 && strings.EqualFold(e.Name, FileName):
			out.problem(Stray, s.tree.Stub(e).Start(), fmt.Sprintf("OpenCode looks for %s in capitals, so %q is not a skill", FileName, dir.Name), "rename the file to "+FileName)
		case loose && own < 0:
			s.reportLoose(e, out)
		}
	}
}

func (s search) unread(e workspace.Entry, err error, out *findings) {
	kind := Unreadable
	if errors.Is(err, workspace.ErrUnknown) {
		kind = Unseen
	}
	out.problem(kind, s.tree.Stub(e).Start(), err.Error(), "")
}

// reportHidden names what a SKILL.md at the top of a source keeps from loading.
func (s search) reportHidden(entries []workspace.Entry, own int, out *findings) {
	var hidden []string
	for _, e := range entries {
		if e.Kind == workspace.Dir && s.tree.Child(e, FileName).Kind == workspace.File {
			hidden = append(hidden, e.Name)
		}
	}
	if len(hidden) > 0 {
		out.problem(Stray, s.tree.Stub(entries[own]).Start(),
			fmt.Sprintf("this %s makes the whole folder one skill, so OpenCode loads none of the %d beside it, such as %q", FileName, len(hidden), hidden[0]),
			"move it into a folder of its own")
	}
}

// reportLoose points out a skill in V2's one-file form, which V1 passes over.
func (s search) reportLoose(e workspace.Entry, out *findings) {
	if doc, err := s.parse(e); err == nil && doc.Root.Get("name") != nil && doc.Root.Get("description") != nil {
		folder := cmp.Or(strings.TrimSuffix(e.Name, ".md"), "NAME")
		out.problem(NotLoaded, doc.Root.Get("name").Head(), "V1 loads only files named "+FileName, "move it to "+folder+"/"+FileName)
	}
}
