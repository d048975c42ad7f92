package session

import "ocvet/internal/workspace"

// Whether stow or chezmoi installs a repository is a guess, so a change to their
// files is never taken on trust.

// gainsDotfileManager reports whether plain projects now look like the source of
// stow or chezmoi, whose names and ignore lists could hide what a file does.
func (c *comparison) gainsDotfileManager() bool {
	return c.after.discovery.Decoded() && !c.before.discovery.Decoded() && len(c.before.globals()) == 0
}

// visitPlainNames visits the old side's projects with every name taken as it stands.
func (o Opener) visitPlainNames(c *comparison, was, now openSide, visit func(Pair)) error {
	asProjects := *was.settings
	asProjects.Exact = true
	plain, err := o.newComparison(was, now, asProjects)
	if err != nil {
		return err
	}
	for _, paths := range pairPaths(plain.before, plain.after) {
		if c.before.searchPathAt(paths.before.Dir, workspace.Project) != nil {
			plain.visitReadings(paths, Assumption{PlainNames: true}, visit)
		}
	}
	return nil
}

// visitOldLists visits each setup with the files that only the new side's lists leave out.
func (o Opener) visitOldLists(was, now openSide, visit func(Pair)) error {
	now.tree = now.tree.WithMarksOf(was.tree)
	c, err := o.newComparison(was, now, *was.settings)
	if err != nil {
		return err
	}
	for _, paths := range pairPaths(c.before, c.after) {
		c.visitReadings(paths, Assumption{OldLists: true}, visit)
	}
	return nil
}

// visitNewSource compares what chezmoi installs from each side, if a global folder
// has entered or left its source. That folder may itself be unchanged.
func (c *comparison) visitNewSource(visit func(Pair)) {
	was, left := c.before.fromChezmoiUnlike(c.after)
	now, entered := c.after.fromChezmoiUnlike(c.before)
	if left || entered {
		c.visitReadings(pathPair{before: was, after: now}, Assumption{NewSource: true}, visit)
	}
}

// fromChezmoiUnlike returns the global folder that chezmoi installs from this side
// alone, else the defaults. It reports whether the other side has that folder too.
func (v *Session) fromChezmoiUnlike(other *Session) (*workspace.SearchPath, bool) {
	for _, own := range v.globals() {
		theirs := other.searchPathAt(other.samePlace(v, own.Dir), workspace.Global)
		if isFromChezmoi(own) && !isFromChezmoi(theirs) {
			return own, theirs != nil
		}
	}
	return v.discovery.DefaultPath(), false
}

func isFromChezmoi(global *workspace.SearchPath) bool {
	return global != nil && global.Globals[0].FromChezmoi()
}
