package source

import (
	"strings"
	"testing"
)

func repaired(t *testing.T, text string, edits []Edit) string {
	t.Helper()
	got, ok := Apply(text, edits)
	if !ok {
		t.Fatalf("the edits to %q overlap", text)
	}
	return got
}

func TestLookalikesInJSONAreNamedAndPutRight(t *testing.T) {
	const plain = `{"note": "say “hi” — now", /* “x” */ "edit": "deny"}`
	const start = `{"note": "say “hi” — now", /* “x” */ `
	for text, want := range map[string]string{
		start + `“edit”: “deny”}`:           "1:38 a curly quote (U+201C)",
		start + "\"edit\":\u00a0\"deny\"}":  "1:45 a no-break space (U+00A0)",
		start + "\"edit\": \u200b\"deny\"}": "1:46 an invisible character (U+200B)",
		start + `"edit"： "deny"}`:           "1:44 a full-width character (U+FF1A)",
	} {
		err := ParseJSONC(&File{Text: text}, Substitutions{}).Err
		wantError(t, err, want)
		if got := repaired(t, text, err.Repair); got != plain {
			t.Errorf("%q becomes %q", text, got)
		}
	}
	wantError(t, ParseJSONC(&File{Text: "{\x93a\x94: 1}"}, Substitutions{}).Err, "1:2 a curly quote or another")
	wantError(t, ParseJSONC(&File{Text: `{&quot;a&quot;: 1}`}, Substitutions{}).Err, "1:2 a web page")
	wantError(t, ParseJSONC(&File{Text: `{\rtf1 \{\}}`}, Substitutions{}).Err, "1:2 the file is saved as rich text")
	wantError(t, ParseJSONC(&File{Text: `{"edit": "deny”}`}, Substitutions{}).Err, "1:15 a curly quote")
	wantError(t, ParseJSONC(&File{Text: `{"a": "“b”" "c": 1}`}, Substitutions{}).Err, "1:13 a comma is missing")
}

func TestLookalikesInFrontmatterAreNamedAndPutRight(t *testing.T) {
	const plain = "---\ndescription: A — “b”\nrules:\n  - a: b\n    c: d\n---\nText."
	for text, want := range map[string]string{
		"---\ndescription: A — “b”\nrules:\n  – a: b\n    c: d\n---\nText.":       "4:3 a long dash (U+2013)",
		"---\ndescription: A — “b”\nrules:\n  - a: b\n \u00a0  c: d\n---\nText.":  "5:2 a no-break space",
		"---\u200b\ndescription: A — “b”\nrules:\n  - a: b\n    c: d\n---\nText.": "1:1 an invisible character",
		"---\ndescription: A — “b”\nrules:\n  - a: b\n    c：d\n---\nText.":        "5:6 a full-width character",
		"---\ndescription: A — “b”\nrules:\n  - a: b\n    c: d\n—\nText.":         "6:1 this line does not close",
		"---\ndescription: A — “b”\nrules:\n  - a: b\n    c: d\n* * *\nText.":     "6:1 this line does not close",
	} {
		err := Reader{}.Frontmatter(&File{Text: text}).Err
		wantError(t, err, want)
		if got := repaired(t, text, err.Repair); got != plain {
			t.Errorf("%q becomes %q", text, got)
		}
	}
}

// head reads a text as far as a tree would.
func head(text string) *Document {
	end, _ := FrontmatterEnd(text)
	return Reader{}.Frontmatter(&File{Text: text[:end]})
}

func TestHiddenSettingsAreFoundAndShown(t *testing.T) {
	const settings = "mode: all\npermission:\n  edit: deny\n"
	const plain = "---\n" + settings + "---\nText.\n"
	for text, want := range map[string]Obstacle{
		"\n\n" + plain:                                            BlankBefore,
		"\u200b" + plain:                                          InvisibleBefore,
		"—\n" + settings + "—\nText.\n":                           WrongFence,
		"***\n" + settings + "***\nText.\n":                       WrongFence,
		"x" + plain:                                               WrongFence,
		"\ufe0f" + plain:                                          InvisibleBefore,
		strings.ReplaceAll(plain, "\n", "\u2028"):                 OneLine,
		"----\n" + settings + "---\nText.\n":                      WrongFence,
		"```yaml\n" + settings + "```\nText.\n":                   WrongFence,
		settings + "---\nText.\n":                                 NoFence,
		"---\rmode: all\rpermission:\r  edit: deny\r---\rText.\r": BareCR,
	} {
		doc := head(text)
		if doc.Hidden.File == nil || doc.HiddenBy != want {
			t.Errorf("%q: hidden at %v by %d, want %d", text, doc.Hidden, doc.HiddenBy, want)
		}
		if got := repaired(t, text, doc.Unhide()); got != plain {
			t.Errorf("%q becomes %q", text, got)
		}
	}
	for text, want := range map[string]Obstacle{
		"# Review\n\n" + plain:                                     TextBefore,
		"+++\nmode = \"all\"\n+++\nText.\n":                        WrongFence,
		"<!--\n" + strings.Repeat("Terms.\n", 9) + "-->\n" + plain: TextBefore,
		"--- mode: all ---\n":                                      OneLine,
		"---\nname: a\n---\n" + settings:                           AfterFence,
		settings + "\nText.\n":                                     NoFence,
		"---\nname: a\n---\npermission:\n  edit: deny\n":           AfterFence,
	} {
		if doc := head(text); doc.Hidden.File == nil || doc.HiddenBy != want || doc.Unhide() != nil {
			t.Errorf("%q: hidden at %v by %d, want %d and no repair", text, doc.Hidden, doc.HiddenBy, want)
		}
	}
}

func TestProseIsNotTakenForSettings(t *testing.T) {
	for _, text := range []string{
		"Note: be brief.\n",
		"# Title\n\n---\n\nRole: reviewer\n",
		"<!-- a -->\n" + strings.Repeat("Text.\n", 9) + "---\nname: a\n---\n",
		"---\nname: a\n---\nmode: be brief\ntools: whichever you like\n",
		"\ufeff\ufeff---\nname: a\n---\n",
		"***\nBe brief.\n***\n",
		"Write frontmatter such as\n\n```yaml\nname: a\n```\n",
		"---\nname: a\n---\nTools: use grep.\n",
	} {
		if doc := head(text); doc.Hidden.File != nil || doc.Err != nil {
			t.Errorf("%q: hidden at %v, error %v", text, doc.Hidden, doc.Err)
		}
	}
}

func TestSettingsAreFoundPastACommentAndARareKey(t *testing.T) {
	if doc := head("***\n# Mine\ncolor: red\n***\nText.\n"); doc.Hidden.File == nil || doc.HiddenBy != WrongFence {
		t.Errorf("hidden at %v by %d", doc.Hidden, doc.HiddenBy)
	}
}

func TestOddLineEndsAreNamedWhereTheyBreakTheFile(t *testing.T) {
	for lineEnd, want := range map[string]string{"\r": "1:1 OpenCode does not take", "\u2028": "1:1 the settings are on"} {
		const plain = "---\nmode: all\n---\nText."
		text := strings.ReplaceAll(plain, "\n", lineEnd)
		err := head(text).Err
		wantError(t, err, want)
		if got := repaired(t, text, err.Repair); got != plain {
			t.Errorf("%q becomes %q", text, got)
		}
	}
}
