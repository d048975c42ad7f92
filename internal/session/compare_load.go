package session

import (
	"slices"
	"sync"

	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
	"ocvet/registry"
)

// pairLoader loads both sides of a comparison. Where that cannot alter the
// result, it leaves out the skills that git knows to be unchanged.
type pairLoader struct {
	quick, full loaders
}

type loaders struct{ before, after *opencode.Loader }

func newPairLoader(before, after *Session) *pairLoader {
	unchanged := workspace.UnchangedFolders(before.Tree, after.Tree, registry.FileName)
	own := loaders{before: before.loader, after: after.loader}
	if len(unchanged) == 0 {
		return &pairLoader{quick: own, full: own}
	}
	// A folder that is reached through a link may be a skill of another name.
	skip := func(dir workspace.Entry) bool { return dir.Path == dir.Real && unchanged[dir.Real] }
	own.before.SkipSkills(skip)
	own.after.SkipSkills(skip)
	full := loaders{before: opencode.NewLoader(before.Tree), after: opencode.NewLoader(after.Tree)}
	return &pairLoader{quick: own, full: full}
}

func (l *pairLoader) load(paths pathPair, r reading) Pair {
	pair := l.quick.load(paths, r)
	if needsAllSkills(pair) {
		return l.full.load(paths, r)
	}
	return pair
}

// needsAllSkills reports whether a skill that was left out may matter after all:
// it loads on one side only, has another id there, or is what a new one copies.
func needsAllSkills(pair Pair) bool {
	before := pair.Before.Skills
	after := pair.After.Skills
	if len(before.Skipped)+len(after.Skipped) == 0 {
		return false
	}
	isNew := func(skill *registry.Skill) bool { return before.ByID(skill.ID) == nil }
	// Where its folder gives a skill's id, a copy is traced to it unread.
	mayHideOrigin := pair.Before.Generation.Skills == registry.ByName && slices.ContainsFunc(after.Skills, isNew)
	return mayHideOrigin ||
		pair.Before.Generation != pair.After.Generation ||
		!slices.Equal(before.Skipped, after.Skipped)
}

func (l loaders) load(paths pathPair, r reading) Pair {
	var pair Pair
	var loading sync.WaitGroup
	loading.Go(func() { pair.Before = l.before.Load(paths.before, r.before) })
	pair.After = l.after.Load(paths.after, r.after)
	loading.Wait()
	// Each pair is used once, and a thousand projects' rule lists would fill the memory.
	l.before.ForgetAgents()
	l.after.ForgetAgents()
	return pair
}
