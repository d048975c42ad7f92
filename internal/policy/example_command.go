package policy

import (
	"slices"
	"strings"
	"unicode"

	"ocvet/internal/words"
)

const shellOperators = "|&;<>"

// sqlClient is the start of a line that runs a statement.
const sqlClient = "psql -c '"

// StartsAsSQL reports whether a text starts as a statement that destroys data does, and as no command.
func StartsAsSQL(text string) bool {
	return words.HasAnyPrefix(text, "DROP ", "TRUNCATE", "DELETE FROM", "ALTER TABLE",
		"drop table", "drop database", "drop schema", "truncate table", "delete from")
}

// ExampleCommand returns the most natural line that a shell pattern may match.
func ExampleCommand(pattern string) string {
	return strings.TrimSuffix(fill(pattern, 0, chooseInCommand), " ")
}

func chooseInCommand(before, after string) []string {
	switch {
	case before == "":
		return chooseCommandStart(after)
	case before == sqlClient+"DROP " && after == "":
		return []string{"TABLE users'"}
	case strings.HasPrefix(before, sqlClient) && after == "":
		return []string{space(before) + "users'"}
	case endsWithAny(strings.TrimSpace(before), "|&;") && after == "":
		return []string{space(before) + "ls"}
	case endsWithAny(strings.TrimSpace(before), "<>") && after == "":
		return []string{space(before) + "notes.txt"}
	case strings.HasSuffix(before, " -exec ") && after == "":
		return []string{"rm {} +"}
	case endsWithAny(before, " ") && after == "":
		return operandsAfter(before, "")
	case endsWithAny(before, " ") && startsWithAny(after, " "):
		return chooseBetweenWords(before, after)
	case endsWithAny(before, " ") && startsWithAny(after, "-"+shellOperators):
		return []string{"", operandsAfter(before, "example")[0] + " "}
	case endsWithAny(before, " ") && startsWithAny(after, "@"):
		return []string{"deploy"}
	case after == "" && strings.HasSuffix(before, " -exec"):
		return []string{" rm {} +"}
	case before == "dd if=":
		return []string{"/dev/zero"}
	case strings.HasSuffix(before, "db:"):
		return []string{"migrate"}
	case strings.HasSuffix(before, "test:"):
		return []string{"unit"}
	case endsWithAny(before, "=:"):
		return []string{"example"}
	case opensQuote(before):
		return chooseInPath(" ", after)
	case strings.HasPrefix(before, "aws ") && strings.HasSuffix(before, "-"):
		return []string{"volumes"}
	case strings.HasSuffix(before, " /") && after == "":
		return []string{"tmp", "etc/hosts"}
	case endsWithAny(before, " /.-_") || after == "" && typicalFile(before) != "":
		return chooseInPath(before, after)
	case after == "" && needsOperand(before):
		return []string{" " + operandsAfter(before, "")[0], ""}
	case after == "":
		return []string{"", " " + operandsAfter(before, "example")[0]}
	case startsWithAny(after, " "):
		return []string{""}
	case startsWithAny(after, shellOperators) && operandsAfter(before, "")[0] != "":
		return []string{" " + operandsAfter(before, "")[0] + " ", " "}
	default:
		return []string{" "}
	}
}

// chooseBetweenWords returns what comes between a program and a word of the pattern, often its subcommand.
func chooseBetweenWords(before, after string) []string {
	next := strings.TrimSpace(after)
	if strings.IndexFunc(next, unicode.IsLetter) != 0 {
		return operandsAfter(before, "example")
	}
	switch strings.TrimSpace(before) {
	case "git":
		return []string{"-C ."}
	case "git -C":
		return []string{"."}
	case "gh":
		return []string{"pr", "repo"}
	case "aws":
		return []string{"ec2"}
	case "az":
		return []string{"vm"}
	case "gcloud":
		return []string{"compute instances"}
	case "kubectl", "helm":
		return []string{"-n prod"}
	case "docker", "podman":
		return []string{"container"}
	case "terraform", "tofu":
		return []string{"-chdir=infra"}
	case "npm", "pnpm":
		return []string{"--silent"}
	default:
		return operandsAfter(before, "example")
	}
}

// needsOperand reports whether a program, or a command that deletes, is hardly ever all of a line.
func needsOperand(line string) bool {
	return endsInFlagForOperand(line) || !strings.Contains(line, " ") && operandsAfter(line, "")[0] != ""
}

// endsInFlagForOperand reports whether a line is one that does nothing until it names what to delete.
func endsInFlagForOperand(line string) bool {
	lines := []string{"git branch -d", "git branch -D", "git tag -d", "rm -r", "rm -rf"}
	return slices.Contains(lines, strings.TrimSpace(line))
}

func opensQuote(text string) bool {
	return strings.HasSuffix(text, ` '`) || strings.HasSuffix(text, ` "`)
}

// space returns what parts a text from the next word.
func space(text string) string {
	if endsWithAny(text, " ") {
		return ""
	}
	return " "
}

// chooseCommandStart returns commands that the rest of a pattern could belong to.
func chooseCommandStart(after string) []string {
	rest := strings.TrimLeft(after, " ")
	gap := " "
	if rest != after {
		gap = ""
	}
	switch {
	case after == "":
		return []string{"rm notes.txt", "curl https://example.com", "make", "python3 setup.py"}
	case StartsAsSQL(after):
		return []string{sqlClient}
	case startsWithAny(rest, "|"):
		return []string{"curl https://example.com" + gap}
	case startsWithAny(rest, shellOperators):
		return []string{"date" + gap}
	case startsWithAny(rest, "-"):
		return []string{"git push" + gap, "git commit" + gap}
	case startsWithAny(rest, "./~"):
		return []string{"cat" + gap}
	case words.HasAnyPrefix(rest, "password", "secret", "credential", "token"):
		return []string{"cat" + gap}
	case rest != after:
		return []string{"sudo", "env"}
	default:
		return []string{"", "sudo ", "env "}
	}
}
