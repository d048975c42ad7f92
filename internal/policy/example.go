package policy

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// This file fills in wildcards so that a request reads like a real one. It only
// proposes: whoever shows an example first checks that it proves the point.

// Example returns a request of the scope to show to people.
func (s *Scope) Example() Request { return s.Examples()[0] }

// Examples returns some requests of the scope, the most natural first. The last is its sample.
func (s *Scope) Examples() []Request {
	var examples []Request
	if !s.isJoint() {
		action := s.Action.exampleAction()
		for resource := range fillings(action, s.Resource.String()) {
			if request := (Request{Action: action, Resource: resource}); s.Contains(request) {
				examples = append(examples, request)
			}
		}
	}
	return append(examples, s.Sample())
}

func (p *Pattern) exampleAction() string {
	return fill(p.String(), 0, func(before, after string) []string {
		switch {
		case before == "" && after == "":
			return []string{"some_tool"}
		case strings.HasSuffix(before, "_"):
			return []string{"tool"}
		default:
			return []string{""}
		}
	})
}

// chooser returns what could stand for a star between two texts, the best first.
type chooser func(before, after string) []string

// variants is how many ways of filling in a pattern are tried.
const variants = 4

// fillings yields the ways of filling in a pattern. The first is mostly all that is read.
func fillings(action, pattern string) iter.Seq[string] {
	return func(yield func(string) bool) {
		previous := ""
		for variant := range variants {
			text := fill(pattern, variant, chooserFor(action))
			if isShell(action) {
				text = strings.TrimSuffix(text, " ")
			}
			if (variant == 0 || text != previous) && !yield(text) {
				return
			}
			previous = text
		}
	}
}

// fill replaces each run of stars with the chooser's choice for the variant, or else its last.
func fill(pattern string, variant int, choose chooser) string {
	done, rest, hasStar := strings.Cut(strings.ReplaceAll(pattern, "?", string(filler)), "*")
	for hasStar {
		rest = strings.TrimLeft(rest, "*")
		choices := choose(done, rest)
		var text string
		text, rest, hasStar = strings.Cut(rest, "*")
		done += choices[min(variant, len(choices)-1)] + text
	}
	return done
}

func isShell(action string) bool { return action == "shell" || action == "bash" }

func chooserFor(action string) chooser {
	switch action {
	case "shell", "bash":
		return chooseInCommand
	case "read", "edit":
		return chooseInPath
	case "external_directory":
		return chooseInFolder
	case "webfetch":
		return chooseInURL
	case "subagent", "task":
		return chooseInName("general")
	case "skill", "grep", "glob", "websearch":
		return chooseInName("example")
	default: // other tools ask with a star
		return chooseInName("*")
	}
}

func chooseInName(whole string) chooser {
	return func(before, after string) []string {
		switch {
		case before == "" && after == "":
			return []string{whole, "other"}
		case endsWithAny(before, "-_/.:= ") || startsWithAny(after, "-_/.:="):
			return []string{"example"}
		default:
			return []string{""}
		}
	}
}

// dotNames are whole names, where other texts that start with a dot are extensions.
var dotNames = []string{".env", ".git", ".ssh", ".aws", ".gnupg", ".kube", ".npmrc", ".netrc", ".config", ".opencode"}

func chooseInPath(before, after string) []string {
	startsName := before == "" || endsWithAny(before, "/ ")
	isDotName := slices.ContainsFunc(dotNames, func(name string) bool { return strings.HasPrefix(after, name) })
	switch {
	case before == "" && after == "":
		return []string{"src/main.go", "README.md", "notes.txt"}
	case after == "" && typicalFile(before) != "":
		return []string{typicalFile(before), "notes.txt", "README.md"}
	case startsName && after == "":
		return []string{"notes.txt", "index.js", "README.md"}
	case startsName && startsWithAny(after, "/"):
		return []string{"app", "docs"}
	case startsName && isDotName:
		return []string{"", "app/"}
	case strings.HasSuffix(before, ".env."):
		return []string{"local", "production"}
	case strings.HasSuffix(before, "id_"):
		return []string{"rsa", "ed25519"}
	case startsName && slices.Contains([]string{"md", "json", "txt"}, after): // an extension without its dot
		return []string{"notes."}
	case endsWithAny(before, "."):
		return []string{"txt", "json"}
	case endsWithAny(before, "-_") || startsName && startsWithAny(after, ".-_"):
		return []string{"example", "other"}
	default:
		return []string{"", "", ".txt"}
	}
}

// typicalFile returns what the rest of a well-known path is, or "".
func typicalFile(start string) string {
	folder, name := path.Split(start)
	var usual string
	switch path.Base(folder) {
	case ".ssh":
		usual = "id_ed25519"
	case ".aws":
		usual = "credentials"
	case ".kube", ".git":
		usual = "config"
	case "etc":
		usual = "hosts"
	case "dev":
		usual = "sda"
	}
	if rest, fits := strings.CutPrefix(usual, name); fits {
		return rest
	}
	return ""
}

// chooseInFolder keeps a closing star, as the request for a folder has one.
func chooseInFolder(before, after string) []string {
	switch {
	case before == "" && after == "":
		return []string{"/etc/*", "/opt/*"}
	case after == "" && endsWithAny(before, "/"):
		return []string{"*", "app/*"}
	case after == "":
		return []string{"/*"}
	case before == "":
		return []string{"/opt"}
	default:
		return chooseInPath(before, after)
	}
}

func chooseInURL(before, after string) []string {
	scheme := ""
	if before == "" {
		scheme = "https://"
	}
	switch {
	case before == "" && strings.HasPrefix(after, "://"):
		return []string{"https", "http"}
	case strings.HasSuffix(before, ":") && strings.Contains(before, "://"):
		return []string{"3000"}
	case before != "" && !strings.HasSuffix(before, "://"):
		return []string{"", "page"}
	case after == "":
		return []string{scheme + "example.com/", scheme + "example.org/"}
	case startsWithAny(after, "."):
		return []string{scheme + "www"}
	default:
		return []string{scheme}
	}
}

func startsWithAny(text, chars string) bool {
	return text != "" && strings.ContainsAny(text[:1], chars)
}

func endsWithAny(text, chars string) bool {
	return text != "" && strings.ContainsAny(text[len(text)-1:], chars)
}
