package routes

import (
	"path"
	"strings"

	"ocvet/internal/catalogue"
)

// wrappedForms fits forms into a head that starts with something that only
// passes a command on, as "sudo cat ", "CI=1 make " and "/bin/sh " do.
func (f *Finder) wrappedForms(head string, effect catalogue.Effect) []*catalogue.Form {
	wrapper, inner, found := unwrap(head)
	if !found {
		return nil
	}
	var forms []*catalogue.Form
	for _, form := range f.formsFor(inner, effect) {
		// A wrapper such as xargs takes the standard input for itself.
		if !strings.Contains(form.Line, "<") {
			forms = append(forms, withLine(form, wrapper+form.Line))
		}
	}
	return forms
}

// mostWrapped is the longest head that is unwrapped, which bounds the depth.
const mostWrapped = 200

// unwrap splits a head into a wrapper and the start of the command that it runs.
func unwrap(head string) (wrapper, inner string, found bool) {
	first, rest, whole := strings.Cut(head, " ")
	if len(head) > mostWrapped {
		return "", "", false
	}
	if name, _, assigns := strings.Cut(first, "="); assigns && isWord(first) && isVariable(name) {
		if !whole {
			return first + "1 ", "", true
		}
		return first + " ", rest, true
	}
	if folder, _ := path.Split(first); folder == "/bin/" || folder == "/usr/bin/" {
		return folder, head[len(folder):], true
	}
	if !whole {
		return "", "", false
	}
	for _, form := range candidates(head, catalogue.Run) {
		if o := overlapOf(form, head); o.form == catalogue.CommandSlot && o.head != "" && !form.Silent {
			return o.shared, o.head, true
		}
	}
	return "", "", false
}

func isVariable(name string) bool {
	return name != "" && strings.Trim(strings.ToUpper(name), "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789") == ""
}
