package analyzers

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
	"ocvet/registry"
)

var unusedSuppression = register(&Analyzer{
	Rule: finding.Rule{
		ID: "unused-suppression", Level: finding.Warning,
		Summary: "A suppression that matches nothing or gives no reason.",
		Doc: "`// ocvet:ignore RULE REASON`, or `#` in frontmatter, hides findings of that rule on its own line and the " +
			"next. One without a reason hides nothing.",
	},
	Bad:  rules("ask shell * // ocvet:ignore shadowed-rule kept for later"),
	Good: rules("allow edit * // ocvet:ignore unlocked-default plan may edit here"),
})

// suppression is one ocvet:ignore comment.
type suppression struct {
	at     source.Span
	rules  []string
	reason string
	used   bool
}

func parseSuppression(comment source.Span) *suppression {
	text := strings.TrimLeft(strings.TrimSuffix(comment.Source(), "*/"), "/*# \t")
	// The marker of an owned rule may share the comment.
	text = strings.TrimLeft(strings.TrimPrefix(text, registry.Marker), "/;, \t")
	fields := strings.Fields(text)
	if len(fields) == 0 || fields[0] != "ocvet:ignore" {
		return nil
	}
	fields = append(fields, "")
	return &suppression{at: comment, rules: strings.Split(strings.TrimSuffix(fields[1], ":"), ","), reason: strings.Trim(strings.Join(fields[2:], " "), " -:")}
}

type lineKey struct {
	path string
	line int
}

// suppress removes the findings that comments ask to, and reports the comments
// that do nothing. It runs after all other rules.
func (r *run) suppress() {
	all, byLine := r.suppressions()
	if len(all) == 0 {
		return
	}
	r.findings = slices.DeleteFunc(r.findings, func(f *finding.Finding) bool {
		hidden := false
		for _, at := range append([]source.Span{f.At}, f.Subjects...) {
			for _, s := range byLine[lineKey{at.File.Path, at.Line()}] {
				if s.reason != "" && slices.Contains(s.rules, f.Rule) {
					s.used, hidden = true, true
				}
			}
		}
		return hidden
	})
	p := &Pass{run: r, analyzer: unusedSuppression}
	for _, s := range all {
		f := finding.Finding{At: s.at}
		switch id := s.rules[0]; {
		case s.used || r.settings.Levels[id] == finding.Off:
			continue
		case ByID(id) == nil:
			f.Message = fmt.Sprintf("this suppression hides nothing: there is no rule %q", id)
			f.Advice = "write ocvet:ignore " + cmp.Or(spelling.Closest(id, IDs()), "RULE") + " REASON"
		case s.reason == "":
			f.Message, f.Advice = "this suppression gives no reason, so it hides nothing", "write why after the rule's id"
		default:
			f.Message, f.Advice = fmt.Sprintf("this suppression hides nothing: there is no %s finding on its line or the next", id), "remove it"
			f.Fix = removeSuppression(s.at)
		}
		p.Report(f)
	}
}

func (r *run) suppressions() ([]*suppression, map[lineKey][]*suppression) {
	var all []*suppression
	byLine, seen := map[lineKey][]*suppression{}, map[string]bool{}
	read := func(doc *source.Document) {
		if path := doc.File.Path; !seen[path] && strings.Contains(doc.File.Text, "ocvet:ignore") {
			seen[path] = true
			for _, comment := range doc.Comments {
				if s := parseSuppression(comment); s != nil {
					// In a file that does not parse, there is nothing for it to match yet.
					s.used = doc.Err != nil && s.reason != ""
					all = append(all, s)
					for _, line := range []int{comment.Line(), doc.File.Position(comment.End).Line + 1} {
						byLine[lineKey{path, line}] = append(byLine[lineKey{path, line}], s)
					}
				}
			}
		}
	}
	for _, setup := range r.setups {
		for _, layer := range setup.Layers {
			read(layer.Doc)
		}
		for _, doc := range setup.Skills.Commented {
			read(doc)
		}
	}
	return all, byLine
}

func removeSuppression(comment source.Span) *finding.Fix {
	if strings.Contains(comment.Source(), registry.Marker) || filepath.Base(comment.File.Path) == registry.FileName {
		return nil
	}
	return &finding.Fix{
		Title: "remove it", Edits: []source.Edit{source.DeleteComment(comment)},
		Ground: finding.Neutral, Comments: []source.Span{comment}, Unsure: true,
	}
}
