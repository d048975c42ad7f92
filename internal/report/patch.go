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
		out.WriteString(patchHeader(change, top))
		for _, h := range hunks(linediff.Compare(change.Old, &source.File{Text: change.New})) {
			out.WriteString(h.header())
			for _, line := range h.lines {
				text := p.patchLine(line)
				exact = exact && text == line.Source()
				out.WriteString(string(line.Mark) + text)
				if !strings.HasSuffix(text, "\n") {
					out.WriteString("\n\\ No newline at end of file\n")
				}
			}
		}
	}
	if !exact {
		p.line("# A secret or a control character is masked below, so this diff will not apply as it is.")
	}
	p.raw(out.String())
	return exact
}

func patchHeader(change fixes.Change, top string) string {
	path := strings.TrimPrefix(workspace.FromTop(top, change.Old), "/")
	old := patchPath("a/" + path)
	changed := patchPath("b/" + path)
	header := fmt.Sprintf("diff --git %s %s\n", strings.TrimSpace(old), strings.TrimSpace(changed))
	switch {
	case change.Created:
		header += "new file mode 100644\n"
		old = "/dev/null"
	case change.Deleted:
		header += "deleted file mode 100644\n"
		changed = "/dev/null"
	}
	return fmt.Sprintf("%s--- %s\n+++ %s\n", header, old, changed)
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

// hunk is some changed lines with those around them.
type hunk struct {
	oldStart, newStart int
	lines              []linediff.Line
}

func (h hunk) header() string {
	return fmt.Sprintf("@@ -%s +%s @@\n", h.side(h.oldStart, linediff.Added), h.side(h.newStart, linediff.Removed))
}

// side gives the range of one side's lines, which are those without the other side's mark.
func (h hunk) side(start int, others linediff.Mark) string {
	count := 0
	for _, line := range h.lines {
		if line.Mark != others {
			count++
		}
	}
	if count == 0 { // an empty range is named by the line before it
		start--
	}
	return fmt.Sprintf("%d,%d", start, count)
}

func hunks(lines []linediff.Line) []hunk {
	isChanged := func(line linediff.Line) bool { return line.Mark != linediff.Kept }
	var all []hunk
	oldLine, newLine := 1, 1
	inHunk := false
	for i, line := range lines {
		near := slices.ContainsFunc(lines[max(i-contextLines, 0):min(i+contextLines+1, len(lines))], isChanged)
		if near && !inHunk {
			all = append(all, hunk{oldStart: oldLine, newStart: newLine})
		}
		if near {
			all[len(all)-1].lines = append(all[len(all)-1].lines, line)
		}
		inHunk = near
		if line.Mark != linediff.Added {
			oldLine++
		}
		if line.Mark != linediff.Removed {
			newLine++
		}
	}
	return all
}
