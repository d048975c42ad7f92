package migrate

import (
	"slices"
	"strings"

	"ocvet/analyzers"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// doubts returns what the comparison could not see.
func (c *carrier) doubts() []remark {
	var found []remark
	doubt := func(at source.Span, message string) {
		found = append(found, remark{
			kind: Unproven, subject: "file", at: at, message: message,
			advice: "compare ocvet audit on both generations where it is installed",
		})
	}
	for _, gap := range c.V1.Gaps() {
		if hidesRules(gap.Place().File, c.V1) {
			doubt(gap.Place(), "this was not compared: "+analyzers.Cause(gap))
		}
	}
	// A placeholder is compared as if it were text. That holds while its rule
	// keeps its place among the others, and its meaning.
	for _, layer := range c.V1.Layers {
		for _, rule := range layer.Rules {
			if rule.Unknown && (c.sharesList(rule) || mayBeFullPath(rule)) {
				doubt(rule.At(), "what this rule does on V2 depends on its placeholder")
			}
		}
	}
	return found
}

// hidesRules reports whether a gap in a file may hide more than the values of a config's settings.
func hidesRules(file *source.File, s *opencode.Setup) bool {
	return !slices.ContainsFunc(s.Layers, func(layer *opencode.Layer) bool {
		return layer.Doc.File == file && layer.IsConfig() && layer.Parsed() && file.Template
	})
}

// sharesList reports whether V1 merges a rule with those of another file.
func (c *carrier) sharesList(rule *opencode.Rule) bool {
	list := c.V1.Top
	if agent := c.V1.Declared(rule.Agent); rule.Agent != "" && agent != nil {
		list = agent.Own
	}
	return slices.ContainsFunc(list, func(other *opencode.Rule) bool { return other.Layer != rule.Layer })
}

// mayBeFullPath reports whether a rule that V1 may never have matched could let more through on V2.
func mayBeFullPath(rule *opencode.Rule) bool {
	return opencode.IsFileAction(rule.Action) && strings.HasPrefix(rule.Resource, "{")
}
