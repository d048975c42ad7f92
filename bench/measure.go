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

// writing returns the task with a file that is written anew before each run.
func (t task) writing(path, text string) task {
	t.reset = func() { write(path, text) }
	return t
}

func (t task) command(dir string) *exec.Cmd {
	if t.reset != nil {
		t.reset()
	}
	command := exec.Command(t.args[0], t.args[1:]...)
	command.Dir, command.Env = dir, environment(dir)
	return command
}

func environment(home string) []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_STATE_HOME=" + home + ".state"}
}

// timing holds the medians of a task. Its CPU time includes that of git.
type timing struct {
	wall, cpu time.Duration
	peakMiB   int64
	undecided bool
}

func (t timing) String() string { return milliseconds(t.wall) }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func mebibytes(count int64) string { return fmt.Sprintf("%d MiB", count) }

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// measure runs the tasks in turn, so that noise falls on all of them alike.
func measure(dir string, tasks ...task) []timing {
	timings := make([]timing, len(tasks))
	for i, t := range tasks {
		timings[i].undecided = bytes.Contains(warmUp(t.command(dir)), []byte("undecided"))
	}
	walls, cpus := make([][]time.Duration, len(tasks)), make([][]time.Duration, len(tasks))
	for range *runs {
		for i, t := range tasks {
			command := t.command(dir)
			start := time.Now()
			_ = command.Run() // the warm-up was checked
			walls[i] = append(walls[i], time.Since(start))
			state := command.ProcessState
			cpus[i] = append(cpus[i], state.UserTime()+state.SystemTime())
			timings[i].peakMiB = max(timings[i].peakMiB, state.SysUsage().(*syscall.Rusage).Maxrss>>10)
		}
	}
	for i := range tasks {
		timings[i].wall = median(walls[i])
		timings[i].cpu = median(cpus[i])
	}
	return timings
}

// warmUp fills the caches, and stops the benchmark if the command does not do its work. It
// returns only the start of the output, since a child's peak memory counts from this process's.
func warmUp(command *exec.Cmd) []byte {
	file := value(os.CreateTemp("", "ocvet-output"))
	command.Stdout, command.Stderr = file, file
	_ = command.Run() // findings are no failure
	out := make([]byte, min(value(file.Seek(0, io.SeekEnd)), 1<<20))
	value(file.ReadAt(out, 0))
	check(errors.Join(file.Close(), os.Remove(file.Name())))
	isRefusal := bytes.HasPrefix(out, []byte("error: ")) || bytes.Contains(out, []byte("\nerror: "))
	if code := command.ProcessState.ExitCode(); code != 0 && code != 1 || isRefusal {
		log.Fatalf("%q failed: %.500s", command.Args, out)
	}
	return out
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
	prepare(dir, "git", "-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.autoDetach=false",
		"commit", "--quiet", "--message", "Tree")
}
