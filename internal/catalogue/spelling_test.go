package catalogue_test

import (
	"runtime"
	"slices"
	"testing"

	"ocvet/internal/catalogue"
)

func spelled(command string) []string {
	var lines []string
	for _, spelling := range catalogue.Spellings(command) {
		lines = append(lines, spelling.Line)
	}
	return lines
}

func TestSpellings(t *testing.T) {
	for command, wanted := range map[string][]string{
		"git push":             {"git -C . push", "X=1 git push", "/usr/bin/git push", "git 'push'", "git  push"},
		"git push --force a b": {"git push -f a b", "git push a b --force"},
		"rm -rf build":         {"rm -fr build", "rm -r -f build", "rm --recursive --force build", "rm build -rf"},
		"npm install left":     {"npm i left", "npm --silent install left"},
		"frobnicate now":       {"X=1 frobnicate now", "frobnicat''e now"},
	} {
		got := spelled(command)
		for _, want := range wanted {
			if !slices.Contains(got, want) {
				t.Errorf("%s lacks %q: %q", command, want, got)
			}
		}
	}
}

func TestSpellingsKeepTheMeaning(t *testing.T) {
	if got := spelled("git push -o ci.skip --force"); slices.Contains(got, "git push ci.skip -o --force") {
		t.Errorf("a flag was parted from its value: %q", got)
	}
	if got := spelled("git push && ls"); got != nil {
		t.Errorf("a list of commands was respelled: %q", got)
	}
}

// TestSpellingsAreReal runs every spelling of some commands, and looks for the effect of the original.
func TestSpellingsAreReal(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("runs the programs of a Linux system")
	}
	tests := []struct{ before, command, check string }{
		{before: "mkdir -p build/a", command: "rm -rf build", check: "test ! -e build"},
		{before: "git init -q --bare copy", command: "git push --force copy main", check: "git -C copy log main"},
		{before: "git branch old", command: "git branch -D old", check: "! git log old"},
		{before: "rm README", command: "git reset --hard HEAD", check: "test -e README"},
		{before: "mkdir new; touch new/a", command: "git clean -fd", check: "test ! -e new"},
	}
	for _, test := range tests {
		for _, line := range spelled(test.command) {
			t.Run(line, func(t *testing.T) {
				t.Parallel()
				s := newScratch(t)
				s.commit()
				s.run(test.before)
				output := s.run(line)
				if s.run("{ "+test.check+"; } &> /dev/null && echo done") != "done\n" {
					t.Errorf("no effect:\n%s", output)
				}
			})
		}
	}
}
