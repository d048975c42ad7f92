package fixes

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"ocvet/internal/hosttest"
	"ocvet/internal/opencode"
)

const (
	rule       = `{ "action": "shell", "resource": "rm *", "effect": "deny" }`
	duplicated = `{ "permissions": [` + rule + `, ` + rule + `] }`
	repaired   = `{ "permissions": [` + rule + `] }`
)

// commit fixes a machine's configs, with a hook before each step.
func commit(t testing.TB, m hosttest.Machine, at func(step string) error) (Receipt, error) {
	w := &Writer{StateDir: m.Path("state"), at: at}
	return w.Commit(Job{
		Setups: []*opencode.Setup{m.Load(t, opencode.V2)},
		Plan:   func(setups []*opencode.Setup) *Draft { return Start(setups...).Repair(analyse, false).Draft },
	})
}

func twoConfigs(t *testing.T) (hosttest.Machine, []string) {
	m := machine(t, files{configName: duplicated, projectName: duplicated})
	return m, []string{m.Path(configName), m.Path(projectName)}
}

func countSteps(t *testing.T) int {
	m, _ := twoConfigs(t)
	steps := 0
	_, err := commit(t, m, func(string) error {
		steps++
		return nil
	})
	must(t, err)
	return steps
}

func checkRecovers(t *testing.T, m hosttest.Machine, paths []string) {
	_, err := commit(t, m, nil)
	must(t, err)
	for _, path := range paths {
		left, _ := filepath.Glob(filepath.Join(filepath.Dir(path), ".*"+tempSuffix))
		if read(t, path) != repaired || left != nil {
			t.Errorf("the next run left %q and %q", read(t, path), left)
		}
	}
}

func TestFailureAtEachStep(t *testing.T) {
	for failing := range countSteps(t) {
		for _, failure := range []error{syscall.ENOSPC, syscall.EROFS} {
			m, paths := twoConfigs(t)
			step := -1
			_, err := commit(t, m, func(string) error {
				step++
				if step == failing {
					return failure
				}
				return nil
			})
			if !errors.Is(err, failure) && !errors.Is(err, ErrVerification) {
				t.Errorf("a failure at step %d gave %v", failing, err)
			}
			for _, path := range paths {
				if text := read(t, path); text != duplicated {
					t.Errorf("a failure at step %d left %q", failing, text)
				}
			}
			checkRecovers(t, m, paths)
		}
	}
}

func TestKillAtEachStep(t *testing.T) {
	if home := os.Getenv("KILL_HOME"); home != "" {
		step := -1
		m := hosttest.Machine{Home: home, Cwd: home + "/project", Env: hosttest.HomeAt(home)}
		_, _ = commit(t, m, func(string) error {
			step++
			if strconv.Itoa(step) == os.Getenv("KILL_STEP") {
				self, _ := os.FindProcess(os.Getpid())
				_ = self.Kill()
				time.Sleep(time.Minute)
			}
			return nil
		})
		return
	}
	for step := range countSteps(t) {
		m, paths := twoConfigs(t)
		child := exec.Command(os.Args[0], "-test.run=^TestKillAtEachStep$")
		child.Env = append(os.Environ(), "KILL_HOME="+m.Home, "KILL_STEP="+strconv.Itoa(step))
		if child.Run() == nil {
			t.Fatalf("the process lived past step %d", step)
		}
		for _, path := range paths {
			if text := read(t, path); text != duplicated && text != repaired {
				t.Errorf("a kill at step %d left %q", step, text)
			}
		}
		checkRecovers(t, m, paths)
	}
}

func TestAnotherProgramWritesFirst(t *testing.T) {
	const theirs = `{ "share": "disabled" }`
	m := machine(t, files{configName: duplicated})
	_, err := commit(t, m, func(step string) error {
		if step == "rename" {
			m.Write(t, configName, theirs)
		}
		return nil
	})
	if !errors.Is(err, ErrChanged) || read(t, m.Path(configName)) != theirs {
		t.Errorf("got %v and %q", err, read(t, m.Path(configName)))
	}
}

func TestLinkModeAndBackup(t *testing.T) {
	hosttest.NeedUnix(t, "it needs file modes")
	m := (&hosttest.Case{
		Files: files{"dotfiles/real.jsonc": duplicated},
		Links: files{configName: "../../dotfiles/real.jsonc"},
	}).LayOut(t)
	target := m.Path("dotfiles/real.jsonc")
	must(t, os.Chmod(target, 0o640))
	receipt, err := commit(t, m, nil)
	must(t, err)
	if _, err := os.Readlink(m.Path(configName)); err != nil {
		t.Errorf("the link is gone: %v", err)
	}
	backup := receipt.Backups[target]
	for path, want := range map[string]fs.FileMode{target: 0o640, backup: 0o600, filepath.Dir(backup): 0o700} {
		info, err := os.Lstat(path)
		must(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
		}
	}
	gitignore := filepath.Join(filepath.Dir(backup), ".gitignore")
	for path, want := range (files{target: repaired, backup: duplicated, gitignore: "*\n"}) {
		if text := read(t, path); text != want {
			t.Errorf("%s holds %q, want %q", path, text, want)
		}
	}
}

func TestRewriteMovesAFileOrNothing(t *testing.T) {
	const oldName, text = ".config/opencode/config.json", "{ // kept\n}"
	for _, failing := range []string{"verify", ""} {
		m := machine(t, files{oldName: text})
		plan := func(setups []*opencode.Setup) *Draft {
			s := setups[0]
			draft, err := Start(s).Rewrite([]Change{
				{Old: s.Layers[0].Doc.File, Deleted: true},
				{Old: s.Tree().Stub(s.Tree().Child(s.ConfigDir, "opencode.jsonc")), New: text, Created: true},
			}, opencode.Choice{Generation: opencode.V2}, func(_, _ []*opencode.Setup) error { return nil })
			must(t, err)
			return draft
		}
		w := &Writer{StateDir: m.Path("state"), at: func(step string) error {
			if step == failing {
				return syscall.EIO
			}
			return nil
		}}
		_, err := w.Commit(Job{Setups: []*opencode.Setup{m.Load(t, opencode.V1)}, Plan: plan})
		moved := failing == ""
		hasOld := holds(m.Path(oldName), content{text: text, absent: moved}) == nil
		hasNew := holds(m.Path(configName), content{text: text, absent: !moved}) == nil
		if (err == nil) != moved || !hasOld || !hasNew {
			t.Errorf("failing at %q gave %v; the old file is right: %t, the new one: %t", failing, err, hasOld, hasNew)
		}
	}
}

func TestAFileThatMustStayIsRefusedBeforeAnyWrite(t *testing.T) {
	for want, protect := range map[error]func(path string) error{
		ErrReadOnly:   func(path string) error { return os.Chmod(path, 0o444) },
		ErrHardLinked: func(path string) error { return os.Link(path, path+".twin") },
	} {
		m, paths := twoConfigs(t)
		must(t, protect(paths[1]))
		receipt, err := commit(t, m, nil)
		if _, stateErr := os.Stat(m.Path("state")); stateErr == nil {
			t.Errorf("%v: a lock was taken, which a read-only home would not allow", want)
		}
		if !errors.Is(err, want) || len(receipt.Backups) > 0 || read(t, paths[0]) != duplicated {
			t.Errorf("want %q, got %v with the backups %q", want, err, receipt.Backups)
		}
	}
}
