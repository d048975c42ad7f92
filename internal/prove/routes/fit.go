package routes

import (
	"path"
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
)

type fitKey struct {
	head   string
	effect catalogue.Effect
}

// formsFor returns the forms with an effect, or that run a command, changed
// where needed so that their lines can start with a pattern's head. The plain ones come first.
func (f *Finder) formsFor(head string, effect catalogue.Effect) []*catalogue.Form {
	return lazy.Remember(f.fitted, fitKey{head: head, effect: effect}, func() []*catalogue.Form {
		forms := fitForms(head, effect)
		if effect == catalogue.Read || effect == catalogue.Write || effect == catalogue.Fetch {
			forms = append(forms, fitForms(head, catalogue.Run)...)
		}
		forms = append(forms, f.wrappedForms(head, effect)...)
		plain := slices.DeleteFunc(slices.Clone(forms), isRare)
		rare := slices.DeleteFunc(forms, func(form *catalogue.Form) bool { return !isRare(form) })
		return append(plain, rare...)
	})
}

// candidates returns the forms with an effect of the programs that a head admits.
func candidates(head string, effect catalogue.Effect) []*catalogue.Form {
	program, rest, whole := strings.Cut(head, " ")
	if !whole {
		return catalogue.Forms(effect)
	}
	var forms []*catalogue.Form
	for _, entry := range catalogue.EntriesOf(program) {
		subcommand := strings.TrimPrefix(entry.Command[len(program):], " ")
		if !strings.HasPrefix(rest, subcommand) && !strings.HasPrefix(subcommand, rest) {
			continue
		}
		for i := range entry.Forms {
			if entry.Forms[i].Effect == effect {
				forms = append(forms, &entry.Forms[i])
			}
		}
	}
	return forms
}

func fitForms(head string, effect catalogue.Effect) []*catalogue.Form {
	var forms []*catalogue.Form
	for _, form := range candidates(head, effect) {
		if strings.HasPrefix(form.Line, head) {
			forms = append(forms, form)
		} else if strings.Contains(head, " ") {
			forms = append(forms, fit(form, withWholeCount(head))...)
		}
	}
	return forms
}

// withWholeCount ends the last word of a head if it is a count, as in "head -20*".
func withWholeCount(head string) string {
	if last := head[strings.LastIndex(head, " ")+1:]; areNumbers(last, last) {
		return head + " "
	}
	return head
}

// overlap is how far a form and a head agree.
type overlap struct {
	// shared are the head's words that stand for the form's. form and head are what is left of each.
	shared, form, head string
}

// overlapOf passes over the words that a form and a head share. Any number stands for any other.
func overlapOf(form *catalogue.Form, head string) overlap {
	o := overlap{form: form.Line, head: head}
	for {
		headWord, headRest, headGoesOn := strings.Cut(o.head, " ")
		formWord, formRest, formGoesOn := strings.Cut(o.form, " ")
		if !headGoesOn || !formGoesOn || headWord != formWord && !areNumbers(headWord, formWord) {
			o.shared = head[:len(head)-len(o.head)]
			return o
		}
		o.head = headRest
		o.form = formRest
	}
}

// areNumbers reports whether both words are a count, such as 30 or -5.
func areNumbers(a, b string) bool {
	const digits = "0123456789"
	isCount := func(word string) bool {
		number := strings.TrimPrefix(word, "-")
		return number != "" && number[0] != '0' && strings.Trim(number, digits) == ""
	}
	return isCount(a) && isCount(b) && (a[0] == '-') == (b[0] == '-')
}

// fit returns the ways to write a form that could start with a head which is not the start of its line.
func fit(form *catalogue.Form, head string) []*catalogue.Form {
	o := overlapOf(form, head)
	asItIs := withLine(form, o.shared+o.form)
	if strings.HasPrefix(o.form, o.head) {
		return []*catalogue.Form{asItIs}
	}
	if !strings.HasPrefix(o.form, "{") {
		return nil
	}
	// The operand itself may be what the head goes on with, as in "cat .env*".
	forms := []*catalogue.Form{asItIs}
	operand := strings.TrimSuffix(o.head, " ")
	if !strings.HasPrefix(o.form, catalogue.FileSlot) || !isWord(strings.TrimPrefix(operand, "~")) || operand[0] == '-' {
		return forms
	}
	if detour, found := wayBackFrom(o.head); found {
		form := withLine(form, head+detour+o.form)
		form.Needs |= catalogue.InsideFile
		form.Rare = form.Rare || detour != ""
		return append(forms, form)
	}
	if form.Several {
		spare := withLine(form, o.shared+spareOperand(o.head)+o.form)
		spare.Rare = true
		return append(forms, spare)
	}
	return forms
}

// wayBackFrom returns the path that leads from a folder of the project back to the start.
func wayBackFrom(folder string) (string, bool) {
	clean := path.Clean(folder)
	isBelowStart := !path.IsAbs(clean) && !strings.HasPrefix(clean, "..") && !strings.HasPrefix(clean, "~")
	if !strings.HasSuffix(folder, "/") || !isBelowStart {
		return "", false
	}
	if clean == "." {
		return "", true
	}
	return strings.Repeat("../", strings.Count(clean, "/")+1), true
}

// spareOperand finishes the operand that a head ends in, so that another can follow.
func spareOperand(start string) string {
	if strings.HasSuffix(start, " ") {
		return start
	}
	return start + "x "
}

func withLine(form *catalogue.Form, line string) *catalogue.Form {
	changed := *form
	changed.Line = line
	return &changed
}
