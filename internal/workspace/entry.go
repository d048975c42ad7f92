package workspace

// Kind says what an entry is, once links are followed.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota
	File
	Dir
	// Special is a pipe, a device, or something that may not be looked at.
	Special
	// Unknown is there, but what it holds cannot be seen from the repository.
	Unknown
	// Ignored is an untracked file or folder that git ignores.
	Ignored
	// link is only in listings. An entry has the kind of the link's target.
	link
)

// exists reports whether OpenCode would find something of this kind.
func (k Kind) exists() bool { return k != Missing && k != Ignored }

// Entry is a file or a folder.
type Entry struct {
	// Name is the name once installed, without stow's and chezmoi's changes.
	Name string
	// Path is how the entry was reached, and Real where it is past any link.
	Path, Real string
	Kind       Kind
	// Template is set for a chezmoi template.
	Template bool
	// chezmoi is the root of the chezmoi source that the entry is in, if any.
	chezmoi string
}

// child is one line of a folder's listing.
type child struct {
	name string
	kind Kind
}
