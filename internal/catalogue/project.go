package catalogue

import (
	"path"
	"strings"
)

// ProjectForms returns the RunProject forms for the script, target or file that
// a shell rule's pattern names: `npm run lint` for "npm run lint*".
func ProjectForms(pattern string) []*Form {
	named := namedBy(pattern)
	known := Lookup(named)
	var forms []*Form
	for _, form := range Forms(RunProject) {
		if form.Name == "" {
			continue
		}
		start := strings.TrimSuffix(form.Line, form.Name)
		rest, starts := strings.CutPrefix(named, start)
		name, _, _ := strings.Cut(rest, " ")
		// In `pnpm list`, the word is a subcommand and no script.
		isOtherCommand := known != nil && known.Command != form.Command
		if starts && isProjectName(name) && !isOtherCommand {
			forms = append(forms, form.named(start, name))
		}
	}
	return forms
}

// isProjectName reports whether a word can be a script's name, or the path of a file in the project.
func isProjectName(word string) bool {
	if word == "" || strings.Trim(word, inertBytes) != "" || strings.Contains(word, "..") {
		return false
	}
	return word[0] != '-' && word[0] != '/' && !strings.Contains(word, "=") && word != "."
}

func (f *Form) named(start, name string) *Form {
	// A pattern such as "bash scripts/*" names only the folder.
	if strings.HasSuffix(name, "/") {
		name += f.Name
	}
	form := *f
	form.Line = start + name
	form.Name = name
	if path.Base(f.Code[0]) == f.Name {
		form.Name = path.Clean(name)
		form.Code = []string{path.Join(path.Dir(f.Code[0]), name)}
	}
	return &form
}
