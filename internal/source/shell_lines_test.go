package source

import (
	"maps"
	"testing"
)

func TestShellLines(t *testing.T) {
	for template, want := range map[string]map[int]string{
		"run !`ls` and !`git log`.": {6: "ls", 16: "git log"},
		"!`` then !`a\nb`":          {11: "a\nb"},
		"`ls`, and !`never closed":  {},
	} {
		if got := maps.Collect(ShellLines(template)); !maps.Equal(got, want) {
			t.Errorf("%q runs %v, want %v", template, got, want)
		}
	}
}
