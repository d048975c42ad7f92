package hosttest

import (
	"flag"
	"fmt"
	"testing"
)

var lineCount = flag.Int("lines", 150, "how many random shell lines to try")

// TestRealHostShellLines has everything ask, and compares the prompts for random lines with the model's requests.
func TestRealHostShellLines(t *testing.T) {
	withHost(t, func(h realHost) {
		c := &Case{Host: h.Name, Git: []string{"project"}, Files: map[string]string{
			"project/opencode.json": `{"permission": {"*": "ask"}}`,
			"project/a.txt":         "a",
			"project/sub/b.txt":     "b",
			"outside/s.txt":         "s",
		}}
		m := c.LayOut(t)
		setup := m.Load(t, h.Generation)
		s := h.stage(t, m)
		for seed := *firstSeed; seed < *firstSeed+*lineCount; seed++ {
			call := h.call(h.Shell, newGenerator(h.Name, seed).shellLine(2))
			compareRequests(t, setup, m, call, s.play(Play{Agent: "build", Call: call}))
		}
	})
}

// shellLine returns harmless commands, joined and nested to at most a depth.
func (g *generator) shellLine(depth int) string {
	line := g.shellStatement(depth)
	for g.chance(40) {
		line += g.pick(" && ", " || ", " | ", "; ", "\n") + g.shellStatement(depth)
	}
	return line
}

func (g *generator) shellStatement(depth int) string {
	command := g.pick(
		"echo a", "echo 'a; b' \"c && d\"", "A=1 echo a", "env A=1 echo a", "true", "cat a.txt", "cat ../outside/s.txt",
		"cat ~/outside/s.txt", "head -n 1 ../outside/s.txt", "touch sub/t", "cd .", "cd ../project", "cd \"$PWD\"",
		"export A=1", "unset A", "[ -f a.txt ]", "[[ -f a.txt ]]", "test -f a.txt", "sh -c 'echo a'", "cat <<< a",
		"echo  a\\ b", "ls sub/*")
	if depth > 0 && g.chance(30) {
		around := g.pick("( %s )", "{ %s; }", "echo \"$( %s )\"", "cat <( %s )", "if true; then %s; fi",
			"for i in 1; do %s; done", "echo a $( %s ) b")
		command = fmt.Sprintf(around, g.shellLine(depth-1))
	}
	if g.chance(30) {
		command += g.pick(" > o.txt", " >>o.txt", " 2>&1", " 2>/dev/null", " < a.txt", " >/dev/null 2>&1")
	}
	return command
}
