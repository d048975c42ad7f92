package outline

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ocvet/internal/scramble"
	"ocvet/internal/source"
)

func parse(text string) *source.Document {
	file := &source.File{Text: text}
	if strings.HasPrefix(text, "---") {
		return source.Reader{}.Frontmatter(file)
	}
	return source.ParseJSONC(file, source.Substitutions{})
}

func openAll(e *Entry) {
	if e.Node.Is(source.Object) || e.Node.Is(source.Array) && !e.Node.YAML {
		for _, child := range e.Children() {
			openAll(child)
		}
	}
}

// checkRoundTrip takes a document apart and writes it again. It must hold the same values and comments.
func checkRoundTrip(t *testing.T, text string) {
	t.Helper()
	doc := parse(text)
	if doc.Err != nil || !doc.Root.Is(source.Object) {
		return
	}
	for range doc.Root.Duplicates() {
		return
	}
	read, plain := Read(doc, text)
	if !plain {
		return
	}
	openAll(read.Root)
	written := read.Write().Text
	again := parse(written)
	// A run of blank lines becomes one, which shows at the end of a YAML block of text.
	for _, root := range []*source.Node{doc.Root, again.Root} {
		for n := range root.All() {
			n.Text = strings.TrimRight(n.Text, " \t\n")
		}
	}
	if again.Err != nil || !again.Root.Equal(doc.Root) || len(again.Comments) != len(doc.Comments) {
		t.Fatalf("%q became\n%q", text, written)
	}
}

func TestAnyLayoutKeepsItsValuesAndComments(t *testing.T) {
	const config = `{"a": {"b": [1, {"c": "d"}, []], "e": {}}, "f": [["g"], null], "h": true}`
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		text := scramble.JSON(random, config)
		if _, plain := Read(parse(text), text); !plain {
			t.Fatalf("%q is not taken apart", text)
		}
		checkRoundTrip(t, text)
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add("// a\n{\"a\": /* b */ [1, {}], // c\n\n\"d\": {\"e\": null,},}")
	f.Add("---\n# a\na: |\n  b\n  # c\nd:\n  e: f # g\n\n  h: {i: j}\nk:\n- l\n---\nBody")
	f.Fuzz(checkRoundTrip)
}

func TestMovedEntriesTakeTheirComments(t *testing.T) {
	tests := map[string]string{
		"{\n  // one\n  \"a\": 1, // two\n  \"b\": { \"c\": 2 }\n}": "" +
			"{\n  \"b\": {\n    // one\n    \"a\": 1, // two\n    \"c\": 2\n  }\n}",
		"---\n# one\na: x: y\nb:\n    c: 2 # two\n---\n": "---\nb:\n    # one\n    a: \"x: y\"\n    c: 2 # two\n---\n",
	}
	for text, want := range tests {
		read, _ := Read(parse(text), text)
		moved := read.Root.Get("a")
		from := moved.From
		moved.Rename("b", "a")
		read.Root.Unite()
		written := read.Write()
		if written.Text != want || written.LineOf(from) != 4 {
			t.Errorf("got %q with the entry on line %d, want %q and 4", written.Text, written.LineOf(from), want)
		}
	}
}
