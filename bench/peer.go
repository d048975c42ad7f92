//go:build bench

package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

const peerPackage = "skill-check@1.2.0"

// besidePeer times check in git, where users' trees are, beside the peer and the floor.
func (b bench) besidePeer() {
	prepare(b.dir, "npm", "install", "--prefix", b.dir, peerPackage)
	program := filepath.Join(b.dir, "node_modules", ".bin", "skill-check")
	peer := task{args: []string{program, "check", global, "--no-security-scan", "--format", "json"}}
	floor := task{args: strings.Fields("find " + global + " -name SKILL.md -exec cat {} +")}
	header("Skills, rules", "Floor", "skill-check", "ocvet check", "Times faster", "Of the floor", "Memory",
		"Outside git")
	for _, s := range sizes {
		dir := b.tree("peer", s)
		commit(dir)
		t := measure(dir, floor, peer, b.running("check"), b.running("check "+b.tree("plain", s)))
		floorTime, peerTime, inGit, outsideGit := t[0], t[1], t[2], t[3]
		row(s.String(), floorTime.String(), peerTime.String(), inGit.String(), ratio(peerTime.wall, inGit.wall),
			ratio(inGit.wall, floorTime.wall), mebibytes(inGit.peakMiB), outsideGit.String())
	}
}

// clutter times a small setup in a large repository.
func (b bench) clutter() {
	dir := b.tree("clutter", small)
	for i := range 100_000 {
		write(filepath.Join(dir, "src", strconv.Itoa(i/2000), strconv.Itoa(i/20), strconv.Itoa(i)+".txt"), "")
	}
	commit(dir)
	t := measure(dir, b.running("check"), task{args: strings.Fields("find . -name SKILL.md")}, b.running("diff HEAD"))
	fmt.Printf("\nBeside 100,000 unrelated files in git, check takes %s, find %s and diff %s.\n", t[0], t[1], t[2])
}
