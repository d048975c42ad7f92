package analyzers

import (
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/registry"
)

// This file reads the ocvet:ignore comments.

const ignoreWord = "ocvet:ignore"

// suppression is one ocvet:ignore comment.
type suppression struct {
	at     source.Span
	rules  []string
	reason string
	used   bool
}

// readSuppressions reads each file once, however many setups load it.
func readSuppressions(setups []*opencode.Setup) []*suppression {
	var all []*suppression
	seen := map[string]bool{}
	for _, setup := range setups {
		var docs []*source.Document
		for _, layer := range setup.Layers {
			docs = append(docs, layer.Doc)
		}
		for _, doc := range append(docs, setup.Skills.Commented...) {
			if !seen[doc.File.Path] {
				seen[doc.File.Path] = true
				all = append(all, suppressionsIn(doc)...)
			}
		}
	}
	return all
}

func suppressionsIn(doc *source.Document) []*suppression {
	var all []*suppression
	for _, comment := range doc.Comments {
		if s := parseSuppression(comment); s != nil {
			// In a file that does not parse, there is nothing for it to match yet.
			s.used = doc.Err != nil && s.reason != ""
			all = append(all, s)
		}
	}
	return all
}

// parseSuppression returns nil for any other comment.
func parseSuppression(comment source.Span) *suppression {
	if !strings.Contains(comment.Source(), ignoreWord) {
		return nil
	}
	text := strings.TrimLeft(strings.TrimSuffix(comment.Source(), "*/"), "/*# \t")
	// The marker of an owned rule may share the comment.
	text = strings.TrimLeft(strings.TrimPrefix(text, registry.Marker), "/;, \t")
	fields := append(strings.Fields(text), "")
	if fields[0] != ignoreWord {
		return nil
	}
	return &suppression{
		at:     comment,
		rules:  strings.Split(strings.TrimSuffix(fields[1], ":"), ","),
		reason: strings.Trim(strings.Join(fields[2:], " "), " -:"),
	}
}
