package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ocvet/internal/hosttest"
)

// TestScripts runs the scripts in testdata. "status N ARGS" runs ocvet and checks
// its exit code. "json PATH VALUE" checks the JSON that it printed.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			home := hosttest.Machine{Env: hosttest.HomeAt(env.WorkDir)}
			env.Vars = slices.Concat(env.Vars, isolation, home.Environ(), []string{"G=.config/opencode"})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": scriptStatus, "json": scriptJSON},
	})
}

func scriptStatus(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("ocvet", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func scriptJSON(ts *testscript.TestScript, _ bool, args []string) {
	for i := 0; i < len(args); i += 2 {
		value := json.RawMessage(ts.ReadFile("stdout"))
		for key := range strings.SplitSeq(args[i], ".") {
			var object map[string]json.RawMessage
			var list []json.RawMessage
			switch index, _ := strconv.Atoi(key); {
			case json.Unmarshal(value, &object) == nil:
				value = object[key]
			case json.Unmarshal(value, &list) == nil && key == "length":
				value = []byte(strconv.Itoa(len(list)))
			case index < len(list):
				value = list[index]
			default:
				value = nil
			}
		}
		var compact bytes.Buffer
		work := ts.Getenv("WORK")
		want := strings.ReplaceAll(args[i+1], work, filepath.ToSlash(work))
		if json.Compact(&compact, value) != nil || strings.Trim(compact.String(), `"`) != want {
			ts.Fatalf("%s is %s, want %s", args[i], value, args[i+1])
		}
	}
}
