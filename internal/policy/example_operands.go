package policy

import (
	"slices"
	"strings"

	"ocvet/internal/words"
)

// This file knows what people type after the start of a command.

// operandsAfter returns what typically follows the start of a command. With
// nothing known, the first choice is the fallback.
func operandsAfter(start, fallback string) []string {
	isFlag := func(word string) bool { return strings.HasPrefix(word, "-") }
	command := strings.Join(slices.DeleteFunc(strings.Fields(start), isFlag), " ")
	switch command {
	case "git":
		if strings.HasSuffix(start, " -C ") {
			return []string{". push", "."}
		}
		return []string{"push", "commit", "status"}
	case "find":
		return []string{".", "src"}
	case "fd", "ls":
		if fallback == "" {
			return []string{"", "src"}
		}
		return []string{".", "src"}
	case "aws":
		return []string{"s3 ls"}
	case "npm run", "pnpm run", "yarn run", "bun run":
		return []string{"build", "lint"}
	case "gh":
		return []string{"pr merge", "pr list"}
	case "go":
		return []string{"build", "test"}
	case "gradle", "./gradlew", "swift", "dotnet", "mix":
		return []string{"test", "build"}
	case "mvn", "./mvnw", "composer", "bundle", "poetry":
		return []string{"install"}
	case "psql", "mysql":
		return []string{"app"}
	case "pip", "pip3", "uv pip", "brew", "apt", "apt-get":
		return []string{"install example", "list"}
	case "service":
		return []string{"nginx"}
	case "systemctl":
		return []string{"restart nginx", "status"}
	case "git push", "git pull", "git fetch":
		if fallback == "" {
			return []string{"", "origin main"}
		}
		return []string{"origin"}
	case "git commit":
		if strings.HasSuffix(start, "m ") {
			return []string{"fix"}
		}
		return withFallback(fallback, "-m fix")
	case "git reset", "git revert", "git show":
		return withFallback(fallback, "HEAD~1")
	case "git branch", "git tag":
		if endsInFlagForOperand(start) {
			return []string{"old"}
		}
		return withFallback(fallback, "main")
	case "git checkout", "git switch", "git merge", "git rebase":
		return withFallback(fallback, "main")
	case "git add", "git restore", "git rm", "git clean":
		return withFallback(fallback, ".")
	case "git stash":
		return withFallback(fallback, "drop")
	case "chmod":
		return []string{"777 notes.txt"}
	case "chown":
		return []string{"root notes.txt"}
	case "sed":
		return []string{"1d notes.txt"}
	case "awk":
		return []string{"'{print $1}' notes.txt"}
	case "dd":
		return []string{"if=notes.txt"}
	case "uv":
		return []string{"sync", "tree"}
	case "uv run":
		return []string{"pytest"}
	case "npm", "pnpm", "yarn", "bun", "cargo":
		return []string{"publish", "install", "test"}
	case "docker", "podman":
		return []string{"run alpine", "ps"}
	case "kubectl":
		return []string{"delete pod web", "get pods"}
	case "terraform", "tofu":
		return []string{"apply", "plan"}
	case "sudo", "env", "xargs", "timeout", "nohup":
		return []string{"make install", "ls"}
	case "curl", "wget":
		return []string{"https://example.com"}
	case "ssh":
		return []string{"example.com"}
	case "cp", "mv":
		return []string{"notes.txt backup.txt"}
	case "pkill", "killall":
		return []string{"node"}
	case "ln":
		return []string{"notes.txt link.txt"}
	case "rm", "sudo rm", "rmdir", "mkdir":
		return []string{"build", "notes.txt"}
	case "cat", "head", "tail", "less", "touch", "tee", "wc":
		return []string{"notes.txt"}
	case "python", "python3", "node":
		if strings.Contains(start, " -") {
			return []string{fallback, "example"}
		}
		if command == "node" {
			return []string{"index.js"}
		}
		return []string{"setup.py"}
	case "reboot", "poweroff", "halt":
		return []string{"--force"}
	case "shutdown":
		return []string{"now"}
	case "gh api":
		return []string{"user/keys"}
	case "echo", "printf", "grep", "rg":
		return []string{"hello"}
	case "jq":
		return []string{". package.json"}
	default:
		return withFallback(fallback, argumentOfLonger(command))
	}
}

// argumentOfLonger returns a word that may follow a command which already says much of what it does.
func argumentOfLonger(command string) string {
	switch {
	case words.HasAnyPrefix(command, "git push "):
		return "--no-verify"
	case words.HasAnyPrefix(command, "git diff", "git log"):
		return "HEAD~1"
	case command == "git status":
		return "--short"
	case words.HasAnyPrefix(command, "./gradlew ", "gradle ", "mvn ", "./mvnw "):
		return "--offline"
	case words.HasAnyPrefix(command, "php artisan ", "docker system prune"):
		return "--force"
	case words.HasAnyPrefix(command, "cargo ", "pytest", "poetry ", "uv "):
		return "--verbose"
	case words.HasAnyPrefix(command, "go test", "go build", "go vet"):
		return "./..."
	case words.HasAnyPrefix(command, "kubectl ", "helm "):
		return "-n prod"
	case words.HasAnyPrefix(command, "terraform ", "tofu "):
		return "-auto-approve"
	case words.HasAnyPrefix(command, "npm publish", "pnpm publish", "yarn publish"):
		return "--tag next"
	case words.HasAnyPrefix(command, "npm install", "npm i ", "pnpm add", "yarn add", "bun add"):
		return "lodash"
	case words.HasAnyPrefix(command, "npm run ", "pnpm run ", "yarn run ", "bun run "):
		return "--silent"
	case words.HasAnyPrefix(command, "pip install", "pip3 install", "uv add"):
		return "requests"
	case words.HasAnyPrefix(command, "make "):
		return "-j4"
	case words.HasAnyPrefix(command, "gh pr ", "gh issue "):
		return "42"
	case words.HasAnyPrefix(command, "gh auth "):
		return "-h github.com"
	default:
		return "example"
	}
}

// withFallback returns the operand of a command that is also whole without one. It comes first unless none is needed.
func withFallback(fallback, operand string) []string {
	if fallback == "" {
		return []string{"", operand}
	}
	return []string{operand}
}

// wordsBeforeFlag returns what a command needs before a flag makes sense, with a space in front, or "".
func wordsBeforeFlag(command, flag string) string {
	switch {
	case command == "gh" && flag == "--admin":
		return " pr merge"
	case command == "gh pr":
		return " merge"
	case command == "terraform" || command == "tofu":
		return " apply"
	case command == "docker" || command == "podman":
		return " run"
	case command == "kubectl":
		return " delete pod web"
	case command == "kubectl delete":
		return " pod web"
	default:
		return ""
	}
}
