package workspace

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ocvet/internal/scramble"
)

func randomIgnoreFile(random *rand.Rand) string {
	var text string
	for range 1 + random.IntN(4) {
		text += scramble.Pick(random, "", "", "!") + scramble.Pick(random, "", "", "/", "**/", "a/", "*/", "b/**/") +
			scramble.Pick(random, "a", "b", "*", "**", "*.md", "?.json", "[ab]", "[!a]*", "{a,b}", `\#c`, "x.md") +
			scramble.Pick(random, "", "", "/", "/*", "/**") + scramble.Pick(random, "\n", " \n", "\r\n")
	}
	return text
}

func TestIgnoredFilesAreThoseThatGitIgnores(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	files := map[string]string{}
	add := []string{"add", "--force", "--"}
	for i := range 60 {
		top := fmt.Sprintf("case%d/", i)
		for _, dir := range []string{"", "a/", "a/a/", "a/b/", "b/", "b/a/", "{a,b}/"} {
			withFiles(files, top+dir+"x.md", top+dir+"y.json", top+dir+"#c")
		}
		files[top+".gitignore"] = randomIgnoreFile(random)
		files[top+scramble.Pick(random, "a/", "b/", "a/b/")+".gitignore"] = randomIgnoreFile(random)
		add = append(add, top+scramble.Pick(random, "a/a/x.md", "b/y.json"))
	}
	root := layOut(t, files)
	run(t, root, "git", "init")
	must(t, os.WriteFile(filepath.Join(root, ".git", "info", "exclude"), []byte("case1*/b/a\n"), 0o644))
	run(t, root, "git", add...)
	listed := run(t, root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	want := map[string]bool{}
	for name := range strings.SplitSeq(strings.TrimSuffix(listed, "\x00"), "\x00") {
		want[name] = true
	}
	tree := open(t, root)
	for name := range files {
		if seen := tree.At(name).Kind == File; seen != want[name] {
			top, _, _ := strings.Cut(name, "/")
			t.Errorf("%s: seen is %t, under %q", name, seen, files[top+"/.gitignore"])
		}
	}
}

func TestEachRepositoryHasItsOwnIgnoreRules(t *testing.T) {
	ignores := map[string]string{".gitignore": "*.md\nscratch\n", "inner/.gitignore": "*.json\n"}
	root := layOut(t, withFiles(ignores, "a.md", "inner/a.md", "inner/b.json", "scratch/a.md"))
	run(t, root, "git", "init")
	run(t, root, "git", "init", "inner")
	wantFiles(t, allFiles(open(t, root)), ".gitignore", "inner/.gitignore", "inner/a.md")
	wantFiles(t, allFiles(open(t, filepath.Join(root, "scratch"))), "a.md")
}

func TestTrackedOnly(t *testing.T) {
	root := layOut(t, withFiles(map[string]string{}, "a/staged", "a/new", "b/new"))
	run(t, root, "git", "init")
	run(t, root, "git", "add", "a/staged")
	wantFiles(t, allFiles(open(t, root).TrackedOnly()), "a/staged")
}

func TestWhatIsNotCheckedOutIsUnknown(t *testing.T) {
	modules := map[string]string{".gitmodules": "[submodule \"ai\"]\n\tpath = ai/opencode\n"}
	root := layOut(t, withFiles(modules, "app/main.go", "home/.config/opencode/opencode.json"))
	run(t, root, "git", "init")
	run(t, root, "git", "add", "--all")
	run(t, root, "git", "commit", "--message", "One")
	run(t, root, "git", "sparse-checkout", "set", "app")
	must(t, os.MkdirAll(filepath.Join(root, "ai", "opencode"), 0o755))
	tree := open(t, root)
	wantFiles(t, allFiles(tree),
		".gitmodules", "ai/opencode (unknown)", "app/main.go", "home/.config/opencode/opencode.json (unknown)")
	if paths := discover(t, tree).Paths; len(paths) != 2 || paths[0].Role != Global || paths[1].Role != Global {
		t.Errorf("the search paths are %v", paths)
	}
	_, err := tree.Read(tree.Find(tree.rootEntry(), "home/.config/opencode/opencode.json"))
	if !errors.Is(err, ErrUnknown) || !strings.Contains(err.Error(), "sparse") {
		t.Errorf("reading gives %v", err)
	}
}

func TestABareRepositoryShowsLittleOfTheHomeFolder(t *testing.T) {
	home := layOut(t, withFiles(map[string]string{},
		".zshrc", ".config/opencode/opencode.json", ".config/opencode/agents/new.md", "work/app/opencode.json"))
	run(t, home, "git", "init", "--bare", ".dotfiles")
	run(t, home, "git", "--git-dir=.dotfiles", "--work-tree=.", "add", ".zshrc", ".config/opencode/opencode.json")
	variables := map[string]string{"GIT_DIR": "../.dotfiles", "GIT_WORK_TREE": home}
	env := Environment{Dir: filepath.Join(home, "work"), Variables: func(name string) string { return variables[name] }}
	tree, err := env.OpenFolder(env.Top(env.Dir))
	must(t, err)
	wantFiles(t, allFiles(tree), ".zshrc", ".config/opencode/opencode.json", ".config/opencode/agents/new.md")
}

func TestATrackedFileIsSeenInEveryFormOfIndex(t *testing.T) {
	for _, form := range []string{"--index-version=2", "--index-version=4", "--split-index"} {
		root := layOut(t, withFiles(map[string]string{".gitignore": "*\n"}, "dir/a1", "dir/a2", "dir/a", "di/a1"))
		run(t, root, "git", "init")
		run(t, root, "git", "add", "--force", "dir/a1", "dir/a2")
		run(t, root, "git", "update-index", form)
		wantFiles(t, allFiles(open(t, root)), "dir/a1", "dir/a2")
	}
}

func TestAProjectsWorktreeIsItsOwnRepository(t *testing.T) {
	top := layOut(t, withFiles(map[string]string{}, "packages/a/opencode.json", "packages/b/opencode.json"))
	run(t, top, "git", "init")
	run(t, top, "git", "init", "packages/b")
	paths := discover(t, open(t, filepath.Join(top, "packages"))).Paths
	if paths[0].Worktree != top || paths[1].Worktree != paths[1].Dir {
		t.Errorf("the worktrees are %s and %s", paths[0].Worktree, paths[1].Worktree)
	}
}

func TestASubmoduleNeedsNoEntryInGitmodules(t *testing.T) {
	for _, form := range []string{"--index-version=2", "--index-version=4", "--split-index"} {
		root := layOut(t, withFiles(map[string]string{}, "a"))
		run(t, root, "git", "init")
		run(t, root, "git", "add", "a")
		run(t, root, "git", "update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",module")
		run(t, root, "git", "update-index", form)
		must(t, os.Mkdir(filepath.Join(root, "module"), 0o755))
		must(t, os.Mkdir(filepath.Join(root, "empty"), 0o755))
		wantFiles(t, allFiles(open(t, root)), "a", "module (unknown)")
	}
}

func TestReadingAFolderOfARevisionSpoilsNoLaterRead(t *testing.T) {
	root := layOut(t, withFiles(map[string]string{}, ".chezmoiexternals/more/a.toml", "a"))
	run(t, root, "git", "init")
	run(t, root, "git", "add", "--all")
	run(t, root, "git", "commit", "--message", "One")
	tree, err := Environment{Dir: root}.OpenRevision(root, "HEAD")
	must(t, err)
	if file, err := tree.Read(tree.At("a")); err != nil || file.Text != "{}\n" {
		t.Errorf("reading gives %q and %v", file.Text, err)
	}
	must(t, tree.Close())
}
