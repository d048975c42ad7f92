package workspace

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// layOut writes files under a new folder, and returns its real path.
func layOut(t *testing.T, files map[string]string) string {
	t.Helper()
	root := At(t.TempDir()).Real
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o644))
	}
	return root
}

// withFiles adds a line of text under each name.
func withFiles(files map[string]string, names ...string) map[string]string {
	for _, name := range names {
		files[name] = "{}\n"
	}
	return files
}

// run runs a program apart from the user's own settings, or skips the test if it is not installed.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip("it needs " + program)
	}
	command := exec.Command(program, args...)
	command.Dir = dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@localhost",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@localhost",
	}
	var stderr strings.Builder
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v: %s", program, args, err, &stderr)
	}
	return string(out)
}

func open(t *testing.T, root string) *Tree {
	t.Helper()
	tree, err := Environment{Dir: root}.OpenFolder(root)
	must(t, err)
	return tree
}

func discover(t *testing.T, tree *Tree) *Discovery {
	t.Helper()
	d, err := Discover(tree, Hints{})
	must(t, err)
	return d
}

// filesUnder lists what a tree shows under a folder, by installed name. It adds
// " (maybe)" to a conditional file, and " (unknown)" to what cannot be seen.
func filesUnder(tree *Tree, dir Entry, prefix string) []string {
	var names []string
	entries, _ := tree.List(dir)
	for _, entry := range entries {
		name := path.Join(prefix, entry.Name)
		switch {
		case entry.Kind == Dir:
			names = append(names, filesUnder(tree, entry, name)...)
		case entry.Kind == Unknown:
			names = append(names, name+" (unknown)")
		case entry.Conditional:
			names = append(names, name+" (maybe)")
		default:
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func allFiles(tree *Tree) []string { return filesUnder(tree, tree.rootEntry(), "") }

func wantFiles(t *testing.T, got []string, want ...string) {
	t.Helper()
	if want = slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
		t.Errorf("the files are\n%q, want\n%q", got, want)
	}
}
