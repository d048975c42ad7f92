package report

import (
	"fmt"
	"slices"
	"strings"

	"ocvet/fixes"
	"ocvet/internal/linediff"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

const contextLines = 3

// Patch writes changes as a unified diff for git apply, with paths from top. It
// reports false if it had to mask or escape something, and so will not apply.
func (p *Printer) Patch(changes []fixes.Change, top string) bool {
	var out strings.Builder
	exact := true
	for _, change := range changes {
		path := strings.TrimPrefix(workspace.FromTop(top, change.Old), "/")
		a, b := patchPath("a/"+path), patchPath("b/"+path)
		fmt.Fprintf(&out, "diff --git %s %s\n--- %s\n+++ %s\n", strings.TrimSpace(a), strings.TrimSpace(b), a, b)
		for _, h := range hunks(linediff.Compare(change.Old, &source.File{Text: change.New})) {
			fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n", h.oldStart, h.count('+'), h.newStart, h.count('-'))
			for _, line := range h.lines {
				text := p.patchLine(line)
				exact = exact && text == line.Source()
				if out.WriteString(string(line.Mark) + text); !strings.HasSuffix(text, "\n") {
					out.WriteString("\n\\ No newline at end of file\n")
				}
			}
		}
	}
	if !exact {
		p.line("# A secret or a control character is masked below, so this diff will not apply. Use --fix.")
	}
	p.raw(out.String())
	return exact
}

// patchLine keeps tabs and the line break as they are.
func (p *Printer) patchLine(line linediff.Line) string {
	text := p.quoter.Quote(line.Span)
	body := strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
	parts := strings.Split(body, "\t")
	for i, part := range parts {
		// Bytes that are not UTF-8 steer nothing, and must stay for the diff to apply.
		if valid := strings.ToValidUTF8(strings.ReplaceAll(part, "\ufffd", ""), ""); Harmless(valid) != valid {
			parts[i] = Harmless(part)
		}
	}
	return strings.Join(parts, "\t") + text[len(body):]
}

// patchPath quotes a path as git does, or ends one that has a space with a tab.
func patchPath(path string) string {
	if Harmless(path) == path && !strings.ContainsAny(path, `"\`) {
		if strings.Contains(path, " ") {
			return path + "\t"
		}
		return path
	}
	var out strings.Builder
	for _, c := range []byte(path) {
		if c < ' ' || c > '~' || strings.IndexByte(`"\#`, c) >= 0 {
			fmt.Fprintf(&out, `\%03o`, c)
		} else {
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}

type hunk struct {
	oldStart, newStart int
	lines              []linediff.Line
}

// count returns the lines of one side, given the mark of the other's own.
func (h hunk) count(other byte) int {
	return len(slices.DeleteFunc(slices.Clone(h.lines), func(line linediff.Line) bool { return line.Mark == other }))
}

func hunks(lines []linediff.Line) []hunk {
	var all []hunk
	oldLine, newLine, open := 1, 1, false
	for i, line := range lines {
		near := slices.ContainsFunc(lines[max(i-contextLines, 0):min(i+contextLines+1, len(lines))], func(l linediff.Line) bool { return l.Mark != ' ' })
		if near && !open {
			all = append(all, hunk{oldStart: oldLine, newStart: newLine})
		}
		if open = near; open {
			all[len(all)-1].lines = append(all[len(all)-1].lines, line)
		}
		if line.Mark != '+' {
			oldLine++
		}
		if line.Mark != '-' {
			newLine++
		}
	}
	return all
}
