package registry

import (
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Source is a folder that OpenCode searches for skills.
type Source struct {
	Dir     workspace.Entry
	Project bool
	// Shared is set for a folder of other tools, which OpenCode reads too.
	Shared bool
	// Hidden is set if the search enters folders whose name starts with a dot.
	Hidden bool
}

// Scanner reads each source folder once, however many setups share it.
type Scanner struct {
	// Skip picks folders below a source that are not to be searched. It may be nil.
	Skip func(dir workspace.Entry) bool

	tree  *workspace.Tree
	scans map[scanKey]*scan
	// stale are the scans of an earlier tree that a change has touched.
	stale map[scanKey]staleScan
	built []builtRegistry
}

type scanKey struct {
	Convention
	Source
}

// scan is what one source holds.
type scan struct {
	Registry
	// reach holds the real paths of the source, and of all that its links lead to.
	reach []string
}

// staleScan holds, by path, the skills of a source that need not be read again.
type staleScan map[string]*Skill

// builtRegistry is the registry of the scans that found anything.
type builtRegistry struct {
	convention Convention
	scans      []*scan
	*Registry
}

// NewScanner returns a scanner of the tree.
func NewScanner(tree *workspace.Tree) *Scanner {
	return &Scanner{tree: tree, scans: map[scanKey]*scan{}, stale: map[scanKey]staleScan{}}
}

// Build collects the skills of the sources, which are given weakest first.
// Setups with the same skills share the result, so it must not be changed.
func (s *Scanner) Build(convention Convention, builtins []*Skill, sources []Source) *Registry {
	var scans []*scan
	for _, src := range sources {
		found := s.scan(scanKey{Convention: convention, Source: src})
		if len(found.Skills)+len(found.Problems)+len(found.Skipped) > 0 {
			scans = append(scans, found)
		}
	}
	for _, known := range s.built {
		if known.convention == convention && slices.Equal(known.scans, scans) {
			return known.Registry
		}
	}
	r := &Registry{Skills: slices.Clone(builtins)}
	for _, found := range scans {
		r.add(&found.Registry)
	}
	r.Skills, r.Twins = s.strongest(r.Skills)
	s.built = append(s.built, builtRegistry{convention: convention, scans: scans, Registry: r})
	return r
}

func (s *Scanner) scan(key scanKey) *scan {
	if s.scans[key] == nil {
		s.scans[key] = search{scanKey: key, tree: s.tree, skip: s.Skip, unchanged: s.stale[key]}.run()
		delete(s.stale, key)
	}
	return s.scans[key]
}

// Reopened returns a scanner of a tree that differs only in the files at some
// real paths. It parses no other skill again.
func (s *Scanner) Reopened(tree *workspace.Tree, changed []string) *Scanner {
	next := NewScanner(tree)
	next.Skip = s.Skip
	kept := map[*scan]bool{}
	for key, found := range s.scans {
		if slices.ContainsFunc(changed, found.reaches) {
			next.stale[key] = found.unchanged(changed)
		} else {
			next.scans[key] = found
			kept[found] = true
		}
	}
	for _, known := range s.built {
		if !slices.ContainsFunc(known.scans, func(found *scan) bool { return !kept[found] }) {
			next.built = append(next.built, known)
		}
	}
	return next
}

func (s *scan) reaches(path string) bool {
	return slices.ContainsFunc(s.reach, func(top string) bool { return workspace.Holds(top, path) })
}

// unchanged returns the skills whose file has not changed, and gave the scan nothing else.
func (s *scan) unchanged(changed []string) staleScan {
	gaveMore := map[*source.File]bool{}
	for _, p := range s.Problems {
		gaveMore[p.Place().File] = true
	}
	for _, doc := range s.Commented {
		gaveMore[doc.File] = true
	}
	skills := staleScan{}
	for _, skill := range s.Skills {
		if !gaveMore[skill.File] && !slices.Contains(changed, skill.Entry.Real) {
			skills[skill.Path] = skill
		}
	}
	return skills
}

// strongest keeps the last skill of each id, and returns the others as twins.
func (s *Scanner) strongest(all []*Skill) (winners []*Skill, twins []Twin) {
	slices.SortStableFunc(all, func(a, b *Skill) int { return strings.Compare(a.ID, b.ID) })
	var winner *Skill
	for _, skill := range slices.Backward(all) {
		switch {
		case winner == nil || winner.ID != skill.ID:
			winner = skill
			winners = append(winners, skill)
		case skill.File != nil && skill.Entry.Real != winner.Entry.Real:
			twins = append(twins, Twin{Loser: skill, Winner: winner, SameText: s.Text(skill) == s.Text(winner)})
		}
	}
	slices.Reverse(winners)
	return winners, twins
}

// Text returns a skill's whole file with plain line ends, or its path if it
// cannot be read.
func (s *Scanner) Text(skill *Skill) string {
	file, err := s.tree.Read(skill.Entry)
	if err != nil {
		return skill.Path
	}
	text := strings.TrimPrefix(file.Text, source.BOM)
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}
