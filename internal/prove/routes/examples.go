package routes

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ocvet/internal/catalogue"
	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
)

// anyFile names a file where any will do.
const anyFile = "notes.txt"

// Values that stand for any of their kind. The first that no narrower rule decides is taken.
var (
	anyFiles     = []string{"README.md", "src/main.go", anyFile}
	anyCommands  = []string{"touch ran.txt", "uname -a", "sleep 0"}
	anyAddresses = []string{"https://example.com/", "http://example.org/x"}
)

// Examples returns requests, as they would be typed, that an action's pattern
// is likely to match. There are none for an action that has no routes.
func (s *Search) Examples(action string, pattern *policy.Pattern) []policy.Request {
	var resources []string
	switch action {
	case readAction, editAction:
		resources = s.exampleFiles(pattern)
	case opencode.OutsideAction:
		action = readAction
		resources = exampleOutsideFiles(pattern)
	case fetchAction:
		resources = exampleAddresses(pattern)
	case s.setup.Generation.Shell:
		resources = exampleCommands(pattern)
	}
	requests := make([]policy.Request, len(resources))
	for i, resource := range resources {
		requests[i] = policy.Request{Action: action, Resource: resource}
	}
	return requests
}

// examplesOf is Examples for a pattern that many agents have. The result must not be changed.
func (s *Search) examplesOf(action string, pattern *policy.Pattern) []policy.Request {
	key := exampleKey{action: action, pattern: pattern}
	return lazy.Remember(s.examples, key, func() []policy.Request { return s.Examples(action, pattern) })
}

type exampleKey struct {
	action  string
	pattern *policy.Pattern
}

func (s *Search) exampleFiles(pattern *policy.Pattern) []string {
	if isCatchAll(pattern.String()) {
		return anyFiles
	}
	var files []string
	for _, file := range fileNames(pattern.String()) {
		files = append(files, s.typedPath(file))
	}
	return files
}

// Typed returns what to type to make a request that the rules see.
func (s *Search) Typed(request policy.Request) policy.Request {
	if opencode.IsFileAction(request.Action) {
		request.Resource = s.typedPath(request.Resource)
	}
	return request
}

func (s *Search) typedPath(resource string) string {
	top, start := s.setup.Folders()
	isFull := strings.HasPrefix(resource, "/") || strings.HasPrefix(resource, "~/") || filepath.IsAbs(resource)
	if isFull || !s.setup.Generation.RelativePaths || top == "" || top == start {
		return resource
	}
	return s.setup.ShellName(filepath.Join(top, resource))
}

// fileNames returns paths that a pattern matches, the likeliest first.
func fileNames(pattern string) []string {
	// Outside Windows, such a path would name a folder of the project.
	isForAnotherSystem := strings.Index(pattern, ":/") == len("C") && !filepath.IsAbs(pattern)
	if strings.HasSuffix(pattern, "/") || pattern == "" || isForAnotherSystem {
		return nil
	}
	rest := strings.TrimLeft(pattern, "*")
	if rest == pattern {
		return []string{fillPath(pattern, anyFile), fillPath(pattern, "zz")}
	}
	name := fillPath(strings.TrimPrefix(rest, "/"), anyFile)
	first, _, _ := strings.Cut(name, "/")
	var names []string
	switch {
	case slices.Contains([]string{".ssh", ".aws", ".gnupg", ".kube", ".azure", ".config", ".netrc"}, first):
		names = append(names, "~/"+name)
	case rest[0] == '/':
		names = append(names, "src/"+name)
	case rest[0] != '.' || strings.HasPrefix(rest, ".env") || first != name:
		names = append(names, name)
	}
	return append(names, fillPath("notes"+rest, anyFile), fillPath(pattern, "zz"))
}

var withFillers = strings.NewReplacer(".env.*", ".env.local", "id_*", "id_rsa", "**", "app", "*", "example", "?", "x")

// fillPath replaces a pattern's wildcards. A last name that is all wildcard becomes the file.
func fillPath(pattern, file string) string {
	folder, name := path.Split(pattern)
	if isCatchAll(name) {
		name = file
	}
	if trimmed := strings.TrimRight(name, "*"); !strings.HasSuffix(trimmed, ".") && !strings.HasSuffix(trimmed, "_") {
		name = trimmed
	}
	return withFillers.Replace(folder + name)
}

func exampleOutsideFiles(pattern *policy.Pattern) []string {
	if isCatchAll(pattern.String()) {
		return []string{"~/Documents/" + anyFile, "/opt/" + anyFile}
	}
	return fileNames(pattern.String())
}

func exampleAddresses(pattern *policy.Pattern) []string {
	sample := pattern.Sample()
	switch {
	case isCatchAll(pattern.String()):
		return anyAddresses
	case strings.Contains(sample, "://"):
		return []string{sample}
	default:
		return []string{"https://" + sample}
	}
}

// exampleCommands returns none for a pattern that names no command, such as "*.env*" or "* > *".
func exampleCommands(pattern *policy.Pattern) []string {
	text := pattern.String()
	if isCatchAll(text) {
		return anyCommands
	}
	named := strings.TrimLeft(text, "* ")
	words := strings.Fields(strings.ReplaceAll(strings.TrimRight(named, "* "), "?", "x"))
	if len(words) == 0 || named != text && !catalogue.Judges(named) {
		return nil
	}
	for i, word := range words {
		words[i] = fillWord(word)
	}
	bare := strings.Join(words, " ")
	commands := []string{policy.ExampleCommand(text), bare, bare + " " + anyFile, pattern.Sample()}
	return slices.DeleteFunc(slices.Compact(commands), func(command string) bool { return !pattern.Match(command) })
}

// fillWord replaces the wildcards in one word of a command.
func fillWord(word string) string {
	if strings.HasPrefix(word, "*-") {
		word = word[1:]
	}
	if trimmed := strings.TrimRight(word, "*"); trimmed != "" {
		word = trimmed
	}
	return strings.ReplaceAll(word, "*", "x")
}
