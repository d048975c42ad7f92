package outline

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ocvet/internal/source"
)

// frontmatter writes the members of the root, without a line break before the first.
func (w *writer) frontmatter(root *Entry) {
	members := &writer{line: w.line - 1, eol: w.eol, step: w.step}
	members.yamlLines(root, "")
	w.write(strings.TrimPrefix(members.out.String(), w.eol))
	w.anchors = members.anchors
}

func (w *writer) yamlLines(container *Entry, indent string) {
	w.lines(container, indent, func(child *Entry) {
		if container.kind == source.Array {
			w.write("-")
		} else {
			w.write(yamlKey(child) + ":")
		}
		w.yamlValue(child, indent)
	})
}

// yamlValue writes what follows a colon or a dash.
func (w *writer) yamlValue(e *Entry, indent string) {
	switch {
	case e.needsQuotesAt(indent):
		w.write(" " + source.Quote(e.Node.Text))
	case e.copied.File != nil && e.Node.Parent.Block && e.Node.Key != nil:
		w.copy(e, indent)
	case e.copied.File != nil:
		w.write(" ")
		w.copy(e, indent)
	case e.literal != "":
		w.write(" " + yamlScalar(e.literal))
	case e.fitsOneLine():
		w.write(" ")
		w.row(e, func(member *Entry) { w.write(yamlKey(member) + ": " + yamlScalar(member.literal)) })
	default:
		w.after(e)
		w.yamlLines(e, indent+w.step)
		return
	}
	w.after(e)
}

// needsQuotesAt reports whether a value with a bare colon leaves the top level,
// which is the only place where OpenCode forgives one.
func (e *Entry) needsQuotesAt(indent string) bool {
	if e.copied.File == nil || indent == "" || !e.doc.Repaired || e.Node.Parent != e.doc.Root {
		return false
	}
	written := strings.TrimSpace(e.copied.Source())
	return e.Node.Is(source.String) && written == e.Node.Text && strings.Contains(written, ":")
}

func yamlKey(e *Entry) string { return cmp.Or(e.key, yamlScalar(source.Quote(e.Name))) }

// yamlScalar drops the quotes of a JSON string where YAML surely needs none.
func yamlScalar(literal string) string {
	text, isString := strings.CutPrefix(literal, `"`)
	text = strings.TrimSuffix(text, `"`)
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("0123456789_-./#", r) }
	reserved := []string{"true", "false", "null", "yes", "no", "on", "off"}
	if !isString || strings.IndexFunc(text, unicode.IsLetter) != 0 || strings.ContainsFunc(text, isOdd) ||
		slices.Contains(reserved, strings.ToLower(text)) {
		return literal
	}
	return text
}
