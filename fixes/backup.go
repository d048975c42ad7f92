package fixes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ocvet/internal/opencode"
	"ocvet/registry"
)

// backUp copies a file's old text to a private folder that git ignores, and
// keeps only that copy.
func (w *Writer) backUp(c Change, setup *opencode.Setup) (string, error) {
	top := filepath.Join(w.StateDir, "backups")
	dir := filepath.Join(top, pathKey(c.Old.Real))
	if setup.Live() && filepath.Dir(c.Old.Path) == setup.ConfigDir.Path {
		top = filepath.Join(setup.ConfigDir.Path, registry.BackupFolder)
		dir = top
	}
	if err := w.before("backup"); err != nil {
		return "", err
	}
	if err := w.prepare(top); err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, privateDir); err != nil {
		return "", err
	}
	name := filepath.Base(c.Old.Path)
	stamp := strings.NewReplacer(":", "-", ".", "-").Replace(registry.Timestamp(time.Now()))
	backup := filepath.Join(dir, name+"."+stamp+".bak")
	if err := w.installPrivate(backup, c.Old.Text); err != nil {
		return "", err
	}
	return backup, removeEarlier(backup, name)
}

// removeEarlier removes the other backups of the file with the name, and any that a killed run left half written.
func removeEarlier(newest, name string) error {
	dir := filepath.Dir(newest)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if isBackupOf(name, entry.Name()) && entry.Name() != filepath.Base(newest) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

// isBackupOf reports whether a file is a backup of the one with the name, whole or half written.
func isBackupOf(name, file string) bool {
	if unfinished, isTemp := strings.CutSuffix(file, tempSuffix); isTemp {
		file = strings.TrimPrefix(unfinished, ".")
	}
	stamp, hasName := strings.CutPrefix(file, name+".")
	stamp, hasSuffix := strings.CutSuffix(stamp, ".bak")
	return hasName && hasSuffix && strings.HasSuffix(stamp, "Z") && strings.Trim(stamp, "0123456789-TZ") == ""
}

// prepare makes a folder for backups that only its owner can read, and that git ignores.
func (w *Writer) prepare(dir string) error {
	if err := os.MkdirAll(dir, privateDir); err != nil {
		return err
	}
	// A cloned repository could link the folder to anywhere.
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is a link, not a folder of its own", dir)
	}
	if err := os.Chmod(dir, privateDir); err != nil {
		return err
	}
	const ignoreAll = "*\n"
	gitignore := filepath.Join(dir, ".gitignore")
	if holds(gitignore, content{text: ignoreAll}) == nil {
		return nil
	}
	return w.installPrivate(gitignore, ignoreAll)
}

// installPrivate does not wait for the disk: a crash leaves the file itself whole, old or new.
func (w *Writer) installPrivate(path, text string) error {
	return w.install(path, text, func(*os.File) error { return nil }, func() error { return nil })
}
