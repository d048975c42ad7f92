package source

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/scramble"
)

var unseen = Substitutions{Env: func(string) (string, State) { return "", Unseen }, File: func(string) (string, State) { return "", Unseen }}

func mustParse(t testing.TB, text string) *Document {
	t.Helper()
	doc := ParseJSONC(&File{Text: text}, unseen)
	if doc.Err != nil {
		t.Fatalf("%s at %v in:\n%q", doc.Err, doc.Err.At.Position(), text)
	}
	return doc
}

func edited(t testing.TB, doc *Document, edits []Edit) *Document {
	t.Helper()
	text, ok := Apply(doc.File.Text, edits)
	if !ok {
		t.Fatalf("edits overlap in:\n%q", doc.File.Text)
	}
	return mustParse(t, text)
}

func commentTexts(doc *Document) []string {
	var texts []string
	for _, comment := range doc.Comments {
		texts = append(texts, comment.Source())
	}
	slices.Sort(texts)
	return texts
}

func containers(doc *Document) []*Node {
	return slices.DeleteFunc(slices.Collect(doc.Root.All()), func(n *Node) bool { return n.Kind != Array && n.Kind != Object })
}

// checkEdits tries Append, Remove and Move on every container of a document.
func checkEdits(t testing.TB, doc *Document) {
	t.Helper()
	for at, container := range containers(doc) {
		item := Item{Text: `"new"`, Comment: "// mark"}
		if container.Kind == Object {
			item.Text = `"new": 1`
		}
		longer := edited(t, doc, doc.Append(container, item))
		items := containers(longer)[at].Items
		added := items[len(items)-1]
		if line := strings.TrimSpace(longer.File.LineAt(added.Start).Source()); strings.Replace(line, ",", "", 1) != item.Text+" // mark" {
			t.Fatalf("the new item shares its line in:\n%q", longer.File.Text)
		}
		if back := edited(t, longer, longer.Remove(added, longer.Trailing(added)...)); back.File.Text != doc.File.Text {
			t.Fatalf("before:\n%q\nwith the item:\n%q\nafter:\n%q", doc.File.Text, longer.File.Text, back.File.Text)
		}
		for i, item := range container.Items {
			want := slices.Delete(slices.Clone(container.Items), i, i+1)
			checkResult(t, doc, doc.Remove(item), at, want)
			if i < len(want) {
				if edits := doc.Move(item, want[len(want)-1]); edits != nil {
					checkResult(t, doc, edits, at, append(want, item))
				}
			}
		}
	}
}

func checkResult(t testing.TB, doc *Document, edits []Edit, at int, want []*Node) {
	t.Helper()
	after := edited(t, doc, edits)
	if !slices.EqualFunc(containers(after)[at].Items, want, (*Node).Equal) || !slices.Equal(commentTexts(after), commentTexts(doc)) {
		t.Fatalf("before:\n%q\nafter:\n%q", doc.File.Text, after.File.Text)
	}
}

func TestEditsKeepEverythingElse(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for range 1500 {
		checkEdits(t, mustParse(t, scramble.JSON(rng, `{"a": [{"b": "x", "c": []}, 2, {}], "d": {"e": {env:E}}}`)))
	}
}

func FuzzEdits(f *testing.F) {
	f.Add("{\n  \"a\": [1, 2], // c\n  \"b\": {}\n}")
	f.Add("[/* a */1/* b */,/* c */\r\n2,]")
	f.Fuzz(func(t *testing.T, text string) {
		if doc := ParseJSONC(&File{Text: text}, unseen); doc.Err == nil && len(text) < 400 {
			checkEdits(t, doc)
		}
	})
}

func TestAppendLayouts(t *testing.T) {
	for before, want := range map[string]string{
		"[]":                  "[\n  9 // m\n]",
		"[\n\t1 // one\n]":    "[\n\t1, // one\n\t9 // m\n]",
		"[\r\n  1,\r\n]":      "[\r\n  1,\r\n  9, // m\r\n]",
		"[\n  1\n  // end\n]": "[\n  1,\n  // end\n  9 // m\n]",
		"[1]":                 "[1,\n   9 // m\n]",
	} {
		doc := mustParse(t, before)
		if got := edited(t, doc, doc.Append(doc.Root, Item{Text: "9", Comment: "// m"})).File.Text; got != want {
			t.Errorf("%q: got %q, want %q", before, got, want)
		}
	}
}
