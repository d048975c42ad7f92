package source

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ocvet/internal/scramble"
)

var unseen = Substitutions{
	Env:  func(string) (string, State) { return "", Unseen },
	File: func(string) (string, State) { return "", Unseen },
}

// mustParse reads text as frontmatter if it starts with a fence, and as JSON if not.
func mustParse(t testing.TB, text string) *Document {
	t.Helper()
	doc := ParseJSONC(&File{Text: text}, unseen)
	if strings.HasPrefix(text, fence) {
		doc = Reader{}.Frontmatter(&File{Text: text})
	}
	if doc.Err != nil {
		t.Fatalf("%v at %v in:\n%q", doc.Err, doc.Err.At.Position(), text)
	}
	return doc
}

var trailingSpace = regexp.MustCompile(`[^ \t\n][ \t]+\r?\n`)

func edited(t testing.TB, doc *Document, edits []Edit) *Document {
	t.Helper()
	text, ok := Apply(doc.File.Text, edits)
	if !ok {
		t.Fatalf("edits overlap in:\n%q", doc.File.Text)
	}
	if trailingSpace.MatchString(text) && !trailingSpace.MatchString(doc.File.Text) {
		t.Fatalf("a line ends in a space.\nbefore:\n%q\nafter:\n%q", doc.File.Text, text)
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
	isScalar := func(n *Node) bool { return n.Kind != Array && n.Kind != Object }
	return slices.DeleteFunc(slices.Collect(doc.Root.All()), isScalar)
}

// checkEdits tries Append, Add, Remove and Move on every container of a document.
func checkEdits(t testing.TB, doc *Document) {
	t.Helper()
	for at, container := range containers(doc) {
		if !container.YAML {
			checkAppend(t, doc, at)
		}
		for place := range len(container.Items) + 1 {
			checkAdd(t, doc, at, place)
		}
		for i, item := range container.Items {
			rest := slices.Delete(slices.Clone(container.Items), i, i+1)
			if container.Block && len(rest) == 0 {
				continue // an empty block is no container
			}
			checkResult(t, doc, doc.Remove(item), at, rest)
			if i > 0 {
				checkResult(t, doc, doc.Move(item, nil), at, slices.Concat([]*Node{item}, rest))
			}
			if i < len(rest) {
				checkResult(t, doc, doc.Move(item, rest[len(rest)-1]), at, append(rest, item))
			}
		}
	}
}

func checkAppend(t testing.TB, doc *Document, at int) {
	t.Helper()
	item := Item{Key: "new", Kind: String, Text: "text", Comment: "mark"}
	longer := edited(t, doc, doc.Append(containers(doc)[at], item))
	added := containers(longer)[at].Last()
	line := strings.TrimSpace(longer.File.LineAt(added.Start).Source())
	if strings.Replace(line, ",", "", 1) != added.Extent().Source()+" // mark" {
		t.Fatalf("the new item shares its line in:\n%q", longer.File.Text)
	}
	checkUndone(t, doc, longer, longer.Remove(added, longer.Trailing(added)...))
}

// checkAdd adds an item so that it has the place among the container's.
func checkAdd(t testing.TB, doc *Document, at, place int) {
	t.Helper()
	container := containers(doc)[at]
	var after *Node
	if place > 0 {
		after = container.Items[place-1]
	}
	if container.Block && container.Parent != nil && container.Key == nil && after == nil {
		return // the first key of a list's item shares the line of the dash
	}
	for _, text := range []string{"short", strings.Repeat("long ", 20) + "text"} {
		longer := edited(t, doc, doc.Add(container, after, Entry("new", text)))
		items := containers(longer)[at].Items
		if len(items) != len(container.Items)+1 || items[place].Text != text {
			t.Fatalf("the item is not at place %d in:\n%q", place, longer.File.Text)
		}
		checkUndone(t, doc, longer, longer.Remove(items[place]))
	}
}

func checkUndone(t testing.TB, doc, longer *Document, removal []Edit) {
	t.Helper()
	if back, _ := Apply(longer.File.Text, removal); back != doc.File.Text {
		t.Fatalf("before:\n%q\nwith the item:\n%q\nafter:\n%q", doc.File.Text, longer.File.Text, back)
	}
}

// checkResult checks edits, unless the layout has no place for them.
func checkResult(t testing.TB, doc *Document, edits []Edit, at int, want []*Node) {
	t.Helper()
	if edits == nil {
		return
	}
	after := edited(t, doc, edits)
	sameItems := slices.EqualFunc(containers(after)[at].Items, want, (*Node).Equal)
	if !sameItems || !slices.Equal(commentTexts(after), commentTexts(doc)) {
		t.Fatalf("before:\n%q\nafter:\n%q", doc.File.Text, after.File.Text)
	}
}

func TestEditsKeepEverythingElse(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	documents := 1500
	if testing.Short() {
		documents = 150
	}
	for range documents {
		checkEdits(t, mustParse(t, scramble.JSON(rng, `{"a": [{"b": "x", "c": []}, 2, {}], "d": {"e": {env:E}}}`)))
	}
}

func TestEditsOfFrontmatter(t *testing.T) {
	const text = `---
permission:
    # above
    bash:
        "*": ask # beside
        ls: allow
    edit: { a: deny, b: ask }
permissions:
- { action: read, effect: ask }
- action: edit
  effect: deny
empty: []
mode: all
---
Text.
`
	checkEdits(t, mustParse(t, text))
	checkEdits(t, mustParse(t, strings.ReplaceAll(text, "\n", "\r\n")))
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
		"[]":                  "[\n  \"x\" // m\n]",
		"[\n]":                "[\n  \"x\" // m\n\n]",
		"[\n\t1 // one\n]":    "[\n\t1, // one\n\t\"x\" // m\n]",
		"[\r\n  1,\r\n]":      "[\r\n  1,\r\n  \"x\", // m\r\n]",
		"[\n  1\n  // end\n]": "[\n  1,\n  // end\n  \"x\" // m\n]",
		"[1]":                 "[1,\n  \"x\" // m\n]",
		"[ 1 ]":               "[ 1,\n  \"x\" // m\n]",
	} {
		doc := mustParse(t, before)
		edits := doc.Append(doc.Root, Item{Kind: String, Text: "x", Comment: "m"})
		if got := edited(t, doc, edits).File.Text; got != want {
			t.Errorf("%q: got %q, want %q", before, got, want)
		}
	}
}

func TestAddAfterTextOfSeveralLines(t *testing.T) {
	doc := mustParse(t, "---\ndescription: |\n  One.\n  Two.\n---\n")
	edits := doc.Add(doc.Root, doc.Root.Last(), Nest([]string{"permission", "bash"}, Entry("rm *", "deny"))...)
	const want = "---\ndescription: |\n  One.\n  Two.\npermission:\n  bash:\n    \"rm *\": deny\n---\n"
	if got := edited(t, doc, edits).File.Text; got != want {
		t.Errorf("got %q", got)
	}
}
