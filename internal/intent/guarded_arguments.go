package intent

import (
	"strings"

	"ocvet/internal/policy"
)

// This file knows the arguments that people restrict wherever they stand, and the commands that do harm with each.

// commandsWith returns the commands that may well get an argument, or nil if people do not guard against it.
func commandsWith(argument string) []string {
	switch argument {
	case "--force":
		return []string{
			"git", "git push", "git checkout", "git clean", "npm", "npm publish", "kubectl", "kubectl apply",
			"kubectl delete", "kubectl replace", "helm", "helm upgrade", "rm",
		}
	case "--force-with-lease", "--mirror":
		return []string{"git", "git push"}
	case "main", "master":
		return []string{"git push origin"}
	case "--no-verify":
		return []string{"git", "git commit", "git merge", "git push"}
	case "--amend":
		return []string{"git", "git commit"}
	case "--hard":
		return []string{"git", "git reset"}
	case "--delete":
		return []string{"git", "git branch", "git push", "git tag", "rsync", "aws s3", "aws s3 sync"}
	case "--global":
		return []string{"git config", "npm", "npm i", "npm install", "pnpm", "pnpm add", "bun add"}
	case "--admin":
		return []string{"gh", "gh pr", "gh pr merge"}
	case "-rf":
		return []string{"rm"}
	case "--in-place":
		return []string{"sed"}
	case "-exec", "-execdir", "-delete":
		return []string{"find"}
	case "--privileged":
		return []string{"docker", "docker exec", "docker run", "podman", "podman exec", "podman run"}
	case "-auto-approve", "--auto-approve":
		return []string{"terraform", "terraform apply", "terraform destroy", "tofu", "tofu apply", "tofu destroy"}
	default:
		return commandsWithPhrase(argument)
	}
}

// commandsWithPhrase is for the arguments that end in many ways.
func commandsWithPhrase(argument string) []string {
	flag, value, _ := strings.Cut(strings.Replace(argument, "=", " ", 1), " ")
	switch {
	case policy.StartsAsSQL(argument):
		return []string{"mysql", "psql", "sqlite3"}
	case (flag == "-X" || flag == "--method") && value != "GET":
		return []string{"curl", "gh api"}
	case (flag == "-n" || flag == "--namespace" || flag == "--context") && strings.HasPrefix(value, "prod"):
		return []string{
			"kubectl", "kubectl apply", "kubectl delete", "kubectl exec", "kubectl patch", "kubectl rollout",
			"kubectl scale", "helm", "helm install", "helm uninstall", "helm upgrade",
		}
	default:
		return nil
	}
}
