package main

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ocvet/internal/hosttest"
)

var (
	update = flag.Bool("update", false, "rewrite the rule pages, and the output shown in docs and scripts")
	must   = hosttest.Must
)

func TestMain(m *testing.M) {
	// The stand-in prints no version, so an OpenCode on this machine chooses nothing.
	testscript.Main(m, map[string]func(){"ocvet": main, "opencode": func() {}})
}

// isolation keeps a test process from the machine's git settings, and from the
// second that the race detector waits at each exit.
var isolation = []string{
	"GORACE=atexit_sleep_ms=0", "GIT_CONFIG_NOSYSTEM=1",
	"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@localhost",
	"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@localhost",
}

func isolatedEnviron(m hosttest.Machine) []string {
	return slices.Concat([]string{"PATH=" + os.Getenv("PATH")}, isolation, m.Environ())
}

// result is what a process printed, and its exit code.
type result struct {
	out, err string
	exit     int
}

func execute(t testing.TB, m hosttest.Machine, program string, args ...string) result {
	t.Helper()
	command := exec.Command(program, args...)
	var out, errOut strings.Builder
	command.Dir = m.Cwd
	command.Stdout, command.Stderr = &out, &errOut
	command.Env = isolatedEnviron(m)
	err := command.Run()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return result{out.String(), errOut.String(), command.ProcessState.ExitCode()}
}

func git(t testing.TB, m hosttest.Machine, args ...string) string {
	t.Helper()
	r := execute(t, m, "git", args...)
	if r.exit != 0 {
		t.Fatalf("git %q: %s", args, r.err)
	}
	return strings.TrimSpace(r.out)
}

func commitAll(t *testing.T, m hosttest.Machine) (id string) {
	git(t, m, "add", "--all")
	git(t, m, "commit", "--allow-empty", "--message", "Change")
	return git(t, m, "rev-parse", "HEAD")
}

// ask runs ocvet with --format json, and decodes its answer.
func ask[T any](t testing.TB, m hosttest.Machine, args ...string) T {
	t.Helper()
	var value T
	r := execute(t, m, "ocvet", append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(r.out), &value); err != nil {
		t.Fatalf("ocvet %q: %v\n%s%s", args, err, r.out, r.err)
	}
	return value
}

type findings struct {
	Findings []struct {
		Rule, Level, File, Message string
		Line                       int
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}
