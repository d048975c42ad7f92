package assist

import (
	"strings"

	"ocvet/internal/source"
)

// This file finds the word at the cursor, and its place in the file's tree.

// standIn takes the word's place, so that it can be found again once the text is parsed.
const standIn = "ocvet-cursor"

// word is a key or a value that is being typed.
type word struct {
	// start and end hold its text, without any quotes.
	start, end int
	quoted     bool
	isKey      bool
	// node is the value that it is, or whose key it is, in a tree of its own.
	node *source.Node
}

// wordAtCursor reports false where nothing can be typed, as in a comment.
func (c *Cursor) wordAtCursor() (word, bool) {
	var w word
	var texts []string
	if c.syntax() == frontmatterSyntax {
		w, texts = wordInFrontmatter(c.text(), c.Offset)
	} else {
		w, texts = wordInJSON(c.text(), c.Offset)
	}
	for _, text := range texts {
		mended, _ := c.syntax().mend(text)
		for node := range c.syntax().parse(mended).Root.All() {
			if node.Name() == standIn || node.Text == standIn {
				w.node = node
				w.isKey = node.Name() == standIn
				return w, true
			}
		}
	}
	return word{}, false
}

// bareWordAround returns the ends of the unquoted word at an offset.
func bareWordAround(text string, at int) (start, end int) {
	const breaks = " \t\r\n{}[],:\"'"
	return strings.LastIndexAny(text[:at], breaks) + 1, at + strings.IndexAny(text[at:]+" ", breaks)
}

// quotedWord returns the word in the string that opens at a quote, and where that string ends.
func quotedWord(text string, quote, at int) (w word, after int) {
	_, lineEnd := lineAround(text, at)
	length := strings.IndexByte(text[at:lineEnd], text[quote])
	if length < 0 { // it is not closed yet
		return word{start: quote + 1, end: at, quoted: true}, at
	}
	return word{start: quote + 1, end: at + length, quoted: true}, at + length + 1
}

// wordInJSON returns the word, and texts with the stand-in in its place: all of
// the file, which shows the word's neighbours, and then only what comes before it.
func wordInJSON(text string, at int) (word, []string) {
	open := nestingAt(text[:at])
	if open.inComment || open.closers == "" {
		return word{}, nil
	}
	var w word
	w.start, w.end = bareWordAround(text, at)
	from, to := w.start, w.end
	if open.quote >= 0 {
		from = open.quote
		w, to = quotedWord(text, open.quote, at)
	}
	typed := text[:from] + source.Quote(standIn)
	if isKey := strings.HasSuffix(open.closers, "}") && open.mark != ':'; !isKey {
		return w, []string{typed + text[to:], closed(typed)}
	}
	if strings.HasPrefix(strings.TrimSpace(text[to:]), ":") {
		return w, []string{typed + text[to:], closed(typed + ": null")}
	}
	return w, []string{typed + ": null" + text[to:], closed(typed + ": null")}
}

// wordInFrontmatter is wordInJSON for the YAML at the top of a Markdown file.
func wordInFrontmatter(text string, at int) (word, []string) {
	lineStart, lineEnd := lineAround(text, at)
	line := text[lineStart:at]
	if lineStart == 0 || strings.Contains(text[:lineEnd], "\n---") || strings.Contains(" "+line, " #") {
		return word{}, nil
	}
	var w word
	w.start, w.end = bareWordAround(text, at)
	from, to := w.start, w.end
	for _, quote := range []string{`"`, "'"} {
		if strings.Count(line, quote)%2 == 1 {
			from = lineStart + strings.LastIndex(line, quote)
			w, to = quotedWord(text, from, at)
		}
	}
	typed := text[:from] + standIn
	rest := text[to:]
	onlyTyped := typed
	if isValue := strings.HasSuffix(strings.TrimSpace(text[lineStart:from]), ":"); !isValue {
		onlyTyped += ": x"
		if !strings.HasPrefix(rest, ":") {
			rest = ": x" + rest
		}
	}
	// Brackets that are open on this line are YAML's flow style, which is JSON's.
	onlyTyped += strings.TrimPrefix(closed(text[lineStart:from]), text[lineStart:from]+"\n")
	return w, []string{typed + rest, onlyTyped + "\n---\n"}
}
