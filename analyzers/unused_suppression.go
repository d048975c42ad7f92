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
		Doc: "`// ocvet:ignore RULE REASON`, or `#` in frontmatter, hides findings of that rule on its own line and " +
			"the next. One without a reason hides nothing.",
	},
	Bad:  rules("ask shell * // ocvet:ignore shadowed-rule kept for later"),
	Good: rules("allow edit * // ocvet:ignore unlocked-default plan may edit here"),
})

// fileLine is a line of a file.
type fileLine struct {
	path string
	line int
}

// applySuppressions removes the findings that comments ask to, and reports the
// comments that do nothing. It runs once, after all other rules.
func applySuppressions(p *Pass) {
	all := readSuppressions(p.setups)
	if len(all) == 0 {
		return
	}
	byLine := map[fileLine][]*suppression{}
	for _, s := range all {
		nextLine := s.at.File.Position(s.at.End).Line + 1
		for _, line := range []int{s.at.Line(), nextLine} {
			key := fileLine{path: s.at.File.Path, line: line}
			byLine[key] = append(byLine[key], s)
		}
	}
	var shown []*finding.Finding
	for _, f := range p.findings {
		hiders := suppressionsOf(f, byLine)
		for _, s := range hiders {
			s.used = true
		}
		if hiders == nil {
			shown = append(shown, f)
		}
	}
	p.findings = shown
	for _, s := range all {
		if !s.used && p.settings.LevelAt(s.rules[0], s.at.File.Path) != finding.Off {
			reportUnusedSuppression(p, s)
		}
	}
}

// suppressionsOf returns those that hide a finding, at its place, its subjects or its root.
func suppressionsOf(f *finding.Finding, byLine map[fileLine][]*suppression) []*suppression {
	var hiders []*suppression
	places := append([]source.Span{f.At}, f.Subjects...)
	if f.Root != nil {
		places = append(places, f.Root.At)
	}
	for _, at := range places {
		for _, s := range byLine[fileLine{path: at.File.Path, line: at.Line()}] {
			if s.reason != "" && slices.Contains(s.rules, f.Rule) {
				hiders = append(hiders, s)
			}
		}
	}
	return hiders
}

func reportUnusedSuppression(p *Pass, s *suppression) {
	f := finding.Finding{At: s.at}
	id := s.rules[0]
	switch {
	case ByID(id) == nil:
		f.Message = fmt.Sprintf("this suppression hides nothing: there is no rule %q", id)
		f.Advice = fmt.Sprintf("write %s %s REASON", ignoreWord, cmp.Or(spelling.Closest(id, IDs()), "RULE"))
	case s.reason == "":
		f.Message = "this suppression gives no reason, so it hides nothing"
		f.Advice = "write why after the rule's id"
	default:
		f.Message = fmt.Sprintf("this suppression hides nothing: there is no %s finding on its line or the next", id)
		f.Advice = "remove it"
		f.Fix = removeSuppression(s.at)
	}
	p.Report(f)
}

func removeSuppression(comment source.Span) *finding.Fix {
	if strings.Contains(comment.Source(), registry.Marker) || filepath.Base(comment.File.Path) == registry.FileName {
		return nil
	}
	return &finding.Fix{
		Title:  "remove it",
		Edits:  []source.Edit{source.DeleteComment(comment)},
		Ground: finding.Neutral,
		Unsure: true,
	}
}
