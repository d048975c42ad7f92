//go:build bench

package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

// task is a command, and what to do before each run of it.
type task struct {
	args  []string
	reset func()
}

type timing struct {
	median    time.Duration
	peakMiB   int64
	undecided bool
}

func (t timing) String() string { return fmt.Sprintf("%.1f ms", float64(t.median.Microseconds())/1000) }

func (t timing) over(other timing) float64 { return float64(t.median) / float64(other.median) }

// measure runs the tasks in turn, so that noise falls on all of them alike. The
// first turn warms the caches, and is checked but not counted.
func measure(dir string, tasks ...task) []timing {
	timings, times := make([]timing, len(tasks)), make([][]time.Duration, len(tasks))
	for turn := range *runs + 1 {
		for i, t := range tasks {
			if t.reset != nil {
				t.reset()
			}
			command := exec.Command(t.args[0], t.args[1:]...)
			command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "XDG_STATE_HOME=" + dir + ".state"}
			if turn == 0 {
				// Only the start is read, since a child's peak memory counts from this process's.
				file := value(os.CreateTemp("", "ocvet-output"))
				command.Stdout, command.Stderr = file, file
				_ = command.Run() // findings are no failure
				out := make([]byte, min(value(file.Seek(0, io.SeekEnd)), 1<<20))
				value(file.ReadAt(out, 0))
				check(errors.Join(file.Close(), os.Remove(file.Name())))
				if code := command.ProcessState.ExitCode(); code != 0 && code != 1 || bytes.Contains(out, []byte("_error]")) {
					log.Fatalf("%q failed: %.500s", t.args, out)
				}
				timings[i].undecided = bytes.Contains(out, []byte("undecided"))
				continue
			}
			start := time.Now()
			_ = command.Run() // the first turn was checked
			times[i] = append(times[i], time.Since(start))
			timings[i].peakMiB = max(timings[i].peakMiB, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10)
		}
	}
	for i := range tasks {
		slices.Sort(times[i])
		timings[i].median = times[i][len(times[i])/2]
	}
	return timings
}

func prepare(dir string, args ...string) {
	command := exec.Command(args[0], args[1:]...)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		log.Fatalf("%q: %v\n%s", args, err, out)
	}
}

func commit(dir string) {
	prepare(dir, "git", "init")
	prepare(dir, "git", "add", "--all")
	prepare(dir, "git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.autoDetach=false", "commit", "--quiet", "--message", "Tree")
}
