package fixes

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockTimeout = 2 * time.Minute
	// Files share sixteen locks, so that an edit of hundreds opens only a few.
	lockDigits = 1
	lockRetry  = 5 * time.Millisecond
)

// locks are files of their own, since a rename would lose a lock on the config.
type locks struct {
	dir  string
	keys []string
	held []*flock.Flock
}

// pathKey names a file in the state folder, however the file was reached.
func pathKey(path string) string {
	sum := sha256.Sum256([]byte(destination(path)))
	return hex.EncodeToString(sum[:10])
}

// cover locks all the changed files. Locks are always taken in order, so two
// runs cannot wait for each other.
func (l *locks) cover(changes []Change) error {
	keys := slices.Clone(l.keys)
	for _, c := range changes {
		keys = append(keys, pathKey(c.Old.Real)[:lockDigits])
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	if len(keys) == len(l.keys) {
		return nil
	}
	l.release()
	if err := os.MkdirAll(l.dir, privateDir); err != nil {
		return fmt.Errorf("no folder for locks; set XDG_STATE_HOME to one that can be written: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	for _, key := range keys {
		lock := flock.New(filepath.Join(l.dir, key+".lock"))
		if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
			return fmt.Errorf("the lock %s could not be taken: %w", lock.Path(), err)
		}
		l.held = append(l.held, lock)
	}
	l.keys = keys
	return nil
}

func (l *locks) release() {
	for _, lock := range l.held {
		_ = lock.Unlock() // the system frees it when the process ends
	}
	l.held = nil
	l.keys = nil
}
