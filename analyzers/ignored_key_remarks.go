package analyzers

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/opencode"
)

// This file is the part of ignored-key that tells a person's own remark from a setting.

// remarkKey is one word, or a way to reach someone. Other keys of several words, as commandPrefix, read as settings.
var remarkKey = lazy.Regexp(`^(\pL\p{Ll}*|(?i:phone|contact).*)$`)

// settingWords are keys that take text further down in OpenCode's config, or in that of another coding agent.
var settingWords = []string{
	"access", "api", "apikey", "approval", "approvals", "auth", "authorization", "backend", "baseurl", "color",
	"context", "cwd", "default", "directory", "editor", "effort", "endpoint", "engine", "env", "environment", "exclude",
	"extends", "format", "hooks", "host", "hostname", "ignore", "import", "include", "key", "language", "llm", "locale",
	"log", "logging", "memory", "output", "password", "path", "persona", "personality", "port", "preset", "profile",
	"prompt", "proxy", "reasoning", "region", "root", "rules", "sandbox", "secret", "security", "style", "system",
	"telemetry", "temperature", "template", "thinking", "timeout", "token", "type", "url", "variant", "verbosity",
	"workspace",
}

// isRemark reports whether a key that stands for no other is text for people, at the top of a working config.
func isRemark(fact *opencode.UnrecognisedKey) bool {
	n := fact.Problem.Node
	if !fact.Layer.IsConfig() || !n.IsTopLevel() || !isPlain(n) || !remarkKey().MatchString(n.Name()) {
		return false
	}
	word := strings.ToLower(n.Name())
	generation := fact.Layer.Generation()
	readsAsRule := opencode.MeantEffect(n.Text) != "" || slices.Contains(generation.Actions, generation.Action(word)) ||
		slices.Contains([]string{"allow", "ask", "deny"}, word)
	return !readsAsRule && !slices.Contains(settingWords, word) && hasSettings(fact.Layer)
}

// isAnotherProgramsFile reports whether a file has only the name of a config, as a tool's description of OpenCode may.
func isAnotherProgramsFile(layer *opencode.Layer) bool {
	const manyKeys = 6
	root := layer.Doc.Root
	if !layer.IsConfig() {
		return false
	}
	if address := root.Get("$schema").Str(); address != "" {
		isForks := strings.HasPrefix(address, "https://") && !strings.Contains(address, "opencode") &&
			strings.HasSuffix(address, "/config.json")
		return isForks || strings.Contains(address, "json-schema.org") // then the file is a schema itself
	}
	return len(root.Items) >= manyKeys && !hasSettings(layer)
}

// hasSettings reports whether OpenCode knows some top-level key of a config, other than $schema.
func hasSettings(layer *opencode.Layer) bool {
	known := len(layer.Doc.Root.Items)
	if layer.Doc.Root.Get("$schema") != nil {
		known--
	}
	for _, fact := range layer.Facts {
		if key, ok := fact.(*opencode.UnrecognisedKey); ok && key.Problem.Node.IsTopLevel() {
			known--
		}
	}
	return known > 0
}
