package catalogue

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
)

// self stands for the command in the lines of an entry that names several.
const self = "{self}"

// parseFiles reads the entries of all files, in the order of their names.
func parseFiles(folder fs.FS) ([]*Entry, error) {
	names, err := fs.Glob(folder, "programs/*.txt")
	if err != nil {
		return nil, err
	}
	var entries []*Entry
	for _, name := range names {
		text, err := fs.ReadFile(folder, name)
		if err != nil {
			return nil, err
		}
		parsed, err := parse(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s:%w", name, err)
		}
		entries = append(entries, parsed...)
	}
	return entries, nil
}

// parse reads one file: a line of commands, then the indented facts that they share.
func parse(text string) ([]*Entry, error) {
	var entries, current []*Entry
	number := 0
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimSpace(line)
		switch {
		case content == "" || content[0] == '#':
		case line[0] == content[0]:
			first := len(entries)
			for command := range strings.SplitSeq(content, ", ") {
				entries = append(entries, &Entry{Command: command})
			}
			current = entries[first:]
		default:
			if err := addFact(current, content); err != nil {
				return nil, fmt.Errorf("%d: %w", number, err)
			}
		}
	}
	return entries, nil
}

func addFact(entries []*Entry, fact string) error {
	if len(entries) == 0 {
		return errors.New("an indented line must follow a command")
	}
	head, value, _ := strings.Cut(fact, ": ")
	for _, entry := range entries {
		switch head {
		case "harmless":
			entry.Harmless = true
		case "overt":
			entry.Overt = true
		case "partial":
			entry.partial = true
		case "with":
			entry.repeatFormsWith(value)
		case "folder":
			entry.spelling.folder = value
		case "option":
			entry.spelling.options = append(entry.spelling.options, value)
		case "alias":
			entry.spelling.aliases = append(entry.spelling.aliases, value)
		case "stand-in":
			entry.spelling.standIns = append(entry.spelling.standIns, strings.ReplaceAll(value, self, entry.Command))
		case "switch":
			entry.spelling.switches = append(entry.spelling.switches, value)
		default:
			form, err := parseForm(entry.Command, head, value)
			if err != nil {
				return err
			}
			entry.Forms = append(entry.Forms, form)
		}
	}
	return nil
}

// repeatFormsWith repeats the forms so far with each of the listed arguments
// first, since people write rules such as "git log --oneline *".
func (e *Entry) repeatFormsWith(list string) {
	forms := e.Forms
	for arguments := range strings.SplitSeq(list, ", ") {
		for _, form := range forms {
			form.Line = e.Command + " " + arguments + strings.TrimPrefix(form.Line, e.Command)
			e.Forms = append(e.Forms, form)
		}
	}
}

func parseForm(command, head, line string) (Form, error) {
	effect, marks, _ := strings.Cut(head, " ")
	form := Form{Command: command, Effect: Effect(effect), Line: strings.ReplaceAll(line, self, command)}
	switch form.Effect {
	case Read, Expose, Write, Fetch, Run, RunProject:
	default:
		return Form{}, fmt.Errorf("unknown fact %q", effect)
	}
	if line == "" {
		return Form{}, fmt.Errorf("%q needs a colon and a line", head)
	}
	for mark := range strings.FieldsSeq(marks) {
		if err := form.addMark(mark); err != nil {
			return Form{}, err
		}
	}
	return form, nil
}

func (f *Form) addMark(mark string) error {
	name, value, _ := strings.Cut(mark, "=")
	switch name {
	case "rare":
		f.Rare = true
	case "silent":
		f.Silent = true
	case "encoded":
		f.Encoded = true
	case "several":
		f.Several = true
	case "name":
		f.Name = value
	case "flag":
		f.Flag = value
	case "in":
		f.Code = strings.Split(value, ",")
	case "for":
		f.Endings = strings.Split(value, ",")
	case "stash":
		f.Needs |= Stash | Repository
	case "existing":
		f.Needs |= ExistingFile
	case "new":
		f.Needs |= NewFile
	case "inside":
		f.Needs |= InsideFile
	case "tracked":
		f.Needs |= TrackedFile | ExistingFile | InsideFile | Repository
	case "repository":
		f.Needs |= Repository
	case "project":
		f.Needs |= Project
	default:
		return fmt.Errorf("unknown mark %q", mark)
	}
	return nil
}
