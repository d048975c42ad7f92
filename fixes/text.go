package fixes

import (
	"errors"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode/edit"
	"ocvet/internal/source"
)

// released returns the comments that a fix may take out: ocvet's own notes on an
// owned rule, or a suppression if that is all that it removes.
func (g *guard) released(fix *finding.Fix) []source.Span {
	if fix.Ground == finding.Owned {
		return g.commentsIn(fix.Edits, edit.IsNote)
	}
	return g.commentsIn(fix.Edits, func(comment source.Span) bool {
		isSuppression := strings.Contains(comment.Source(), "ocvet:ignore")
		return isSuppression && slices.Equal(fix.Edits, []source.Edit{source.DeleteComment(comment)})
	})
}

// commentsIn returns the wanted comments among those that edits replace.
func (g *guard) commentsIn(edits []source.Edit, wanted func(source.Span) bool) []source.Span {
	var comments []source.Span
	for _, e := range edits {
		for _, comment := range g.docs[e.File.Real].CommentsIn(e.Span) {
			if wanted(comment) {
				comments = append(comments, comment)
			}
		}
	}
	return comments
}

// limitError is the refusal of edits that take a file past what ocvet reads.
type limitError struct{ path, cause string }

func (e *limitError) Error() string {
	return "ocvet would refuse to read the file, because " + e.cause
}

// checkText checks that files still parse, repeat no more keys, and hold all their comments but the released ones.
func checkText(before, after []*source.Document, released []source.Span) error {
	for _, doc := range after {
		if doc != nil && doc.Err != nil && doc.Err.Kind == source.Unreadable {
			return &limitError{path: doc.File.Real, cause: doc.Err.Cause}
		}
	}
	if slices.ContainsFunc(after, func(doc *source.Document) bool { return doc == nil || doc.Err != nil }) {
		return errors.New("the file would not parse")
	}
	if countRepeatedKeys(after) > countRepeatedKeys(before) {
		return errors.New("a key would be written twice")
	}
	accounted := countTexts(slices.Concat(commentsOf(after), released))
	for text, count := range countTexts(commentsOf(before)) {
		if accounted[text] < count {
			return errors.New("a comment would be lost")
		}
	}
	return nil
}

func countRepeatedKeys(docs []*source.Document) int {
	count := 0
	for _, doc := range docs {
		for range doc.Root.Duplicates() {
			count++
		}
	}
	return count
}

func commentsOf(docs []*source.Document) []source.Span {
	var comments []source.Span
	for _, doc := range docs {
		comments = append(comments, doc.Comments...)
	}
	return comments
}

func countTexts(comments []source.Span) map[string]int {
	counts := map[string]int{}
	for _, comment := range comments {
		counts[strings.TrimSpace(comment.Source())]++
	}
	return counts
}
