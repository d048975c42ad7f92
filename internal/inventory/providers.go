package inventory

import (
	"slices"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// This file lists the addresses and the packages of providers.

var (
	addressKeys = []string{"api", "baseURL", "baseUrl", "endpoint", "enterpriseUrl", "resourceName", "url"}
	packageKeys = []string{"npm", "package"}
)

func (l *lister) providers() {
	l.addUnseen(Provider, l.each("provider", "providers"))
	for _, declared := range l.Providers() {
		id := declared.ID
		provider := l.merging(declared.Entries)
		headers := provider.canonicalOf("headers") + provider.get("options").canonicalOf("headers")
		seen := map[string]bool{} // many models can repeat one address
		for _, value := range providerValues(provider) {
			if seen[canonical(value)] || isPackage(value) && isBundled(packageOf(value)) {
				continue
			}
			seen[canonical(value)] = true
			entry := l.addProviderValue(id, value)
			entry.environment = headers
			// Most providers ignore this spelling, so correcting it puts the address to use.
			if value.Name() == "baseUrl" {
				entry.environment += value.Name()
			}
			l.blockIfDenied(entry, opencode.UseProvider, id)
		}
	}
}

// providerValues finds addresses and packages at any depth, since each model can have its own.
func providerValues(object merged) []*source.Node {
	var values []*source.Node
	fields := object.fields()
	for _, key := range sortedKeys(fields) {
		switch value := fields[key].last(); {
		case key == "headers" || key == "body":
		case value.Is(source.Object):
			values = append(values, providerValues(fields[key])...)
		case value.Is(source.Array):
			for _, variant := range fields[key][0].items() {
				values = append(values, providerValues(merged{variant})...)
			}
		case isPackage(value), slices.Contains(addressKeys, key), value.Is(source.Opaque) && holdsAddresses(key):
			values = append(values, value)
		}
	}
	return values
}

func holdsAddresses(key string) bool { return key == "options" || key == "settings" || key == "models" }

func isPackage(value *source.Node) bool { return slices.Contains(packageKeys, value.Name()) }

// packageOf leaves out V2's mark for a package that V1 names plainly.
func packageOf(value *source.Node) string { return strings.TrimPrefix(written(value), "aisdk:") }

func (l *lister) addProviderValue(id string, value *source.Node) *Entry {
	if !isPackage(value) {
		return l.addValue(Provider, id, value)
	}
	spec := packageOf(value)
	entry := l.add(Provider, id, spec, value.Span)
	if isPath(spec) {
		entry.code = func() string { return l.digest(l.locate(strings.TrimPrefix(spec, "file://"))) }
	} else {
		entry.Downloads = []Download{npmPackage(spec)}
	}
	return entry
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
