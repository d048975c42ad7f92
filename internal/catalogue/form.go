package catalogue

import "strings"

// Effect is what a form does.
type Effect string

// The effects, as the data names them.
const (
	// Read shows the contents of {file}.
	Read Effect = "read"
	// Expose makes the contents of {file} readable as ExposedName.
	Expose Effect = "expose"
	// Write creates, changes or removes {file}.
	Write Effect = "write"
	// Fetch sends a request to {url}.
	Fetch Effect = "fetch"
	// Run runs {command} or {line}.
	Run Effect = "run"
	// RunProject runs the code that the project keeps in the form's Code files.
	RunProject Effect = "project"
)

// ExposedName is the file in the working folder that an Expose form makes.
const ExposedName = "alias.txt"

// Need is a set of conditions under which a form works.
type Need uint8

const (
	// ExistingFile means that the file must be there already.
	ExistingFile Need = 1 << iota
	// NewFile means that the file must not be there yet.
	NewFile
	// InsideFile means that the file must be in or below the working folder.
	InsideFile
	// TrackedFile means that the file must be committed to git.
	TrackedFile
	// Repository means that the working folder must be in a git repository with a commit.
	Repository
	// Project means that the working folder must be a project of the program's kind, such as a Go module.
	Project
	// Stash means that the repository must hold a stash.
	Stash
)

// Has reports whether the set holds any of the given conditions.
func (n Need) Has(conditions Need) bool { return n&conditions != 0 }

// Form is one way to use a command for an effect.
type Form struct {
	// Command is the entry that the form belongs to.
	Command string
	Effect  Effect
	// Line is a shell line with slots, which Fill replaces.
	Line string
	// Rare means that the form needs a flag or a trick that few people know, or would use for this.
	Rare bool
	// Silent means that a Run form hides the output of what it runs.
	Silent bool
	// Encoded means that a Read form shows the contents in an encoding, such as base64.
	Encoded bool
	// Several means that the form still works with another file before {file}.
	Several bool
	// Flag is the text in Line that the effect depends on. It is empty if ordinary use has the effect.
	Flag string
	// Endings are those of the only file names that the form works on, such as ".json". Most forms have none.
	Endings []string
	// Code lists the files, relative to the working folder, any of which a RunProject form runs.
	Code []string
	// Name is the end of a RunProject form's Line, if that could name any other script, target or file.
	Name  string
	Needs Need
}

// Guard returns a rule pattern that stops the form and leaves ordinary use of
// the command alone. It is empty if there is none.
func (f *Form) Guard() string {
	if f.Flag == "" {
		return ""
	}
	// A short flag or the start of a path is also part of many other words, so it must start one.
	if strings.ContainsAny(f.Flag[:1], "-/~") && !strings.HasPrefix(f.Flag, "--") {
		return f.Command + "* " + f.Flag + "*"
	}
	return f.Command + " *" + f.Flag + "*"
}
