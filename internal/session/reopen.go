package session

import (
	"maps"

	"ocvet/internal/opencode"
)

// Reopen returns the session as it is with other unsaved text, which replaces all
// the earlier text. It reuses what was read, so open it anew after a change on the disk.
func (s *Session) Reopen(unsaved map[string]string) (*Session, error) {
	o := s.opener
	o.Unsaved = maps.Clone(unsaved)
	tree := o.withUnsaved(s.Tree.Saved())
	if s.Target.Live {
		next := *s
		next.opener = o
		next.Tree = tree
		next.loader = opencode.NewLoader(tree)
		next.Setups = []*opencode.Setup{next.load(s.Setups[0].SearchPath)}
		return &next, next.readLiveSettings()
	}
	chosen, err := o.settingsFor(Disk, tree)
	if err != nil {
		return nil, err
	}
	next, err := o.Discover(tree, chosen)
	if err != nil {
		return nil, err
	}
	next.Target = s.Target
	next.loadAll()
	return next, chosen.CheckTools(next.Setups)
}
