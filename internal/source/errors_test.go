package source

import (
	"fmt"
	"strings"
	"testing"
)

func wantError(t *testing.T, err *Error, want string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error, want %q", want)
		return
	}
	got := fmt.Sprintf("%d:%d %s", err.At.Line(), err.At.Position().Column, err.Cause)
	if !strings.HasPrefix(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFrontmatterErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"---\nname: \x1b[1mbold\n---\n":                    "2:7 a control character",
		"---\nrules:\n  * action: a\n    effect: b\n---\n": "3:4 YAML starts the items of a list with -",
	} {
		wantError(t, Reader{}.Frontmatter(&File{Text: text}).Err, want)
	}
}

func TestSyntaxErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"a\": 1\n \"b\": 2}":     "3:2 a comma is missing",
		`{"a": 'b'}`:                   "1:7 JSON has no such quotes",
		"// only":                      "1:1 the file holds no JSON",
		`{"é": secret}`:                "1:7 this word is not JSON",
		`{"a": [1`:                     "1:8 the file ends too early",
		"\xff\xfe{\x00}\x00":           "1:1 the file is saved as UTF-16",
		strings.Repeat("[", 3_000_000): "1:201 it nests more than 200",
	} {
		wantError(t, ParseJSONC(&File{Text: text}, Substitutions{}).Err, want)
	}
}
