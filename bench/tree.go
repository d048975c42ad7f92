//go:build bench

package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const global = ".config/opencode"

var (
	verbs = strings.Fields(`audit backup compile export fetch format install lint merge package publish restore scan
		sign upgrade watch`)
	programs = strings.Fields("ansible az bazel bun cargo docker gcloud git go kubectl pnpm uv")
)

func write(path, text string) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
}

func read(path string) string { return string(value(os.ReadFile(path))) }

// generator makes the parts of a tree.
type generator struct {
	*rand.Rand
	skills []string
}

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g generator) prose(length int) string {
	words := make([]string, length)
	for i := range words {
		words[i] = g.pick(verbs...)
	}
	return strings.Join(words, " ")
}

// rule is mostly for commands, as in real configs, and has wildcards in every position.
func (g generator) rule() string {
	program, a, b := g.pick(programs...), g.pick(verbs...), g.pick(verbs...)
	action, resource := "shell", program+" "+a+" "+b+" *"
	switch n := g.IntN(100); {
	case n < 10:
		resource = program + " * --" + a + "*"
	case n < 15:
		resource = "*" + a + "-" + b + "*"
	case n < 27:
		action, resource = "read", "*"+a+"/*."+b
	case n < 37:
		action, resource = "edit", a+"/"+b+"/*"
	case n < 57:
		action, resource = "skill", g.pick(g.skills...)
	case n < 60:
		action, resource = "skill", a+"-"+b+"-*"
	}
	return listed(action, resource, g.pick("allow", "allow", "ask", "deny"))
}

func listed(action, resource, effect string) string {
	return fmt.Sprintf(`{"action": %q, "resource": %q, "effect": %q}`, action, resource, effect)
}

func makeTree(dir string, s size, rng *rand.Rand) {
	g := generator{Rand: rng}
	for i := range s.skills - 2 {
		g.skills = append(g.skills, fmt.Sprintf("%s-%s-%d", g.pick(verbs...), g.pick(verbs...), i))
	}
	for i, id := range append([]string{"switched", "owned"}, g.skills...) {
		folder := filepath.Join(dir, global, "skills", id)
		head := fmt.Sprintf("---\nname: %s\ndescription: Use it to %s.\nlicense: MIT\n---\n", id, g.prose(24))
		write(folder+"/SKILL.md", head+"\n"+g.prose(160+g.IntN(1040))+"\n")
		if i%3 == 0 {
			write(folder+"/references/notes.md", g.prose(300))
		}
	}
	for i := range s.agents {
		text := "---\ndescription: " + g.prose(8) + "\npermissions:\n"
		for range 6 {
			text += "  - " + g.rule() + "\n"
		}
		write(filepath.Join(dir, global, "agents", fmt.Sprintf("agent%d.md", i)), text+"---\n"+g.prose(200)+"\n")
	}
	rules := make([]string, s.rules-1)
	for i := range rules {
		rules[i] = g.rule()
	}
	config := withRules(configOf(listed("shell", "*", "ask")), rules...)
	write(configIn(dir), strings.Replace(config, "{\n", "{\n"+services, 1))
}

// services gives the inventory something to list.
const services = `  "mcp": { "servers": { "docs": { "type": "local", "command": ["npx", "-y", "docs-server"] } } },
  "plugins": ["notifier@1.0.0"],
`

func configIn(dir string) string { return filepath.Join(dir, global, "opencode.jsonc") }

func configOf(rules ...string) string {
	return "{\n  \"permissions\": [\n    " + strings.Join(rules, ",\n    ") + "\n  ]\n}\n"
}

var listedRule = regexp.MustCompile(`"action": "(\w+)", "resource": "([^"]*)", "effect": "(\w+)"`)

// rewriteForV1 puts a tree's rules in V1's dialect, for migrate to work on.
func rewriteForV1(dir string) {
	keyed := func(text string) string {
		patterns := map[string]map[string]string{}
		for _, rule := range listedRule.FindAllStringSubmatch(text, -1) {
			action := strings.Replace(rule[1], "shell", "bash", 1)
			if patterns[action] == nil {
				patterns[action] = map[string]string{}
			}
			patterns[action][rule[2]] = rule[3]
		}
		return string(value(json.MarshalIndent(patterns, "  ", "  ")))
	}
	write(configIn(dir), "{\n  \"permission\": "+keyed(read(configIn(dir)))+"\n}\n")
	for _, agent := range value(filepath.Glob(filepath.Join(dir, global, "agents", "*.md"))) {
		write(agent, "---\npermission: "+keyed(read(agent))+"\n---\nHelp.\n")
	}
}

// deadDenies returns denies, each with an allow after it that covers it.
func deadDenies(count int) []string {
	var rules []string
	for i := range count {
		program := fmt.Sprintf("site%d", i)
		rules = append(rules, listed("shell", program+" drop *", "deny"), listed("shell", program+" *", "allow"))
	}
	return rules
}

// withRules adds rules at the end of a config's list.
func withRules(config string, rules ...string) string {
	return strings.Replace(config, "\n  ]", ",\n    "+strings.Join(rules, ",\n    ")+"\n  ]", 1)
}

func duplicates(count int) []string {
	var rules []string
	for i := range 2 * count {
		rules = append(rules, listed("shell", fmt.Sprintf("tool%d *", i/2), "deny"))
	}
	return rules
}

// tangled returns pairs of rules whose automaton doubles with each ?.
func tangled(count int) []string {
	var rules []string
	for i := range count {
		tail := strings.Repeat("?", 24) + strconv.Itoa(i)
		rules = append(rules, listed("shell", strings.Repeat("*a", 20)+tail, "deny"))
		rules = append(rules, listed("shell", "*a"+tail, "allow"))
	}
	return rules
}
