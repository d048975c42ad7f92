//go:build bench

package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// growth compares the CPU time of heavy work with that of a check of the same tree.
func (b bench) growth() {
	header("Work", "check", "The work", "Times", "Memory")
	compare := func(work, dir, arguments string, reset func()) {
		plain, heavy := b.running("check"), b.running(arguments)
		plain.reset, heavy.reset = reset, reset
		t := measure(dir, plain, heavy)
		row(work, milliseconds(t[0].cpu), milliseconds(t[1].cpu), ratio(t[1].cpu, t[0].cpu), mebibytes(t[1].peakMiB))
	}

	faulty := b.tree("faulty", small)
	config := withRules(read(configIn(faulty)), slices.Concat(deadDenies(100), duplicates(100))...)
	compare("`--unsafe-fixes` on 100 dead denies and 100 duplicates in one file", faulty, "--unsafe-fixes",
		func() { write(configIn(faulty), config) })

	nested := filepath.Join(b.dir, "nested")
	write(filepath.Join(nested, ".opencode", "opencode.jsonc"), read(configIn(b.tree("outer", small))))
	compare("`--unsafe-fixes` on 100 projects under one `.opencode`, a dead deny in each", nested, "--unsafe-fixes",
		func() { writeProjects(nested, 100, func(int) []string { return deadDenies(1) }) })

	fleet := b.tree("fleet", small)
	writeProjects(fleet, 1000, func(i int) []string { return []string{taskRule(i)} })
	commit(fleet)
	write(configIn(fleet), withRules(read(configIn(fleet)), listed("shell", "git *", "allow")))
	compare("`diff HEAD` on 1,000 projects after one global edit", fleet, "diff HEAD", nil)

	skills := b.tree("unchanged", large)
	commit(skills)
	write(configIn(skills), withRules(read(configIn(skills)), listed("shell", "git *", "allow")))
	compare("`diff HEAD` with 10,000 unchanged skills", skills, "diff HEAD", nil)
}

func taskRule(i int) string { return listed("shell", fmt.Sprintf("task%d *", i), "allow") }

func writeProjects(dir string, count int, rules func(project int) []string) {
	for i := range count {
		write(filepath.Join(dir, "projects", strconv.Itoa(i), "opencode.jsonc"), configOf(rules(i)...))
	}
}

// proofs shows how the work grows with the rules, and where it gives up.
func (b bench) proofs() {
	header("Rules, with 20 agents", "check", "diff, one rule added", "diff, a tenth of the effects changed", "Undecided")
	for _, rules := range []int{700, 7000} {
		dir := b.tree("proofs", size{skills: 30, rules: rules, agents: 20})
		commit(dir)
		path, diff := configIn(dir), b.running("diff HEAD")
		config := read(path)
		t := measure(dir,
			b.running("check").writing(path, config),
			diff.writing(path, withRules(config, listed("shell", "git *", "allow"))),
			diff.writing(path, withEveryTenthChanged(config)))
		row(strconv.Itoa(rules), t[0].String(), t[1].String(), t[2].String(), anyUndecided(t))
	}
	dir := b.tree("tangled", size{skills: 30, rules: 30, agents: 20})
	commit(dir)
	write(configIn(dir), withRules(read(configIn(dir)), tangled(100)...))
	t := measure(dir, b.running("check"), b.running("diff HEAD"))
	row("200 built to blow up", t[0].String(), t[1].String(), "", anyUndecided(t))
}

func withEveryTenthChanged(config string) string {
	rotate := strings.NewReplacer(`"allow"`, `"deny"`, `"deny"`, `"ask"`, `"ask"`, `"allow"`)
	lines := strings.Split(config, "\n")
	for i := 0; i < len(lines); i += 10 {
		lines[i] = rotate.Replace(lines[i])
	}
	return strings.Join(lines, "\n")
}

func anyUndecided(timings []timing) string {
	if slices.ContainsFunc(timings, func(t timing) bool { return t.undecided }) {
		return "some"
	}
	return "none"
}
