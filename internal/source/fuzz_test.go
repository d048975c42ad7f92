package source

import (
	"encoding/json"
	"slices"
	"testing"
)

// checkSpans fails if any position of a document lies outside its file.
func checkSpans(t *testing.T, doc *Document) {
	spans := slices.Concat(doc.Comments, doc.Actions)
	for n := range doc.Root.All() {
		spans = append(spans, n.Span, n.Extent(), n.Head())
		_, _ = n.Written(), doc.Trailing(n)
	}
	for _, edit := range slices.Concat(doc.Unhide(), Straighten(doc.Manglings())) {
		spans = append(spans, edit.Span)
	}
	if doc.Err != nil {
		spans = append(spans, doc.Err.At)
		if doc.Root != nil || doc.Err.Cause == "" {
			t.Fatalf("an error with a tree, or with no cause: %+v", doc.Err)
		}
		for _, edit := range doc.Err.Repair {
			spans = append(spans, edit.Span)
		}
	}
	for _, span := range spans {
		if span.Start < 0 || span.End < span.Start || span.End > len(doc.File.Text) || span.Position().Column < 1 {
			t.Fatalf("the span %d to %d is not in the file", span.Start, span.End)
		}
	}
}

var fuzzedValues = Substitutions{
	Env:              func(name string) (string, State) { return name, State(len(name) % 3) },
	File:             func(name string) (string, State) { return name, State(len(name) % 4) },
	EscapeEnvOnError: true,
}

func FuzzJSONC(f *testing.F) {
	f.Add("\ufeff{\"a\": [1, \"{env:AB}\", {file:abcd}], // c\r\"b\": {env:1},} /* d */")
	f.Add(`{"a": 1 "b": 'c'}`)
	f.Fuzz(func(t *testing.T, text string) {
		checkSpans(t, ParseJSONC(&File{Text: text}, fuzzedValues))
		doc := ParseJSONC(&File{Text: text}, Substitutions{})
		if json.Valid([]byte(text)) && doc.Err != nil && doc.Err.Checked() {
			t.Fatalf("valid JSON is refused: %v", doc.Err)
		}
	})
}

func FuzzFrontmatter(f *testing.F) {
	f.Add("---\r\nname: a # c\ndescription: Use when: x\nb:\n\t- {c: \"d\", *: e}\n" +
		"f: &g [1]\n<<: {h: *g}\ni: |\n  j\n---\nbody")
	f.Fuzz(func(t *testing.T, text string) {
		checkSpans(t, Reader{}.Frontmatter(&File{Text: text}))
		checkSpans(t, Reader{KeepsBOM: true}.Frontmatter(&File{Text: text}))
	})
}

func FuzzTemplate(f *testing.F) {
	f.Add("{\n{{- if .a }}\"a\": {{ .b | quote }},{{ else }}{{ template \"c\" . }}{{ end -}}\n" +
		"\"d\": \"{{ \"}}\" }}{env:E}\"}")
	f.Add("---\nname: {{ .a }}\n{{ range .b }}c: d\n{{ end }}---\n{{/* e */}}")
	f.Fuzz(func(t *testing.T, text string) {
		checkSpans(t, ParseJSONC(&File{Text: text, Template: true}, fuzzedValues))
		checkSpans(t, Reader{}.Frontmatter(&File{Text: text, Template: true}))
	})
}
