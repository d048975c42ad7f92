package workspace

// Kind says what an entry is, once links are followed.
type Kind uint8

// The kinds.
const (
	Missing Kind = iota
	File
	Dir
	// Special is a pipe, a device or a loop of links.
	Special
	// Unknown may be there, but what it holds cannot be seen. In a listing it is a submodule.
	Unknown
	// Ignored is untracked and ignored by git, or is on a dotfile manager's ignore list.
	Ignored
	// link is only in listings. An entry has the kind of the link's target.
	link
	// notCheckedOut is only in listings, for a file that a sparse checkout leaves out.
	notCheckedOut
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
	// Conditional is set if an ignore list or its name keeps it from being installed on some machines.
	Conditional bool

	origin origin
	// why says why it is Unknown, where there is more to say than ErrUnknown does.
	why unknownError
}
