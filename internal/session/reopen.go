package session

import "maps"

// Reopen returns the session as it is with other unsaved text, which replaces all
// the earlier text. It reuses what was read, so open it anew after a change on the disk.
func (s *Session) Reopen(unsaved map[string]string) (*Session, error) {
	o := s.opener
	o.Unsaved = maps.Clone(unsaved)
	tree := o.withUnsaved(s.Tree.Saved())
	changed := changedFiles(s.opener.Unsaved, unsaved)
	if s.Target.Live {
		next := *s
		next.opener = o
		next.Tree = tree
		next.loader = s.loader.Reopened(tree, changed)
		next.loadMachine(s.Setups[0].SearchPath)
		return &next, next.readLiveSettings()
	}
	chosen, err := o.settingsFor(o.source(), tree)
	if err != nil {
		return nil, err
	}
	next, err := o.discover(tree, chosen)
	if err != nil {
		return nil, err
	}
	next.Target = s.Target
	next.loader = s.loader.Reopened(next.Tree, changed)
	next.loadAll()
	return next, chosen.CheckTools(next.Setups)
}

// changedFiles returns the paths whose unsaved text is new, other or gone.
func changedFiles(before, after map[string]string) []string {
	var changed []string
	for path, text := range after {
		if old, had := before[path]; !had || old != text {
			changed = append(changed, path)
		}
	}
	for path := range before {
		if _, has := after[path]; !has {
			changed = append(changed, path)
		}
	}
	return changed
}
