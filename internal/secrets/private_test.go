package secrets

import (
	"slices"
	"strings"
	"testing"
)

func TestFindPrivate(t *testing.T) {
	for text, want := range map[string]string{
		`"env": {"A": "plain", "B": "{env:B}"}, "c": "x"`: `"env": {"A": "*****", "B": "{env:B}"}, "c": "x"`,
		`"headers": {"X-Team": "a}b", "Y": "c {env:C}"}`:  `"headers": {"X-Team": "***", "Y": "*********"}`,
		`"command": ["docker", "-e", "a=b c", "image"]`:   `"command": ["docker", "-e", "a=***", "image"]`,
		`"url": "https://me@example.com/x?t=abc&u=d"`:     `"url": "https://**@example.com/x?t=***&u=*"`,
		`"NODE_ENV=test npm *": "allow"`:                  `"NODE_ENV=test npm *": "allow"`,
	} {
		if got := MaskRange(text, FindPrivate(text), 0, len(text)); got != want {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestMaskWords(t *testing.T) {
	words := []string{"env", "A=b c", "npx", "x@1.0.0", "--token", "abcd", "--header", "X-Team: red", "-e", "NAME"}
	want := []string{"env", "A=***", "npx", "x@1.0.0", "--token", "****", "--header", "X-Team: ***", "-e", "NAME"}
	if got := MaskWords(words); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMaskLine(t *testing.T) {
	const line = `A=b curl -H "X-Team: red" "https://example.com/?q=abc" B=$B`
	if got := MaskLine(line); got != `A=* curl -H "X-Team: ***" "https://example.com/?q=***" B=$B` {
		t.Errorf("got %s", got)
	}
}

func FuzzFindPrivate(f *testing.F) {
	f.Add(`"env": {"a": "b\"c"}, "command": ["mysql", "-px", "A=b"] https://a@b?c=d`)
	f.Fuzz(func(t *testing.T, text string) {
		inOrder(t, text, FindPrivate(text))
		if words := strings.Fields(text); len(MaskWords(words)) != len(words) {
			t.Fatal("a word was lost")
		}
		MaskLine(text)
	})
}

func TestEveryWayToPassAValueIsMasked(t *testing.T) {
	for _, line := range []string{
		"proxy --headers X-Team hidden https://a.test", "server --pat hidden", "docker run -eTEAM=hidden image",
		"docker run --env=team=hidden image", "curl -HX-Team:hidden https://a.test",
	} {
		words := strings.Fields(line)
		config := `{"command": ["` + strings.Join(words, `", "`) + `"]}`
		template := "Look at !`" + line + "`."
		for _, shown := range []string{
			MaskLine(line), strings.Join(MaskWords(words), " "),
			MaskRange(config, FindPrivate(config), 0, len(config)),
			MaskRange(template, FindPrivate(template), 0, len(template)),
		} {
			if strings.Contains(shown, "hidden") || !strings.Contains(shown, words[1][:2]) {
				t.Errorf("%s is shown as %s", line, shown)
			}
		}
	}
}
