package fixes

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/workspace"
)

// The ways in which a commit fails, beside an error of the system.
var (
	ErrChanged      = errors.New("another program changed it meanwhile, so it was left alone")
	ErrVerification = errors.New("the files, read again, do not give what was planned, so the old text was put back")
)

// Writer commits drafts.
type Writer struct {
	// StateDir holds the locks, and the backups of files outside the global folder.
	StateDir string
	// at is called before each step. Tests fail it, or end the process there.
	at func(step string) error
}

// NewWriter returns the writer for the user's state folder.
func NewWriter() *Writer {
	for _, variable := range []string{"XDG_STATE_HOME", "LOCALAPPDATA"} {
		if dir := os.Getenv(variable); filepath.IsAbs(dir) {
			return &Writer{StateDir: filepath.Join(dir, "ocvet")}
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		return &Writer{StateDir: filepath.Join(home, ".local", "state", "ocvet")}
	}
	return &Writer{}
}

func (w *Writer) before(step string) error {
	if w.at == nil {
		return nil
	}
	return w.at(step)
}

// Job is one run's work on some setups.
type Job struct {
	Setups []*opencode.Setup
	// Plan returns the draft to write, or nil. It is called again if another
	// process gets in first.
	Plan func([]*opencode.Setup) *Draft
	// Verify, if set, judges the setups as they are read back from the disk.
	Verify func([]*opencode.Setup) bool
}

// Receipt says what a commit did.
type Receipt struct {
	// Backups maps the real path of each file to its backup.
	Backups map[string]string
	// RecordErr is why the sidecar could not be saved.
	RecordErr error
}

const mostReplans = 5

// Commit plans, locks, backs up, writes and verifies. It takes no lock and
// writes nothing unless the plan changes a file.
func (w *Writer) Commit(job Job) (Receipt, error) {
	held := &locks{dir: filepath.Join(w.StateDir, "locks")}
	defer held.release()
	draft := job.Plan(job.Setups)
	for replans := 0; draft != nil && len(draft.Changes) > 0; replans++ {
		if w.StateDir == "" {
			return Receipt{}, errors.New("there is no folder for locks and backups; set HOME or XDG_STATE_HOME")
		}
		if err := held.cover(draft.Changes); err != nil {
			return Receipt{}, err
		}
		stale := slices.IndexFunc(draft.Changes, func(c Change) bool { return errors.Is(holds(c.Old.Real, c.oldText()), ErrChanged) })
		if stale < 0 {
			return w.write(job, draft)
		}
		if replans == mostReplans {
			return Receipt{}, failure(draft.Changes[stale], ErrChanged)
		}
		draft = job.Plan(reread(job.Setups))
	}
	return Receipt{}, nil
}

func reread(setups []*opencode.Setup) []*opencode.Setup {
	return opencode.Reload(setups, setups[0].Tree().Fresh())
}

// oldText is nil for a file that was not there.
func (c Change) oldText() *string {
	if c.Created {
		return nil
	}
	return &c.Old.Text
}

func failure(c Change, err error) error {
	return fmt.Errorf("%s: %w", c.Old.Path, workspace.Cause(err))
}

func (w *Writer) write(job Job, draft *Draft) (Receipt, error) {
	receipt := Receipt{Backups: map[string]string{}}
	save := func(c Change) error {
		if !c.Created && !c.Disposable {
			backup, err := w.backUp(c, job.Setups[0])
			if err != nil {
				return fmt.Errorf("%s was not changed, since its backup failed: %w", c.Old.Path, err)
			}
			receipt.Backups[c.Old.Real] = backup
		}
		if err := w.replace(c.Old.Real, c.oldText(), &c.New); err != nil {
			return failure(c, err)
		}
		return nil
	}
	var written []Change
	for _, c := range draft.Changes {
		if c.IsRecord {
			continue
		}
		if err := save(c); err != nil {
			return receipt, errors.Join(err, w.rollBack(written))
		}
		written = append(written, c)
	}
	setups := reread(job.Setups)
	if w.before("verify") != nil || job.Verify != nil && !job.Verify(setups) || !slices.EqualFunc(setups, draft.Setups, sameAgents) {
		return receipt, cmp.Or(w.rollBack(written), ErrVerification)
	}
	for _, c := range draft.Changes {
		if c.IsRecord {
			receipt.RecordErr = errors.Join(receipt.RecordErr, save(c))
		}
	}
	return receipt, nil
}

func sameAgents(a, b *opencode.Setup) bool {
	return slices.EqualFunc(a.Agents, b.Agents, func(x, y *opencode.Agent) bool { return x.ID == y.ID && slices.EqualFunc(x.Rules, y.Rules, sameRule) })
}

func (w *Writer) rollBack(written []Change) error {
	var failed error
	for _, c := range written {
		if err := w.replace(c.Old.Real, &c.New, c.oldText()); err != nil {
			failed = errors.Join(failed, fmt.Errorf("the old text could not be put back, but is in the backup: %w", failure(c, err)))
		}
	}
	return failed
}
