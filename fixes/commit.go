package fixes

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/prove"
	"ocvet/internal/workspace"
)

// The ways in which a commit fails, beside an error of the system.
var (
	ErrReadOnly     = errors.New("it is read-only")
	ErrHardLinked   = errors.New("it has another hard link, which would keep the old text; use a symbolic link")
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

// Commit plans, locks, backs up, writes and verifies. It writes all of a draft's
// files or none. It takes no lock unless the plan changes a file.
func (w *Writer) Commit(job Job) (Receipt, error) {
	held := &locks{dir: filepath.Join(w.StateDir, "locks")}
	defer held.release()
	draft := job.Plan(job.Setups)
	for replans := 0; draft != nil && len(draft.Changes) > 0; replans++ {
		// This comes first, since a read-only home has no room for a lock either.
		if err := checkAllReplaceable(draft.Changes); err != nil {
			return Receipt{}, err
		}
		if w.StateDir == "" {
			return Receipt{}, errors.New("there is no folder for locks and backups; set HOME or XDG_STATE_HOME")
		}
		if err := held.cover(draft.Changes); err != nil {
			return Receipt{}, err
		}
		stale := slices.IndexFunc(draft.Changes, Change.isStale)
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

// checkAllReplaceable leaves out the sidecar, without which an edit still works.
func checkAllReplaceable(changes []Change) error {
	for _, c := range changes {
		if c.IsRecord {
			continue
		}
		if err := checkReplaceable(c.Old.Real); err != nil {
			return failure(c, err)
		}
	}
	return nil
}

// reread loads setups again from the disk.
func reread(setups []*opencode.Setup) []*opencode.Setup {
	return opencode.Reload(setups, setups[0].Tree().Fresh())
}

// isStale reports whether the file is no longer as it was read.
func (c Change) isStale() bool { return errors.Is(holds(c.Old.Real, c.before()), ErrChanged) }

func (c Change) before() content { return content{text: c.Old.Text, absent: c.Created} }

func (c Change) after() content { return content{text: c.New, absent: c.Deleted} }

func failure(c Change, err error) error {
	return fmt.Errorf("%s: %w", c.Old.Path, workspace.Cause(err))
}

// write saves a draft whose files are locked.
func (w *Writer) write(job Job, draft *Draft) (Receipt, error) {
	receipt := Receipt{Backups: map[string]string{}}
	var deletions, texts, records []Change
	for _, c := range draft.Changes {
		switch {
		case c.IsRecord:
			records = append(records, c)
		case c.Deleted:
			deletions = append(deletions, c)
		default:
			texts = append(texts, c)
		}
	}
	// Deletions go first: where case does not count, a new name may be an old one.
	files := slices.Concat(deletions, texts)
	for i, c := range files {
		if err := w.save(c, job.Setups[0], receipt.Backups); err != nil {
			return receipt, errors.Join(err, w.rollBack(files[:i]))
		}
	}
	if !w.verify(job, draft) {
		if err := w.rollBack(files); err != nil {
			return receipt, err
		}
		return receipt, ErrVerification
	}
	for _, c := range records {
		err := checkReplaceable(c.Old.Real)
		if err == nil {
			err = w.save(c, job.Setups[0], receipt.Backups)
		}
		receipt.RecordErr = errors.Join(receipt.RecordErr, err)
	}
	return receipt, nil
}

// save backs up one file, notes where, and writes the change.
func (w *Writer) save(c Change, setup *opencode.Setup, backups map[string]string) error {
	if !c.Created && !c.Disposable {
		backup, err := w.backUp(c, setup)
		if err != nil {
			return fmt.Errorf("%s was not changed, since its backup failed: %w", c.Old.Path, err)
		}
		backups[c.Old.Real] = backup
	}
	if err := w.replace(c.Old.Real, c.before(), c.after()); err != nil {
		return failure(c, err)
	}
	return nil
}

// verify reports whether the files, read again, give what the draft has.
func (w *Writer) verify(job Job, draft *Draft) bool {
	if w.before("verify") != nil || job.Verify != nil && !job.Verify(reread(draft.Setups)) {
		return false
	}
	// A few at a time, so that hundreds of projects are not all held twice.
	const atOnce = 32
	for planned := range slices.Chunk(draft.Setups, atOnce) {
		if !slices.EqualFunc(reread(planned), planned, sameAgents) {
			return false
		}
	}
	return true
}

func sameAgents(a, b *opencode.Setup) bool { return slices.EqualFunc(a.Agents, b.Agents, sameAgent) }

func sameAgent(a, b *opencode.Agent) bool {
	return a.ID == b.ID && slices.EqualFunc(a.Rules, b.Rules, prove.SameRule)
}

func (w *Writer) rollBack(written []Change) error {
	var failed error
	for _, c := range slices.Backward(written) {
		if err := w.replace(c.Old.Real, c.after(), c.before()); err != nil {
			err = fmt.Errorf("the old text could not be put back, but is in the backup: %w", failure(c, err))
			failed = errors.Join(failed, err)
		}
	}
	return failed
}
