package inventory

import "slices"

// Difference says what became of an entry.
type Difference string

// The differences.
const (
	Added   Difference = "added"
	Changed Difference = "changed"
	Removed Difference = "removed"
)

// Part is a part of an entry that can change by itself.
type Part string

// The parts.
const (
	ValuePart Part = "value"
	// EnvironmentPart is its variables, headers and options, which are never shown.
	EnvironmentPart Part = "environment"
	// CodePart is the local files that it runs.
	CodePart Part = "code"
)

// Change is an entry that came into use, went out of use, or is not what it was.
type Change struct {
	// Entry is the new one or, if it was removed, the old one.
	*Entry
	Difference Difference
	// Before is the old entry and Parts what is new about it, if it was changed.
	Before *Entry
	Parts  []Part
}

// Widens reports whether something now runs, or is sent, that did not before.
func (c Change) Widens() bool { return c.Difference != Removed }

// identity is all that makes an entry the same one, wherever it is written.
type identity struct {
	name                      name
	target, environment, code string
}

type name struct {
	kind Kind
	name string
}

// Compare returns the changes from one inventory to another, widenings first.
// Only what is in use counts, so switching an entry on adds it.
func Compare(before, after []*Entry) []Change {
	return compare(before, after, func(e *Entry) string { return e.code() })
}

// CompareConfigs is Compare for setups whose files of code are the same, as they
// are around an edit of a config. It reads none of them.
func CompareConfigs(before, after []*Entry) []Change {
	return compare(before, after, func(e *Entry) string { return e.written })
}

// codeOf returns what stands for the local files of an entry that has some.
type codeOf func(*Entry) string

func identityOf(e *Entry, code codeOf) identity {
	id := identity{name: name{kind: e.Kind, name: e.Name}, target: e.target, environment: e.environment}
	if e.code != nil {
		id.code = code(e)
	}
	return id
}

func compare(before, after []*Entry, code codeOf) []Change {
	old, current := inUse(before, code), inUse(after, code)
	gone, come := without(old, current), without(current, old)
	come = append(come, regained(old, current)...)
	goneByName := map[name][]identified{}
	for _, entry := range gone {
		goneByName[entry.id.name] = append(goneByName[entry.id.name], entry)
	}
	var changes []Change
	replaced := map[*Entry]bool{}
	for _, entry := range come {
		change := Change{Entry: entry.Entry, Difference: Added}
		if namesakes := goneByName[entry.id.name]; len(namesakes) > 0 {
			was := namesakes[0]
			goneByName[entry.id.name] = namesakes[1:]
			replaced[was.Entry] = true
			change = Change{Entry: entry.Entry, Difference: Changed, Before: was.Entry, Parts: was.id.unlike(entry.id)}
		}
		changes = append(changes, change)
	}
	for _, entry := range gone {
		if !replaced[entry.Entry] {
			changes = append(changes, Change{Entry: entry.Entry, Difference: Removed})
		}
	}
	return changes
}

type identified struct {
	*Entry
	id identity
}

// inUse returns the entries that are on, each only once.
func inUse(entries []*Entry, code codeOf) []identified {
	var distinct []identified
	seen := map[identity]bool{}
	for _, entry := range entries {
		if entry.State != On {
			continue
		}
		if id := identityOf(entry, code); !seen[id] {
			seen[id] = true
			distinct = append(distinct, identified{Entry: entry, id: id})
		}
	}
	return distinct
}

func without(entries, others []identified) []identified {
	known := map[identity]bool{}
	for _, other := range others {
		known[other.id] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(entry identified) bool { return known[entry.id] })
}

// regained returns the entries that stayed, but of which a part is no longer switched off.
func regained(old, current []identified) []identified {
	var entries []identified
	for _, was := range old {
		if len(was.leftOut) == 0 {
			continue
		}
		for _, entry := range current {
			isBack := func(part string) bool { return !slices.Contains(entry.leftOut, part) }
			if entry.id == was.id && slices.ContainsFunc(was.leftOut, isBack) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func (id identity) unlike(other identity) []Part {
	var parts []Part
	if id.target != other.target {
		parts = append(parts, ValuePart)
	}
	if id.environment != other.environment {
		parts = append(parts, EnvironmentPart)
	}
	if id.code != other.code && id.target == other.target {
		parts = append(parts, CodePart)
	}
	return parts
}
