package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"mvdan.cc/sh/v3/shell"

	"ocvet/analyzers"
	"ocvet/internal/hosttest"
)

// keepCurrent compares a file with what it should hold, or with -update rewrites it.
func keepCurrent(t *testing.T, path, want string) {
	if *update {
		must(t, os.WriteFile(path, []byte(want), 0o644))
	} else if got := readFile(t, path); got != want {
		t.Errorf("run go test ./cmd/ocvet -update:\n%s", diff.Diff(path, []byte(got), "current", []byte(want)))
	}
}

func atRoot(t *testing.T) hosttest.Machine {
	return hosttest.Machine{Cwd: "../..", Env: map[string]string{"HOME": t.TempDir()}}
}

const ruleIndexHead = `# Rules

An **error** means that OpenCode rejects or ignores what was written, or that a restriction is lost. A **warning** is
almost surely not what was meant. A **note** is worth knowing. A rule's page says when it uses another level than its
usual one. ` + "`ocvet rules ID`" + ` prints the same page.

| Rule | Level | Finds |
|---|---|---|
`

func TestRulePages(t *testing.T) {
	index := ruleIndexHead
	for _, a := range analyzers.All() {
		index += fmt.Sprintf("| [%s](%[1]s.md) | %s | %s |\n", a.ID, a.Level, a.Summary)
		keepCurrent(t, "../../docs/rules/"+a.ID+".md", execute(t, atRoot(t), "ocvet", "rules", a.ID).out)
	}
	keepCurrent(t, "../../docs/rules/README.md", index)
}

func TestSettingsSchemaNamesEveryRule(t *testing.T) {
	const path = "../../ocvet.schema.json"
	ids := strings.Join(analyzers.IDs(), "\",\n        \"")
	list := regexp.MustCompile(`("propertyNames": \{ "enum": \[\s*")[a-z]+-[^\]]*("\s*\])`)
	keepCurrent(t, path, list.ReplaceAllString(readFile(t, path), "${1}"+ids+"${2}"))
}

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(\\$ ocvet [^\n]*)\n.*?```")
	localLink    = regexp.MustCompile(`\]\(([^):#]+)[^)]*\)`)
)

// Each console block is run from the root of the repository.
func TestDocsShowRealOutput(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	for _, page := range append(pages, "../../README.md") {
		text := readFile(t, page)
		keepCurrent(t, page, consoleBlock.ReplaceAllStringFunc(text, func(block string) string {
			line := consoleBlock.FindStringSubmatch(block)[1]
			args, err := shell.Fields(strings.TrimPrefix(line, "$ ocvet "), nil)
			must(t, err)
			r := execute(t, atRoot(t), "ocvet", args...)
			if r.exit > 1 {
				t.Errorf("%s: %s", line, r.err)
			}
			return "```console\n" + line + "\n" + r.out + r.err + "```"
		}))
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
