//go:build bench

package main

import (
	"strings"
)

// commandLines are timed on each size of tree. The skills switched and owned are in all of them.
var commandLines = []string{
	"check", "check --format json", "check --format sarif", "check --format github", "check --format markdown",
	"check --live", "check --fix", "explain read .env", "audit", "audit --format json", "audit --format markdown",
	"diff HEAD", "diff HEAD --format markdown", "list", "list --format json", "inspect switched", "disable switched",
	"enable owned", "deny shell shutdown", "migrate --check", "migrate --diff",
}

func (b bench) commands() {
	columns := []string{"Command"}
	rows := make([][]string, len(commandLines))
	for _, s := range sizes {
		columns = append(columns, s.String())
		dir := b.tree("commands", s)
		commit(dir)
		config := withRules(read(configIn(dir)), listed("shell", "git push *", "allow"),
			listed("skill", "switched", "allow"), listed("skill", "owned", "deny")+" /* skill_management */")
		inV1 := b.tree("v1", s)
		rewriteForV1(inV1)
		for i, line := range commandLines {
			where, timed := dir, b.running(line+" --host v2").writing(configIn(dir), config)
			switch {
			case line == "check --fix":
				timed = timed.writing(configIn(dir), withRules(config, duplicates(500)...))
			case strings.HasPrefix(line, "migrate"):
				where, timed = inV1, b.running(line)
			}
			rows[i] = append(rows[i], measure(where, timed)[0].String())
		}
	}
	header(columns...)
	for i, line := range commandLines {
		row(append([]string{"`" + line + "`"}, rows[i]...)...)
	}
}
