package fixes

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"ocvet/internal/opencode"
	"ocvet/registry"
)

// backUp copies a file's old text to a private folder that git ignores, and
// keeps only that copy.
func (w *Writer) backUp(c Change, setup *opencode.Setup) (string, error) {
	dir := filepath.Join(w.StateDir, "backups", pathKey(c.Old.Real))
	if setup.Live() && filepath.Dir(c.Old.Path) == setup.ConfigDir.Path {
		dir = filepath.Join(setup.ConfigDir.Path, registry.BackupFolder)
	}
	if err := cmp.Or(w.before("backup"), w.prepare(dir)); err != nil {
		return "", err
	}
	name := filepath.Base(c.Old.Path)
	stamp := strings.NewReplacer(":", "-", ".", "-").Replace(registry.Timestamp(time.Now()))
	backup := filepath.Join(dir, name+"."+stamp+".bak")
	if err := w.install(backup, c.Old.Text, nil, func() error { return nil }); err != nil {
		return "", err
	}
	earlier := regexp.MustCompile(`^\.?` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `\.\d{4}-[\dTZ-]+\.bak(` + regexp.QuoteMeta(tempSuffix) + `)?$`)
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if earlier.MatchString(entry.Name()) && entry.Name() != filepath.Base(backup) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return backup, err
}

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
	ignore, all := filepath.Join(dir, ".gitignore"), "*\n"
	if holds(ignore, &all) == nil {
		return nil
	}
	return w.install(ignore, all, nil, func() error { return nil })
}
