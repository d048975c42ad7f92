package hosttest

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// allowedCommands are patterns that people allow, plain and loose.
var allowedCommands = []string{
	"cat *", "cat", "cat src/*", "cat *.md", "head *", "head -n 20 *", "tail /tmp/*", "grep *", "grep -rn *", "rg *",
	"sed *", "sed -n *", "awk *", "sort *", "uniq *", "cut *", "diff *", "tr *", "tee *", "cp *", "mv *", "rm *",
	"echo *", "printf *", "find *", "find . -name *", "xargs *", "env *", "en*", "timeout *", "timeout 30 cat *",
	"nice *", "sh *", "bash *", "bash scripts/*", "./ci.sh", "python3 *", "perl *", "make *", "make test", "curl *",
	"git *", "git diff *", "git log *", "git show *", "git * status", "git -C * log *", "* --version", "CI=1 sed *",
	"/bin/cat *", "ls *", "pwd", "git status *", "tar *", "ln *",
}

// guardPatterns are what people restrict to make such an allow safe.
var guardPatterns = []string{
	"*.env*", "cat .env*", "*secrets*", "git -c *", "git -C *", "find *-exec*", "find *-delete*", "sed -i*", "*>*",
	"*touch*", "*tag*", "* ~/*",
}

// routeConfig returns a config, in the dialect that both generations read, with some restrictions and some allows.
func (g *generator) routeConfig() string {
	agents := []string{
		`"review": {"mode": "all", "permission": ` + braced(g.some(70,
			`"edit": "deny"`, `"bash": `+g.shellRules(), `"task": `+g.taskRules(), `"webfetch": "deny"`)) + "}",
		`"locked": {"mode": "primary", "permission": {"edit": "deny", "bash": "deny", "grep": "deny"}}`,
		`"helper": {"mode": "subagent", "permission": ` + braced(g.some(50,
			`"edit": {"*.md": "allow"}`, `"read": "allow"`, `"bash": `+g.shellRules(), `"task": "allow"`)) + "}",
	}
	top := []string{`"bash": ` + g.shellRules(), `"read": {"*.env": "deny", "secrets/*": ` + g.restriction() + "}"}
	top = append(top, g.some(50,
		`"edit": {"README.md": `+g.restriction()+`, "*opencode*": "deny"}`,
		`"grep": `+g.pick(`"ask"`, `{"*": "ask", "TODO*": "allow"}`),
		`"webfetch": `+g.restriction(),
		`"external_directory": `+g.restriction(),
		`"task": `+g.taskRules())...)
	depth := g.pick("1", "1", "2")
	return fmt.Sprintf(`{"permission": %s, "agent": %s, "subagent_depth": %s, "experimental": {"subagent_depth": %s}}`,
		braced(top), braced(agents), depth, depth)
}

func (g *generator) restriction() string { return quote(g.pick("ask", "deny")) }

func (g *generator) taskRules() string {
	return g.pick(`"deny"`, `{"*": "deny", "helper": "allow"}`, `{"general": "ask"}`)
}

func (g *generator) shellRules() string {
	rules := []string{`"*": ` + quote(g.pick("ask", "ask", "ask", "deny", "allow"))}
	for _, pattern := range slices.DeleteFunc(g.some(10, allowedCommands...), isNotInstalled) {
		rules = append(rules, quote(pattern)+`: "allow"`)
	}
	for _, pattern := range append(g.some(15, guardPatterns...), "touch ran*", "git tag *") {
		rules = append(rules, quote(pattern)+": "+g.restriction())
	}
	return braced(rules)
}

func isNotInstalled(pattern string) bool {
	program, _, _ := strings.Cut(pattern, " ")
	_, err := exec.LookPath(program)
	return err != nil && !strings.ContainsAny(program, "*=/")
}
