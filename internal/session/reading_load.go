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
	// full is zero if quick leaves nothing out.
	quick, full loaders
}

type loaders struct{ before, after *opencode.Loader }

func (c *comparison) newPairLoader() *pairLoader {
	own := loaders{after: c.after.loader}
	if c.before != nil {
		own.before = c.before.loader
	}
	var unchanged map[string]bool
	if c.skipsUnchanged {
		unchanged = workspace.UnchangedFolders(c.before.Tree, c.after.Tree, registry.FileName)
	}
	if len(unchanged) == 0 {
		return &pairLoader{quick: own}
	}
	// A folder that is reached through a link may be a skill of another name.
	skip := func(dir workspace.Entry) bool { return dir.Path == dir.Real && unchanged[dir.Real] }
	own.before.SkipSkills(skip)
	own.after.SkipSkills(skip)
	full := loaders{before: opencode.NewLoader(c.before.Tree), after: opencode.NewLoader(c.after.Tree)}
	return &pairLoader{quick: own, full: full}
}

func (l *pairLoader) load(paths pathPair, generations generationPair) Pair {
	pair := l.quick.load(paths, generations)
	if pair.Before != nil && needsAllSkills(pair) {
		return l.full.load(paths, generations)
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

func (l loaders) load(paths pathPair, generations generationPair) Pair {
	var pair Pair
	var loading sync.WaitGroup
	if l.before != nil {
		loading.Go(func() { pair.Before = l.before.Load(paths.before, generations.before) })
	}
	pair.After = l.after.Load(paths.after, generations.after)
	loading.Wait()
	return pair
}
