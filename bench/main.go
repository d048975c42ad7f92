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
	"slices"
	"strconv"
	"strings"
	"time"
)

const peerPackage = "skill-check@1.2.0"

var (
	seed = flag.Uint64("seed", uint64(time.Now().Unix()), "the seed of the trees")
	runs = flag.Int("runs", 11, "how often to run each command")
	keep = flag.String("dir", "", "make the trees in this folder, and keep them")
	only = flag.String("only", "peer,commands,proofs,clutter", "the tables to make")
)

// size is how much a tree holds.
type size struct{ skills, rules, agents int }

func (s size) String() string { return fmt.Sprintf("%d, %d", s.skills, s.rules) }

var sizes = []size{{30, 30, 7}, {1000, 200, 7}, {10_000, 700, 7}}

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
	tables := map[string]func(){"peer": b.besidePeer, "commands": b.commands, "proofs": b.proofs, "clutter": b.clutter}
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

func (b bench) tree(name string, s size) string {
	dir := filepath.Join(b.dir, fmt.Sprintf("%s-%d-%d", name, s.skills, s.rules))
	check(os.RemoveAll(dir))
	makeTree(dir, s, rand.New(rand.NewPCG(*seed, uint64(s.skills))))
	return dir
}

func (b bench) besidePeer() {
	prepare(b.dir, "npm", "install", "--prefix", b.dir, peerPackage)
	peer := filepath.Join(b.dir, "node_modules", ".bin", "skill-check")
	fmt.Println("\n| Skills, rules | Floor | skill-check | ocvet check | Times faster | Of the floor | Memory |\n|---|---|---|---|---|---|---|")
	for _, s := range sizes {
		dir := b.tree("peer", s)
		t := measure(dir, task{args: []string{"find", ".", "-name", "SKILL.md", "-exec", "cat", "{}", "+"}},
			task{args: []string{peer, "check", ".config/opencode", "--no-security-scan", "--format", "json"}}, task{args: []string{b.ocvet, "check"}})
		fmt.Printf("| %s | %s | %s | %s | %.1f | %.2f | %d MiB |\n", s, t[0], t[1], t[2], t[1].over(t[2]), t[2].over(t[0]), t[2].peakMiB)
	}
}

func (b bench) commands() {
	lines := []string{
		"check", "check --format json", "check --format sarif", "check --format github", "check --live", "list", "list --format json", "inspect SKILL",
		"explain shell git", "audit", "audit --format json", "diff HEAD", "diff HEAD --format markdown", "disable SKILL", "enable OWNED", "check --fix",
	}
	rows, header := make([]string, len(lines)), "| Command"
	for _, s := range sizes {
		header += " | " + s.String()
		dir := b.tree("commands", s)
		commit(dir)
		config := filepath.Join(dir, global, "opencode.jsonc")
		text := withRules(string(value(os.ReadFile(config))), `{"action": "shell", "resource": "git push *", "effect": "allow"}`,
			`{"action": "skill", "resource": "switched", "effect": "allow"}`, `{"action": "skill", "resource": "owned", "effect": "deny"} /* skill_management */`)
		for i, line := range lines {
			own := text
			if line == "check --fix" {
				own = withRules(text, duplicates(500)...)
			}
			args := strings.Fields(strings.NewReplacer("SKILL", "switched", "OWNED", "owned").Replace(line))
			rows[i] += " | " + measure(dir, task{append([]string{b.ocvet, "--host", "v2"}, args...), func() { write(config, own) }})[0].String()
		}
	}
	fmt.Printf("\n%s |\n|---|---|---|---|\n", header)
	for i, line := range lines {
		fmt.Printf("| `%s`%s |\n", strings.NewReplacer("SKILL", "ID", "OWNED", "ID").Replace(line), rows[i])
	}
}

func (b bench) proofs() {
	fmt.Println("\n| Rules, with 20 agents | check | diff, one rule added | diff, a tenth of the effects changed | Undecided |\n|---|---|---|---|---|")
	for _, rules := range []int{700, 7000} {
		dir := b.tree("proofs", size{30, rules, 20})
		commit(dir)
		config := filepath.Join(dir, global, "opencode.jsonc")
		text := string(value(os.ReadFile(config)))
		lines := strings.Split(text, "\n")
		for i := 0; i < len(lines); i += 10 {
			lines[i] = strings.NewReplacer(`"allow"`, `"deny"`, `"deny"`, `"ask"`, `"ask"`, `"allow"`).Replace(lines[i])
		}
		diff := []string{b.ocvet, "diff", "HEAD"}
		t := measure(dir, task{[]string{b.ocvet}, func() { write(config, text) }},
			task{diff, func() { write(config, withRules(text, `{"action": "shell", "resource": "git *", "effect": "allow"}`)) }},
			task{diff, func() { write(config, strings.Join(lines, "\n")) }})
		fmt.Printf("| %d | %s | %s | %s | %t |\n", rules, t[0], t[1], t[2], slices.ContainsFunc(t, func(t timing) bool { return t.undecided }))
	}
	old, current := b.tree("old", size{30, 700, 20}), b.tree("new", size{31, 700, 20})
	unrelated := measure(b.dir, task{args: []string{b.ocvet, "diff", old, current}})[0]
	fmt.Printf("| 700, against 700 others | | | %s | %t |\n", unrelated, unrelated.undecided)
	dir := b.tree("tangled", size{30, 30, 20})
	commit(dir)
	config := filepath.Join(dir, global, "opencode.jsonc")
	write(config, withRules(string(value(os.ReadFile(config))), tangled(100)...))
	t := measure(dir, task{args: []string{b.ocvet}}, task{args: []string{b.ocvet, "diff", "HEAD"}})
	fmt.Printf("| 200 built to blow up | %s | %s | | %t |\n", t[0], t[1], t[0].undecided)
}

func (b bench) clutter() {
	dir := b.tree("clutter", sizes[0])
	for i := range 100_000 {
		write(filepath.Join(dir, "src", strconv.Itoa(i/2000), strconv.Itoa(i/20), strconv.Itoa(i)+".txt"), "")
	}
	commit(dir)
	t := measure(dir, task{args: []string{b.ocvet}}, task{args: []string{"find", ".", "-name", "SKILL.md"}}, task{args: []string{b.ocvet, "diff", "HEAD"}})
	fmt.Printf("\nBeside 100,000 unrelated files in git, check takes %s, find %s and diff %s.\n", t[0], t[1], t[2])
}
