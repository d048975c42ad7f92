package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/policy"
)

// taskRunners have tasks with a colon in their names, such as test:unit.
var taskRunners = []string{"npm", "pnpm", "yarn", "bun", "deno", "mise", "task", "just", "rake", "rails", "nx", "turbo", "php", "composer", "mvn", "gradle", "./gradlew", "bundle", "make"}

var (
	withSubcommands = []string{"git", "gh", "aws", "az", "gcloud", "kubectl", "go", "cargo", "uv", "terraform"}
	withRemotes     = []string{"scp", "rsync", "chown"}
)

func mendColonStar(u usage, pattern string, _ *reading) []string {
	command, found := strings.CutSuffix(pattern, ":*")
	parts := strings.Fields(command)
	if !found || !u.isShell() || len(parts) == 0 || strings.ContainsAny(command[len(command)-1:], " *") || strings.HasSuffix(command, "http") || strings.HasSuffix(command, "https") {
		return nil
	}
	if len(parts) > 1 && slices.Contains(taskRunners, parts[0]) && !slices.Contains([]string{"run", "install", "publish", "add", "exec", "uninstall"}, parts[len(parts)-1]) {
		return nil
	}
	// In an operand, as in HEAD:main or nginx:latest, the colon is meant.
	last := parts[len(parts)-1]
	isSubcommand := len(parts) <= 2 || slices.Contains(withSubcommands, parts[0]) || parts[1] == "compose"
	if strings.Contains(command, "*") || last[0] != '-' && (!isSubcommand || strings.Trim(last, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" || slices.Contains(withRemotes, parts[0]) && len(parts) > 1) {
		return nil
	}
	return []string{command + " *"}
}

// completeAlone are commands that do something else when they are bare: they
// print the environment, or run what is piped in.
var completeAlone = []string{
	"env", "printenv", "set", "export", "declare", "history", "sh", "bash", "zsh", "fish", "dash",
}

func addArguments(u usage, pattern string, r *reading) []string {
	parts := strings.Fields(pattern)
	if !u.isShell() || u.effect == policy.Allow || len(parts) == 0 || strings.HasSuffix(pattern, "*") || strings.HasPrefix(pattern, "*") {
		return nil
	}
	if strings.HasSuffix(pattern, "=") {
		return []string{pattern + "*"}
	}
	// A rule that ends in an operand, as rm -rf / does, is about that very command.
	if last := parts[len(parts)-1]; len(parts) > 1 && strings.ContainsAny(last, "/.~*$?=:") || slices.Contains(completeAlone, pattern) {
		return nil
	}
	r.bare = true
	return []string{strings.TrimSpace(pattern) + " *"}
}
