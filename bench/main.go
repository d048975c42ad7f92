//go:build bench

// Bench times ocvet as whole processes, beside its peer and the cost of reading
// the files, on trees that it makes. Run it with: go run -tags bench ./bench
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

var (
	seed = flag.Uint64("seed", uint64(time.Now().Unix()), "the seed of the trees")
	runs = flag.Int("runs", 11, "how often to run each command")
	keep = flag.String("dir", "", "make the trees in this folder, and keep them")
	only = flag.String("only", "peer,commands,growth,proofs,editor,history,clutter", "the tables to make")
)

// size is how much a tree holds.
type size struct{ skills, rules, agents int }

func (s size) String() string { return fmt.Sprintf("%d, %d", s.skills, s.rules) }

var (
	small  = size{skills: 30, rules: 30, agents: 7}
	medium = size{skills: 1000, rules: 200, agents: 7}
	large  = size{skills: 10_000, rules: 700, agents: 7}
	sizes  = []size{small, medium, large}
)

// bench is a scratch folder, and the binary in it.
type bench struct{ dir, ocvet string }

func main() {
	flag.Parse()
	b := bench{dir: *keep}
	if b.dir == "" {
		b.dir = value(os.MkdirTemp("", "ocvet-bench"))
		defer func() { check(os.RemoveAll(b.dir)) }()
	}
	b.ocvet = filepath.Join(b.dir, "ocvet")
	check(os.Setenv("CGO_ENABLED", "0"))
	prepare(".", "go", "build", "-o", b.ocvet, "./cmd/ocvet")
	fmt.Printf("Seed %d, %d cores, the median of %d runs.\n", *seed, runtime.NumCPU(), *runs)
	tables := map[string]func(){
		"peer":     b.besidePeer,
		"commands": b.commands,
		"growth":   b.growth,
		"proofs":   b.proofs,
		"editor":   b.editor,
		"history":  b.history,
		"clutter":  b.clutter,
	}
	for name := range strings.SplitSeq(*only, ",") {
		tables[name]()
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func value[T any](v T, err error) T {
	check(err)
	return v
}

// tree makes a dotfile repository, not yet in git, and returns its folder.
func (b bench) tree(name string, s size) string {
	dir := filepath.Join(b.dir, fmt.Sprintf("%s-%d-%d", name, s.skills, s.rules))
	check(os.RemoveAll(dir))
	makeTree(dir, s, rand.New(rand.NewPCG(*seed, uint64(s.skills))))
	return dir
}

// running is the task of ocvet with some arguments.
func (b bench) running(arguments string) task {
	return task{args: append([]string{b.ocvet}, strings.Fields(arguments)...)}
}

func header(columns ...string) {
	fmt.Println()
	row(columns...)
	fmt.Println("|" + strings.Repeat("---|", len(columns)))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func ratio(a, b time.Duration) string { return fmt.Sprintf("%.2f", float64(a)/float64(b)) }
