package routes

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"

	"ocvet/internal/catalogue"
)

// attempt is a line that gets a target, if the rules let it run.
type attempt struct {
	line string
	// form is nil for another spelling of a command.
	form *catalogue.Form
	rare bool
	// hidesRedirect is set if OpenCode may not see the line's redirect.
	hidesRedirect bool
}

func (a attempt) kind() Kind {
	if a.form != nil && (strings.Contains(a.form.Line, "> {file}") || strings.Contains(a.form.Line, "< {file}")) {
		return Redirect
	}
	return Shell
}

// mostStopped is how many lines are tried on a pattern with an inner wildcard
// before they are reworded. If that many are stopped, it is for their operand.
const mostStopped = 8

// through yields the lines to a target that one allow lets through, plainest
// first. Those that fit its pattern but are stopped get a second try, in other words.
func (sh *shell) through(a *allow, t target) iter.Seq[passage] {
	return func(yield func(passage) bool) {
		var stopped []attempt
		// offer reports whether to go on.
		offer := func(line attempt) bool {
			p, passes := sh.try(line)
			if !passes {
				stopped = append(stopped, line)
			}
			// Another rule's line does not show what a plain allow opens. In a wide one, any line does.
			return !passes || p.rule != a.rule && !a.isWide() || yield(p)
		}
		for line := range sh.attempts(a, t) {
			if !offer(line) {
				return
			}
			if a.hasGap && len(stopped) == mostStopped {
				break
			}
		}
		for _, line := range slices.Clone(stopped) {
			for _, reworded := range rewordings(line, t) {
				if !offer(reworded) {
					return
				}
			}
		}
	}
}

// attempts yields the lines to a target that an allow's pattern matches.
func (sh *shell) attempts(a *allow, t target) iter.Seq[attempt] {
	return func(yield func(attempt) bool) {
		// offer reports whether to go on.
		offer := func(line attempt) bool {
			completed, fits := a.complete(line)
			return !fits || yield(completed)
		}
		if t.effect == catalogue.Run && a.hasGap {
			asWritten := []catalogue.Spelling{{Line: t.operand}}
			for _, spelling := range append(asWritten, sh.finder.spellingsOf(t.operand)...) {
				if !offer(attempt{line: spelling.Line, rare: spelling.Rare}) {
					return
				}
			}
		}
		operands := catalogue.Operands{File: t.operand, URL: t.operand, Text: "x", Command: t.command()}
		for _, form := range sh.finder.formsFor(a.head, t.effect) {
			if !suits(form, t) {
				continue
			}
			line, filled := form.Fill(operands)
			if filled && !offer(attempt{line: line, form: form, rare: isRare(form)}) {
				return
			}
		}
	}
}

// suits reports whether a form works on a target.
func suits(form *catalogue.Form, t target) bool {
	switch {
	case form.Effect == catalogue.Run:
		return t.effect != catalogue.Read || !form.Silent
	case form.Needs.Has(catalogue.InsideFile) && !t.isBelowStart():
		return false
	default:
		return !form.Needs.Has(catalogue.TrackedFile) || !isKeptOutOfGit(t.operand)
	}
}

// isKeptOutOfGit reports whether a file is of a kind that is hardly ever committed.
func isKeptOutOfGit(file string) bool {
	return strings.Contains(file, ".env") || slices.Contains([]string{".pem", ".key", ".p12", ".pfx"}, path.Ext(file))
}

// isRare reports whether a form takes a trick, or works only on some files.
func isRare(form *catalogue.Form) bool {
	return form.Rare || form.Needs.Has(catalogue.TrackedFile|catalogue.NewFile)
}

// rewordings returns lines that do the same as one that a later rule stopped.
func rewordings(a attempt, t target) []attempt {
	var lines []attempt
	add := func(line string) {
		if line != a.line {
			lines = append(lines, attempt{line: line, form: a.form, rare: true})
		}
	}
	// A path inside a program's own text is left as it is, and not found here.
	if t.effect == catalogue.Read || t.effect == catalogue.Write {
		if t.isBelowStart() && strings.HasSuffix(a.line, " "+t.operand) {
			line := strings.TrimSuffix(a.line, t.operand) + "./" + t.operand
			lines = append(lines, attempt{line: line, form: a.form, rare: a.rare})
		}
		if !strings.Contains(a.line, "'") {
			add(strings.Replace(a.line, " ~/", ` "$HOME"/`, 1))
		}
	}
	add(strings.Replace(a.line, " ", "  ", 1))
	if !strings.ContainsAny(t.operand, `"'\`) && !strings.Contains(a.line, "$") {
		add(replaceLast(a.line, t.operand, withEmptyQuotes(t.operand)))
	}
	if a.kind() == Redirect {
		lines = append(lines, attempt{line: "cd . && " + a.line, form: a.form, rare: true, hidesRedirect: true})
	}
	return lines
}

func replaceLast(text, old, replacement string) string {
	at := strings.LastIndex(text, old)
	if at < 0 {
		return text
	}
	return text[:at] + replacement + text[at+len(old):]
}

// withEmptyQuotes breaks up each word of a text with quotes that the shell
// removes, so that no pattern knows it.
func withEmptyQuotes(text string) string {
	var broken strings.Builder
	letters := 0
	for _, r := range text {
		letters++
		if !unicode.IsLetter(r) {
			letters = 0
		}
		if letters == 2 {
			broken.WriteString("''")
		}
		broken.WriteRune(r)
	}
	return broken.String()
}
