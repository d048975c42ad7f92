package workspace

import "path/filepath"

// LeavingOutAs returns a revision without the files that a sparse work tree lacks, if git has them
// there as they were. What is unseen but the same on both sides is then no change. Other trees stay as they are.
func (t *Tree) LeavingOutAs(work *Tree) *Tree {
	r, isRevision := t.store.(*revision)
	if !isRevision || !work.OnDisk() || work.Root != t.Root {
		return t
	}
	top, _ := work.savedListing(work.Root) // discovery reports a folder that cannot be read
	if top.git == nil || len(top.git.checkout.skipped()) == 0 {
		return t
	}
	for name, id := range top.git.checkout.skipped() {
		path := filepath.Join(top.git.checkout.Top, name)
		old := r.dirs[filepath.Dir(path)].ref(filepath.Base(path))
		if old != nil && old.id == id && old.kind != Unknown && At(path).Kind == Missing {
			old.kind = notCheckedOut
		}
	}
	return t.Fresh()
}
