package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	return hosttest.Machine{Cwd: "../..", Env: hosttest.HomeAt(t.TempDir())}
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
	schema := readFile(t, path)
	if !list.MatchString(schema) {
		t.Fatal("the schema has no list of rules")
	}
	keepCurrent(t, path, list.ReplaceAllString(schema, "${1}"+ids+"${2}"))
}

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(\\$ ocvet [^\n]*)\n.*?```")
	localLink    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor  = regexp.MustCompile(`[^a-z0-9_ -]`)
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
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/rules/*.md"} {
		pages, err := filepath.Glob("../../" + pattern)
		must(t, err)
		for _, page := range pages {
			for _, link := range localLink.FindAllStringSubmatch(readFile(t, page), -1) {
				target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
				_, err := os.Stat(target)
				if err != nil || link[2] != "" && !slices.Contains(anchorsIn(readFile(t, target)), link[2]) {
					t.Errorf("%s: nothing is at %s", page, link[0])
				}
			}
		}
	}
}

func anchorsIn(page string) []string {
	var anchors []string
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(title[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
