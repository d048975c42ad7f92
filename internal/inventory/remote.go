package inventory

import (
	"net/netip"
	"slices"
	"strings"

	"ocvet/internal/source"
	"ocvet/internal/words"
)

// This file lists where a config sends code, and where it takes instructions from.

var (
	addressKeys = []string{"api", "baseURL", "baseUrl", "endpoint", "enterpriseUrl", "resourceName", "url"}
	packageKeys = []string{"npm", "package"}
)

func (l *lister) providers() {
	l.addUnseen(Provider, l.each("provider", "providers"))
	for _, declared := range l.Providers() {
		id, provider := declared.ID, l.merging(declared.Entries)
		first := len(l.entries)
		l.providerValues(id, provider)
		// Many models can repeat one address.
		seen := map[string]bool{}
		own := slices.DeleteFunc(l.entries[first:], func(entry *Entry) bool {
			repeated := seen[entry.target]
			seen[entry.target] = true
			return repeated
		})
		l.entries = l.entries[:first+len(own)]
		headers := provider.canonicalOf("headers") + provider.get("options").canonicalOf("headers")
		for _, entry := range own {
			entry.environment = headers
			l.blockIfDenied(entry, "provider.use", id)
		}
	}
}

// providerValues finds addresses and packages at any depth, since each model can have its own.
func (l *lister) providerValues(id string, object merged) {
	fields := object.fields()
	for _, key := range sortedKeys(fields) {
		switch value := fields[key].last(); {
		case key == "headers" || key == "body":
		case value.Is(source.Object):
			l.providerValues(id, fields[key])
		case value.Is(source.Array):
			for _, variant := range fields[key][0].items() {
				l.providerValues(id, merged{variant})
			}
		case slices.Contains(packageKeys, key):
			l.providerPackage(id, value)
		case slices.Contains(addressKeys, key), value.Is(source.Opaque) && holdsAddresses(key):
			l.addValue(Provider, id, value)
		}
	}
}

func holdsAddresses(key string) bool { return key == "options" || key == "settings" || key == "models" }

func (l *lister) providerPackage(id string, value *source.Node) {
	spec := strings.TrimPrefix(written(value), "aisdk:") // V2's mark for a package that V1 names plainly
	if isBundled(spec) {
		return
	}
	entry := l.add(Provider, id, spec, value.Span)
	if isPath(spec) {
		entry.code = func() string { return l.digest(l.locate(strings.TrimPrefix(spec, "file://"))) }
		return
	}
	entry.Downloads = []Download{npmPackage(spec)}
}

var (
	bundledSDKs = []string{
		"alibaba", "amazon-bedrock", "amazon-bedrock/mantle", "anthropic", "azure", "cerebras", "cohere", "deepinfra",
		"gateway", "github-copilot", "google", "google-vertex", "google-vertex/anthropic", "groq", "mistral", "openai",
		"openai-compatible", "perplexity", "togetherai", "vercel", "xai",
	}
	otherBundled = []string{"@openrouter/ai-sdk-provider", "gitlab-ai-provider", "venice-ai-sdk-provider"}
)

// isBundled reports whether a provider's package is part of OpenCode, so that it brings no new code.
func isBundled(spec string) bool {
	sdk, isSDK := strings.CutPrefix(spec, "@ai-sdk/")
	return isSDK && slices.Contains(bundledSDKs, sdk) || slices.Contains(otherBundled, spec) ||
		words.HasAnyPrefix(spec, "@opencode/ai/", "@opencode-ai/ai/")
}

func (l *lister) remoteSources() {
	seen := map[string]bool{}
	for _, list := range l.each("instructions", "skills") {
		for value := range list.All() {
			text := written(value)
			// A placeholder at the start may turn out to be an address.
			mayBeAddress := words.HasAnyPrefix(text, "http://", "https://") || value.Is(source.Opaque) ||
				value.Substituted && strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "{env:HOME}")
			if mayBeAddress && !seen[list.Name()+text] {
				seen[list.Name()+text] = true
				l.addValue(Instructions, list.Name(), value)
			}
		}
	}
	references := l.named(Instructions, l.setting("reference", "references"))
	for _, name := range sortedKeys(references) {
		l.reference(name, references[name].last())
	}
}

// RepositoryOf returns the git repository that a reference names, or nil if it names a local folder.
func RepositoryOf(reference *source.Node) *source.Node {
	repository := reference
	if reference.Is(source.Object) {
		repository = reference.Get("repository")
	}
	if repository == nil || words.HasAnyPrefix(written(repository), ".", "/", "~") {
		return nil
	}
	return repository
}

// reference lists a repository that OpenCode clones for the model to read.
func (l *lister) reference(name string, reference *source.Node) {
	repository := RepositoryOf(reference)
	if repository == nil {
		return
	}
	value := written(repository)
	if branch := reference.Get("branch"); branch != nil {
		value += "#" + written(branch)
	}
	l.add(Instructions, name, value, repository.Span).Downloads = []Download{gitRepository(value)}
}

func (l *lister) sharing() {
	share, autoshare := l.setting("share").last(), l.setting("autoshare").last()
	switch {
	case share != nil && (share.Text != "disabled" || share.Unknown) && share.Text != "manual":
		l.addValue(Share, "share", share).target = written(share)
	case share == nil && autoshare != nil && (autoshare.IsTrue() || autoshare.Unknown):
		l.add(Share, "share", "auto", autoshare.Span)
	}
	if address := l.setting("enterprise").get("url").last(); address != nil {
		l.addValue(Share, "enterprise.url", address)
	}
	server := l.setting("server")
	if hostname := server.get("hostname").last(); hostname != nil && !isLoopback(written(hostname)) {
		l.addValue(Share, "server.hostname", hostname)
	}
	// Announcing the server makes it listen on every interface.
	if mdns := server.get("mdns").last(); mdns != nil && (mdns.IsTrue() || mdns.Unknown) {
		l.add(Share, "server.mdns", "mdns", mdns.Span)
	}
	for _, origin := range server.get("cors").last().Elements() {
		l.addValue(Share, "server.cors", origin)
	}
}

func isLoopback(hostname string) bool {
	address, err := netip.ParseAddr(hostname)
	return hostname == "localhost" || err == nil && address.IsLoopback()
}
