package source

import (
	"fmt"
	"strings"
	"testing"
)

// entries returns so many entries for patterns.
func entries(count int) []Item {
	var items []Item
	for i := range count {
		items = append(items, Entry(fmt.Sprintf("a-long-pattern-of-files/%d/*", i), "deny"))
	}
	return items
}

func TestSpread(t *testing.T) {
	const added = `"a-long-pattern-of-files/0/*": "deny"|"a-long-pattern-of-files/1/*": "deny"`
	jsonLines := strings.ReplaceAll(added, "|", ",\n\t\t\t")
	yamlLines := strings.ReplaceAll(strings.ReplaceAll(added, `"deny"`, "deny"), "|", "\n    ")
	for _, test := range []struct {
		name, text, want string
		count            int
	}{
		{
			name: "a line with room", count: 1,
			text: "{\n\t\"p\": { \"read\": { \"a\": \"ask\" } }\n}",
			want: "{\n\t\"p\": { \"read\": { \"a\": \"ask\", \"a-long-pattern-of-files/0/*\": \"deny\" } }\n}",
		},
		{
			name: "JSON", count: 2,
			text: "{\n\t\"p\": { \"read\": { \"{env:A}\": \"ask\" }, \"b\": { \"c\": \"d\" } } // mine\n}",
			want: "{\n\t\"p\": {\n\t\t\"read\": {\n\t\t\t\"{env:A}\": \"ask\",\n\t\t\t" + jsonLines +
				"\n\t\t},\n\t\t\"b\": { \"c\": \"d\" }\n\t} // mine\n}",
		},
		{
			name: "YAML", count: 2,
			text: "---\np: {read: {a: ask}, b: {c: d}} # mine\nq: r\n---\n",
			want: "---\np: # mine\n  read:\n    a: ask\n    " + yamlLines + "\n  b: {c: d}\nq: r\n---\n",
		},
	} {
		doc := mustParse(t, test.text)
		read := doc.Root.Get("p", "read")
		got := edited(t, doc, doc.Spread(doc.Add(read, read.Last(), entries(test.count)...))).File.Text
		if got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.name, got, test.want)
		}
	}
}

func TestAddedItemsLookLikeTheirNeighbours(t *testing.T) {
	rule := Item{Kind: Object, OneLine: true, Items: []Item{Entry("a", "new")}}
	for text, want := range map[string]string{
		"{\"p\": [\n  {\n    \"a\": \"b\"\n  }\n]}": "  },\n  {\n    \"a\": \"new\"\n  }\n]}",
		"{\"p\": [\n  {\"a\": \"b\"}\n]}":           "  {\"a\": \"new\"}\n]}",
		"---\np:\n  - { a: b }\n---\n":              "  - { a: new }\n---\n",
		"---\np:\n  \"*\": \"ask\"\n---\n":          "  a: \"new\"\n---\n",
		"---\np:\n  '*': ask\n---\n":                "  a: new\n---\n",
	} {
		doc := mustParse(t, text)
		container, item := doc.Root.Get("p"), rule
		if container.Is(Object) {
			item = rule.Items[0]
		}
		if got := edited(t, doc, doc.Add(container, container.Last(), item)).File.Text; !strings.HasSuffix(got, want) {
			t.Errorf("got\n%s\nwant it to end in\n%s", got, want)
		}
	}
}

func TestMoveLeavesNoNeedlessEmptyLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\"p\": [\n  1,\n\n  2\n]}":                 "{\"p\": [\n  2,\n  1\n]}",
		"{\"p\": [\r\n  1,\r\n\r\n  2\r\n]}":         "{\"p\": [\r\n  2,\r\n  1\r\n]}",
		"{\"p\": [\n  1,\n\n  // c\n  2,\n\n  3\n]}": "{\"p\": [\n  // c\n  2,\n  1,\n\n  3\n]}",
		"{\"p\": [\n  1,\n\n  2,\n  3\n]}":           "{\"p\": [\n  2,\n  1,\n\n  3\n]}",
		"---\np:\n  a: b\n\n  c: d\n---\n":           "---\np:\n  c: d\n  a: b\n---\n",
	} {
		doc := mustParse(t, text)
		if got := edited(t, doc, doc.Move(doc.Root.Get("p").Items[1], nil)).File.Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
