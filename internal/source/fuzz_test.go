package source

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// checkSpans fails if any position of a document lies outside its file.
func checkSpans(t *testing.T, doc *Document) {
	spans := slices.Concat(doc.Comments, doc.Actions)
	for n := range doc.Root.All() {
		spans = append(spans, n.Span, n.Extent(), n.Head())
		_, _ = n.Written(), doc.Trailing(n)
	}
	if doc.Err != nil {
		if spans = append(spans, doc.Err.At); doc.Root != nil || doc.Err.Cause == "" {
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
		if doc := ParseJSONC(&File{Text: text}, Substitutions{}); json.Valid([]byte(text)) && doc.Err != nil && doc.Err.Checked() {
			t.Fatalf("valid JSON is refused: %v", doc.Err)
		}
	})
}

func FuzzFrontmatter(f *testing.F) {
	f.Add("---\r\nname: a # c\ndescription: Use when: x\nb:\n\t- {c: \"d\", *: e}\nf: &g [1]\n<<: {h: *g}\ni: |\n  j\n---\nbody")
	f.Fuzz(func(t *testing.T, text string) {
		checkSpans(t, Reader{}.Frontmatter(&File{Text: text}))
		checkSpans(t, Reader{KeepsBOM: true}.Frontmatter(&File{Text: text}))
	})
}

func FuzzTemplate(f *testing.F) {
	f.Add("{\n{{- if .a }}\"a\": {{ .b | quote }},{{ else }}{{ template \"c\" . }}{{ end -}}\n\"d\": \"{{ \"}}\" }}{env:E}\"}")
	f.Add("---\nname: {{ .a }}\n{{ range .b }}c: d\n{{ end }}---\n{{/* e */}}")
	f.Fuzz(func(t *testing.T, text string) {
		checkSpans(t, ParseJSONC(&File{Text: text, Template: true}, fuzzedValues))
		checkSpans(t, Reader{}.Frontmatter(&File{Text: text, Template: true}))
	})
}

func TestSyntaxErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"a\": 1\n \"b\": 2}": "3:2 a comma is missing", `{"a": 'b'}`: "1:7 JSON has no such quotes", "// only": "1:1 the file holds no JSON",
		"{\"é\": secret}": "1:7 this word is not JSON", `{"a": [1`: "1:8 the file ends too early", "\xff\xfe{\x00}\x00": "1:1 the file is saved as UTF-16",
		strings.Repeat("[", 3_000_000): "1:201 it nests more than 200",
	} {
		err := ParseJSONC(&File{Text: text}, Substitutions{}).Err
		if got := fmt.Sprintf("%d:%d %s", err.At.Line(), err.At.Position().Column, err.Cause); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
