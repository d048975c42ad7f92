//go:build bench

package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"strconv"

	"ocvet/internal/history/historytest"
)

// recordedLines are what the agent ran, each with a number that sets it apart.
var recordedLines = []string{
	"git log -n %d", "git diff HEAD~%d | head -20", "ls src/%d", "npm test -- case%d", "git status --short %d.txt",
}

// history times suggest on databases in which few, or nearly all, of the lines are distinct.
func (b bench) history() {
	const fewNumbers = 20
	header("Recorded calls", "100 distinct lines", "Memory", "Mostly distinct lines", "Memory")
	for _, calls := range []int{1000, 100_000, 1_000_000} {
		cells := []string{strconv.Itoa(calls)}
		for _, numbers := range []int{fewNumbers, 10 * calls} {
			dir := b.tree("history", small)
			commit(dir)
			recordCalls(dir, calls, numbers)
			timed := measure(dir, b.running("suggest --host v2"))[0]
			cells = append(cells, timed.String(), mebibytes(timed.peakMiB))
		}
		row(cells...)
	}
}

func recordCalls(home string, calls, numbers int) {
	g := generator{Rand: rand.New(rand.NewPCG(*seed, uint64(calls)))}
	database := historytest.New(noTest{}, home)
	defer database.Close()
	database.Exec("BEGIN")
	for range calls {
		line := fmt.Sprintf(g.pick(recordedLines...), g.IntN(numbers))
		input := map[string]string{"command": line}
		database.RecordV2(historytest.Call{Folder: home, Agent: "build", Tool: "shell", Input: input})
	}
	database.Exec("COMMIT")
}

// noTest ends the benchmark where a test would fail.
type noTest struct{}

func (noTest) Helper()                {}
func (noTest) Cleanup(func())         {}
func (noTest) Fatal(arguments ...any) { log.Fatal(arguments...) }
