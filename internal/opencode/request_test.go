package opencode

import (
	"slices"
	"strings"
	"testing"
)

// Each request is a piece of the line, but for escapes between backquotes.
func FuzzSplitShellLine(f *testing.F) {
	for _, line := range []string{
		"", "a && b > o | c", "cat <<-'E' <<F\n\tx\nE\nF", "time ! (a) 2>&1", "cd ~/x; A=$(b `c`) d <(e)", "a \"",
		"coproc n { a; }", "f() { a; } > o", "a\r\nb", "((x)) < i", "time", "> o", "cat '' \"", "a <<E",
		"git push -f a:b", "elif a", "let a", "A=1", "a ", "function a", "a `b \\`c\\``",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, generation := range []*Generation{V1, V2} {
			parts := generation.splitLine(line)
			if parts.refused && len(parts.commands) > 0 {
				t.Errorf("%s refuses %q, and asks about %v", generation, line, parts.commands)
			}
			isAsItIs := slices.Equal(parts.commands, []commandText{{text: line}}) && parts.paths == nil
			if isPlainCommand(line) && !isAsItIs {
				t.Errorf("%s finds %+v in the plain command %q", generation, parts, line)
			}
			for _, command := range parts.commands {
				isUnescaped := strings.Contains(line, "`") && strings.Contains(line, `\`)
				if !isUnescaped && !strings.Contains(line[command.start:], command.text) {
					t.Errorf("%s finds %q in %q", generation, command.text, line)
				}
			}
		}
	})
}

func TestHugeShellLines(t *testing.T) {
	deep := strings.Repeat("$(", longestLine/4) + "a" + strings.Repeat(")", longestLine/4)
	if parts := V1.splitLine(deep); len(parts.commands) == 0 {
		t.Error("V1 asks nothing about a deep line")
	}
	long := strings.Repeat("a", longestLine+1)
	if parts := V1.splitLine(long); len(parts.commands) != 1 {
		t.Errorf("V1 makes %d requests of one long command", len(parts.commands))
	}
	if !V2.splitLine(long).refused {
		t.Error("V2 does not refuse a line past its limit")
	}
}

func TestRelativeForms(t *testing.T) {
	tests := []struct{ pattern, form, shared string }{
		{pattern: "~/.ssh/*", form: "../.ssh/*", shared: ".ssh/*"},
		{pattern: "~/.ssh/*", form: "*/.ssh/*", shared: ".ssh/*"},
		{pattern: "~/.config/gh/*", form: "../gh/*", shared: "gh/*"},
		{pattern: "/home/me/.config/gh/hosts.yml", form: "gh/hosts.yml", shared: "gh/hosts.yml"},
		{pattern: "/etc/ssl/*/key", form: "../ssl/*/key", shared: "ssl/*/key"},
	}
	for _, test := range tests {
		forms, shared := RelativeForms(test.pattern, "/home/me")
		if !slices.Contains(forms, test.form) || shared != test.shared {
			t.Errorf("%s: forms %q that share %q", test.pattern, forms, shared)
		}
	}
	if forms, _ := RelativeForms("src/*", "/home/me"); forms != nil {
		t.Errorf("a relative path has the forms %q", forms)
	}
}
