package source

import (
	"reflect"
	"testing"
)

// FuzzFrontmatters checks that no file's reading depends on the files around it.
func FuzzFrontmatters(f *testing.F) {
	matters := []string{
		"\nname: a\ndescription: b",
		"\r\nname: a # c\r\nlist:\r\n  - [b, {c: d}]\r",
		"\na: |\n  kept",
		"\na: >+\n  kept\n\n",
		"\na: &anchor 1\nb: *anchor",
		"\nb: *anchor",
		"\na: \"open",
		"\na: [",
		"\ndescription: Use when: x",
		"\na: 1\n...\nb: 2",
		"\na: 1\n%YAML 1.1",
		"\na: 1\r--- b\rc: 2",
		"\na: é\u2028--- b\nc: 😀 d",
		"\n# only a comment",
		"\n- a list",
		"",
		"yaml\na: 1",
	}
	for _, first := range matters {
		for _, second := range matters {
			f.Add("---"+first+"\n---\nbody", "---"+second+"\n---\n")
		}
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		texts := []string{first, second, "---\nlast: one\n---\n", first}
		files := make([]*File, len(texts))
		for i, text := range texts {
			files[i] = &File{Text: text}
		}
		for i, together := range (Reader{}).Frontmatters(files) {
			if alone := (Reader{}).Frontmatter(files[i]); !reflect.DeepEqual(together, alone) {
				t.Errorf("%q reads otherwise among %q", texts[i], texts)
			}
		}
	})
}

func TestSoundTextsAreStreamedPastAFault(t *testing.T) {
	loaded := loadAll([]string{"\na: 1", "\nb: 2\nc: d: e", "\nf: 3"})
	if loaded[0].root == nil || loaded[1].root != nil || loaded[2].root == nil {
		t.Errorf("got %+v, want the first and the last", loaded)
	}
}

func TestBlockAtTheEndKeepsItsLineBreak(t *testing.T) {
	doc := Reader{}.Frontmatter(&File{Text: "---\na: |\n  text\n---\n"})
	if got := doc.Root.Get("a").Text; got != "text\n" {
		t.Errorf("got %q", got)
	}
}
