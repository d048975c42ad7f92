package inventory

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// FuzzMentions compares the scanner with a pattern that says the same.
func FuzzMentions(f *testing.F) {
	mention := regexp.MustCompile("(?:^|[^\\w`])(@\\.?[^\\s`,.]*(?:\\.+[^\\s`,.]+)*)")
	f.Add("@a.ts, then @.env. Not me@example.com or `@code`, but (@../up/b.md)... é@c\n@d..e")
	f.Fuzz(func(t *testing.T, template string) {
		var got, want []string
		for _, use := range mentionsIn(template) {
			got = append(got, use.text)
		}
		for _, match := range mention.FindAllStringSubmatch(template, -1) {
			want = append(want, strings.TrimRight(match[1], "."))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", template, got, want)
		}
	})
}
