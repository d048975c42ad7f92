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
	return w.Commit(Job{Setups: []*opencode.Setup{load(t, m, opencode.V2)}, Plan: func(setups []*opencode.Setup) *Draft {
		return Start(setups...).Repair(analyse, false).Draft
	}})
}

func twoConfigs(t *testing.T) (hosttest.Machine, []string) {
	m := (&hosttest.Case{Files: map[string]string{configName: duplicated, "project/opencode.json": duplicated}}).LayOut(t)
	return m, []string{m.Path(configName), m.Path("project/opencode.json")}
}

func countSteps(t *testing.T) int {
	m, _ := twoConfigs(t)
	steps := 0
	_, err := commit(t, m, func(string) error { steps++; return nil })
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
				if step++; step == failing {
					return failure
				}
				return nil
			})
			if !errors.Is(err, failure) && !errors.Is(err, ErrVerification) || read(t, paths[0]) != duplicated || read(t, paths[1]) != duplicated {
				t.Errorf("a failure at step %d gave %v, and left %q and %q", failing, err, read(t, paths[0]), read(t, paths[1]))
			}
			checkRecovers(t, m, paths)
		}
	}
}

func TestKillAtEachStep(t *testing.T) {
	if home := os.Getenv("KILL_HOME"); home != "" {
		step := -1
		_, _ = commit(t, hosttest.Machine{Home: home, Cwd: home + "/project", Env: map[string]string{"HOME": home}}, func(string) error {
			if step++; strconv.Itoa(step) == os.Getenv("KILL_STEP") {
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
	m := (&hosttest.Case{Files: map[string]string{configName: duplicated}}).LayOut(t)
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
	m := (&hosttest.Case{Files: map[string]string{"dotfiles/real.jsonc": duplicated}, Links: map[string]string{configName: "../../dotfiles/real.jsonc"}}).LayOut(t)
	target := m.Path("dotfiles/real.jsonc")
	must(t, os.Chmod(target, 0o640))
	receipt, err := commit(t, m, nil)
	must(t, err)
	backup := receipt.Backups[target]
	for path, want := range map[string]fs.FileMode{m.Path(configName): fs.ModeSymlink, target: 0o640, backup: 0o600, filepath.Dir(backup): fs.ModeDir | 0o700} {
		info, err := os.Lstat(path)
		if must(t, err); info.Mode() != want && (want != fs.ModeSymlink || info.Mode().Type() != want) {
			t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
		}
	}
	if read(t, target) != repaired || read(t, backup) != duplicated || read(t, filepath.Join(filepath.Dir(backup), ".gitignore")) != "*\n" {
		t.Error("the file, its backup or the .gitignore has the wrong text")
	}
}
