package intent

import (
	"slices"
	"strings"
	"unicode"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
	"ocvet/internal/policy"
)

var (
	// taskRunners have tasks with a colon in their names, such as test:unit.
	taskRunners = []string{
		"npm", "pnpm", "yarn", "bun", "deno", "mise", "task", "just", "rake", "rails", "nx", "turbo", "php",
		"composer", "mvn", "gradle", "./gradlew", "bundle", "make",
	}
	// runnerSubcommands are a task runner's own words, and never a task.
	runnerSubcommands = []string{"run", "install", "publish", "add", "exec", "uninstall"}
	// withDeepSubcommands have subcommands of several words.
	withDeepSubcommands = []string{"git", "gh", "aws", "az", "gcloud", "kubectl", "go", "cargo", "uv", "terraform"}
	// withSubcommands do nothing without one.
	withSubcommands = append([]string{"npm", "pnpm", "yarn", "bun", "docker", "helm", "pip"}, withDeepSubcommands...)
	// withColonOperands take operands such as host:path and user:group.
	withColonOperands = []string{"scp", "rsync", "chown"}
)

// ProgramOf returns the first word of a shell pattern.
func ProgramOf(pattern string) string {
	program, _, _ := strings.Cut(strings.TrimRight(pattern, "*"), " ")
	return program
}

// lowerProgram undoes the capital that an editor gives the first word of a line.
func lowerProgram(c Context, pattern string) []string {
	if !c.isShell() || pattern == "" || !unicode.IsUpper(rune(pattern[0])) {
		return nil
	}
	meant := strings.ToLower(pattern[:1]) + pattern[1:]
	if !isProgram(ProgramOf(meant)) || policy.StartsAsSQL(pattern) {
		return nil
	}
	return []string{meant}
}

func isProgram(name string) bool { return catalogue.Lookup(name) != nil || IsUselessAlone(name) }

// addClient corrects a statement of SQL, which a line has only as the argument of some program.
func addClient(c Context, pattern string) []string {
	if !c.isShell() || !c.Effect.Restricts() || !policy.StartsAsSQL(pattern) {
		return nil
	}
	return []string{"*" + strings.TrimSuffix(pattern, "*") + "*"}
}

func trimPrompt(c Context, pattern string) []string {
	command, found := strings.CutPrefix(pattern, "$ ")
	if !found || !c.isShell() || !strings.ContainsFunc(command, unicode.IsLetter) {
		return nil
	}
	return []string{command}
}

// addCommand corrects a flag with its arguments, but with nothing for the command before it.
func addCommand(c Context, pattern string) []string {
	if !c.isShell() || !c.Effect.Restricts() || !strings.HasPrefix(pattern, "-") {
		return nil
	}
	return []string{"* " + pattern}
}

// replaceColonStar corrects Claude Code's way to say "with any arguments".
func replaceColonStar(c Context, pattern string) []string {
	command, found := strings.CutSuffix(pattern, ":*")
	if !found || !c.isShell() || strings.Contains(command, "*") || strings.HasSuffix(command, " ") {
		return nil
	}
	words := strings.Fields(command)
	if len(words) == 0 || takesColon(words) {
		return nil
	}
	return []string{command + " *"}
}

// anyArguments matches the ways in which manuals and scripts say "whatever follows".
var anyArguments = lazy.Regexp(` (<[a-z][\w-]*>|\[[a-z]{4,}\]|\.\.\.|\$ARGS|\$ARGUMENTS)(\.\.\.)?$`)

func replaceUsage(c Context, pattern string) []string {
	if !c.isShell() || !strings.ContainsAny(pattern, "<[$") && !strings.HasSuffix(pattern, "...") {
		return nil
	}
	return ifChanged(pattern, anyArguments().ReplaceAllString(pattern, " *"))
}

// takesColon reports whether a colon may really follow the last word of a
// command, as in test:unit, HEAD:main or nginx:latest.
func takesColon(words []string) bool {
	program := words[0]
	last := words[len(words)-1]
	switch {
	case strings.HasSuffix(last, "http") || strings.HasSuffix(last, "https"):
		return true
	case program == "make": // in whose files a colon ends the name
		return false
	case program == "npm" && len(words) == 2: // which runs a task of that kind only after "run"
		return false
	case len(words) > 1 && slices.Contains(taskRunners, program) && !slices.Contains(runnerSubcommands, last):
		return true
	case strings.HasPrefix(last, "-"):
		return false
	case len(words) > 1 && slices.Contains(withColonOperands, program):
		return true
	}
	inSubcommand := len(words) <= 2 || slices.Contains(withDeepSubcommands, program) || words[1] == "compose"
	isPlainWord := strings.Trim(last, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
	return !inSubcommand || !isPlainWord
}

var (
	// shells run what is piped in when they are bare.
	shells = []string{"sh", "bash", "zsh", "fish", "dash"}
	// uselessAlone do nothing without an argument.
	uselessAlone = []string{
		"grep", "rg", "sed", "awk", "cat", "echo", "which", "mkdir", "touch", "cp", "mv", "rm", "curl", "wget", "git",
		"gh", "npm", "npx", "pnpm", "cargo", "go", "docker", "kubectl", "terraform", "git add", "git grep", "git blame",
		"git commit -m", "git checkout", "git switch", "git clone", "npm run", "pnpm run", "bun run", "uv run",
		"go run", "docker compose", "gh api", "head", "tail", "wc", "jq", "pip", "pip install", "git cherry-pick",
	}
	// interactive open a prompt or an editor when they are bare.
	interactive = []string{"python", "python3", "node", "irb", "psql", "mysql", "sqlite3", "git commit"}
	// endWithVerb take what to do as their last word, as in service nginx stop.
	endWithVerb = []string{"service", "rc-service"}
	// scriptNames are what projects call their tasks.
	scriptNames = []string{"dev", "start", "serve", "watch", "preview"}
	// usuallyBare do all of their job without an argument, and are typed so.
	usuallyBare = []string{
		"poweroff", "reboot", "halt", "crontab -r", "crontab -e", "gh auth token", "git stash clear", "history -c",
	}
	// printers show the environment or the history when they are bare.
	printers = []string{"env", "printenv", "set", "export", "declare", "history"}
)

// IsShell reports whether a command is a bare shell.
func IsShell(command string) bool { return slices.Contains(shells, command) }

// IsUselessAlone reports whether a command does nothing without an argument.
func IsUselessAlone(command string) bool { return slices.Contains(uselessAlone, command) }

// IsSplitCommand reports whether some patterns are the words of one command, which lacked its quotes.
func IsSplitCommand(patterns []string) bool {
	verbs := []string{
		"add", "apply", "build", "checkout", "clean", "commit", "delete", "destroy", "diff", "exec", "get", "install",
		"log", "merge", "pr", "publish", "pull", "push", "rebase", "reset", "run", "status", "test", "uninstall",
	}
	return len(patterns) > 1 && HasSubcommands(patterns[0]) && slices.Contains(verbs, patterns[1])
}

// HasSubcommands reports whether a command is a program that does nothing without one.
func HasSubcommands(command string) bool { return slices.Contains(withSubcommands, command) }

// WaitsForAPerson reports whether a command opens a prompt or an editor if it has no argument.
func WaitsForAPerson(command string) bool { return slices.Contains(interactive, command) }

// TakesOverScreen reports whether a program is a pager or an editor, which waits for a person whatever it is given.
func TakesOverScreen(program string) bool {
	return slices.Contains([]string{"less", "more", "nano", "vi", "vim", "nvim", "emacs", "top", "htop"}, program)
}

// IsUsuallyBare reports whether a command, or one task of a project, seldom gets a further argument.
func IsUsuallyBare(command string) bool {
	words := strings.Fields(command)
	isMakeTarget := len(words) == 2 && slices.Contains([]string{"make", "just", "task", "rake"}, words[0])
	isScript := len(words) == 3 && slices.Contains(taskRunners, words[0]) && words[1] == "run"
	return isMakeTarget || isScript || slices.Contains(usuallyBare, command)
}

func addArguments(c Context, pattern string) []string {
	// An allow of one exact command is a common and careful choice.
	isExactAllow := c.Effect == policy.Allow && !IsUselessAlone(pattern) && !WaitsForAPerson(pattern)
	switch {
	case !c.isShell() || isExactAllow || strings.HasSuffix(pattern, "*"):
		return nil
	case strings.HasPrefix(pattern, "-"): // no command starts with a flag
		return []string{"* " + pattern + " *"}
	case strings.HasSuffix(pattern, "="):
		return []string{pattern + "*"}
	case isWholeCommand(pattern), !strings.ContainsFunc(pattern, unicode.IsLetter):
		return nil
	default:
		return []string{strings.TrimSpace(pattern) + " *"}
	}
}

// flagAfterAnything matches a program and its subcommand, then a star, then a flag and the rest.
var flagAfterAnything = lazy.Regexp(`^([a-z][\w-]*(?: [a-z][\w-]*)+) \*( --?[a-zA-Z].*)$`)

// addFlagFirst adds the usual order of words, in which nothing stands for the star.
func addFlagFirst(c Context, pattern string) []string {
	if !c.isShell() || c.Effect == policy.Allow || !strings.Contains(pattern, " * -") {
		return nil
	}
	parts := flagAfterAnything().FindStringSubmatch(pattern)
	if parts == nil {
		return nil
	}
	return []string{pattern, parts[1] + parts[2]}
}

// isWholeCommand reports whether a restriction is evidently about a command with no further argument.
func isWholeCommand(pattern string) bool {
	words := strings.Fields(strings.TrimLeft(pattern, "*"))
	if len(words) == 0 {
		return true
	}
	program := words[0]
	last := words[len(words)-1]
	worksBare := len(words) == 1 && (IsShell(program) || slices.Contains(printers, program))
	hasVerb := len(words) > 2 && slices.Contains(endWithVerb, program)
	// The last word is an operand in rm -rf / and in *.env, but not in ./deploy.sh.
	endsInOperand := last != pattern && strings.ContainsAny(last, "/.~$?=:_")
	// "* dev" is for the scripts of that name, whichever program runs them.
	isLastWord := pattern == "* "+last && slices.Contains(scriptNames, last)
	// The flag is all that is left to say in find / -delete.
	endsAfterRoot := strings.HasPrefix(last, "-") && (slices.Contains(words, "/") || slices.Contains(words, "~"))
	namesProcess := program == "kill" && strings.Trim(last, "0123456789") == ""
	takesNothing := slices.Contains([]string{"--abort", "--continue", "--quit", "--skip", "--version"}, last)
	isComplete := worksBare || hasVerb || isLastWord || endsInOperand || endsAfterRoot || namesProcess
	return isComplete || takesNothing || strings.Contains(last, "*")
}

// IsNuisance reports whether a shell pattern is for a command that people restrict to break an agent's habit.
func IsNuisance(pattern string) bool {
	nuisances := []string{"cd", "git checkout", "git stash", "kill", "killall", "pkill", "sleep"}
	return slices.ContainsFunc(nuisances, func(command string) bool {
		return strings.HasPrefix(strings.TrimRight(pattern, "*")+" ", command+" ")
	})
}
