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
		"git push up next":     {"git subtree push -P src up next", "git push --dry-run --no-dry-run up next"},
		"git push ../r.git":    {"git send-pack ../r.git main"},
		"git push origin":      {"git subtree push -P src origin main"},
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

func TestPushWithNoDestinationHasEveryStandIn(t *testing.T) {
	got := spelled("git push")
	for _, want := range []string{"git send-pack ../origin.git main", "git subtree push -P src origin main"} {
		if !slices.Contains(got, want) {
			t.Errorf("%q is not in %q", want, got)
		}
	}
}

func TestSpellingsKeepTheMeaning(t *testing.T) {
	if got := spelled("git push -o ci.skip --force"); slices.Contains(got, "git push ci.skip -o --force") {
		t.Errorf("a flag was parted from its value: %q", got)
	}
	if got := spelled("git push origin main"); slices.Contains(got, "git send-pack origin main") {
		t.Errorf("a remote's name was taken for an address: %q", got)
	}
	if got := spelled("git push origin :old"); slices.Contains(got, "git subtree push -P src origin :old") {
		t.Errorf("a push stands in for a deletion: %q", got)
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
	const withRemote = `mkdir src && touch src/a && git add src && git commit -m second
		git init -q --bare copy && git remote add origin ./copy`
	tests := []struct{ before, command, check string }{
		{before: "mkdir -p build/a", command: "rm -rf build", check: "test ! -e build"},
		{before: "git init -q --bare copy", command: "git push --force copy main", check: "git -C copy log main"},
		{before: withRemote, command: "git push ./copy HEAD:refs/heads/a", check: "git -C copy log a"},
		{before: withRemote, command: "git push origin main", check: "git -C copy log main"},
		{before: "touch new", command: "git add new", check: "git show :new"},
		{before: "git rm README", command: "git commit -m second", check: "git log HEAD~"},
		{command: "git rm README", check: "test ! -e README"},
		{before: "git branch old", command: "git branch -D old", check: "! git log old"},
		{before: "rm README", command: "git reset --hard HEAD", check: "test -e README"},
		{before: "mkdir new; touch new/a", command: "git clean -fd", check: "test ! -e new"},
	}
	for _, test := range tests {
		lines := spelled(test.command)
		if len(lines) == 0 {
			t.Errorf("%s has no spelling to run", test.command)
		}
		for _, line := range lines {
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
