package analyzers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/settings"
	"ocvet/internal/source"
)

var _ = register(&Analyzer{
	Rule: finding.Rule{
		ID: "mixed-dialect", Level: finding.Warning,
		Summary: "V1's and V2's keys in one setup, when it is not known which will run it.",
		Doc: "V2 reads V1's keys, and puts their rules first. V1 refuses to start on `permissions`. Name the " +
			"generation with `--host` or the `host` setting, or write one dialect.\n\n" +
			"It is a note if only one of the two holds rules or agents, or if V1's is in an agent's own file or " +
			"in a file that other setups share.",
	},
	Bad: config(`{
  "permission": { "webfetch": "ask" },
  "permissions": [{ "action": "shell", "resource": "git push *", "effect": "deny" }]
}`),
	Good: rules("ask webfetch *", "deny shell git push *"),
	Run:  findMixedDialect,
})

func findMixedDialect(p *Pass) {
	v1 := p.Dialects.V1
	v2 := p.Dialects.V2
	if !p.Guessed || v1.Key == "" || v2.Key == "" {
		return
	}
	onV1 := fmt.Sprintf("V1 does not follow all of %q", v2.Key)
	if v2.Key == opencode.V2.RulesKey && strings.Contains(filepath.Base(v2.At.File.Path), ".json") {
		onV1 = "V1 refuses to start"
	}
	f := finding.Finding{
		At:       v1.At,
		Message:  fmt.Sprintf("%q is V1's key and %q is V2's: V2 reads both, and %s", v1.Key, v2.Key, onV1),
		Advice:   `write one dialect, or set "host" in ` + settings.FileName,
		Related:  finding.Link(v2.At, "V2's key"),
		Subjects: []source.Span{v1.At},
	}
	inAgentFile := v1.At.File.Partial
	if !v1.Access || !v2.Access || inAgentFile {
		f.Level = finding.Note
	}
	switch {
	case !p.inSmallerSetup(v1.At.File):
		p.Report(f)
	case !p.inSmallerSetup(v2.At.File): // the shared file is sound without this one
		f.Level = finding.Note
		f.At = v2.At
		f.Related = finding.Link(v1.At, "V1's key")
		p.Report(f)
	}
}

// inSmallerSetup reports whether a setup with fewer files has this one, whichever generation reads it there.
func (p *Pass) inSmallerSetup(file *source.File) bool {
	isIt := func(layer *opencode.Layer) bool { return layer.Doc.File.Path == file.Path }
	return slices.ContainsFunc(p.setups, func(other *opencode.Setup) bool {
		return len(other.Layers) < len(p.Layers) && slices.ContainsFunc(other.Layers, isIt)
	})
}
