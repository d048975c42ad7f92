//go:build unix

package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAPipeAsAnIgnoreFileIsPassedOver(t *testing.T) {
	root := layOut(t, withFiles(map[string]string{"b/.gitignore": "y\n"}, "a/x", "b/y"))
	run(t, root, "git", "init")
	for _, name := range []string{".gitignore", "a/.gitignore", ".gitmodules", ".chezmoiroot", ".stowrc"} {
		must(t, syscall.Mkfifo(filepath.Join(root, name), 0o644))
	}
	if tree := open(t, root); tree.At("a/x").Kind != File || tree.At("b/y").Kind != Ignored {
		t.Errorf("the files are %q", allFiles(tree))
	}
}

func TestAnUnreadableConfigFolderIsNotTakenForEmpty(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may read everything")
	}
	home := layOut(t, withFiles(map[string]string{}, ".config/opencode/opencode.json"))
	must(t, os.Chmod(filepath.Join(home, ".config"), 0))
	t.Cleanup(func() { must(t, os.Chmod(filepath.Join(home, ".config"), 0o755)) })
	tree, path, err := OpenMachine(home, func(name string) string { return map[string]string{"HOME": home}[name] })
	must(t, err)
	if _, err := tree.Read(tree.Child(path.Globals[0], "opencode.json")); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("reading the config gives %v", err)
	}
}
