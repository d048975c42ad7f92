package opencode

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"
	"sync"

	"ocvet/internal/source"
)

//go:embed names/providers.txt
var providerNames string

// CatalogueProviders are the providers whose models OpenCode knows without being told.
var CatalogueProviders = sync.OnceValue(func() []string { return strings.Fields(providerNames) })

// Provider is what the files say of one provider.
type Provider struct {
	ID string
	Entries
}

// Models returns the ids of the models that the files list for it.
func (p Provider) Models() []string {
	var ids []string
	for _, entry := range p.Entries {
		for _, model := range entry.Get("models").Entries() {
			ids = append(ids, model.Name())
		}
	}
	return ids
}

// Option returns a setting of its client, in either dialect, or nil.
func (p Provider) Option(key string) *source.Node {
	return cmp.Or(p.Setting("settings", key), p.Setting("options", key))
}

// Package returns the name of the code that talks to it, in either dialect, or nil.
func (p Provider) Package() *source.Node { return cmp.Or(p.Setting("package"), p.Setting("npm")) }

// Providers returns the providers that the files declare or adjust.
func (s *Setup) Providers() []Provider {
	var providers []Provider
	for _, entries := range s.entriesUnder("provider") {
		providers = append(providers, Provider{ID: entries[0].Name(), Entries: entries})
	}
	return providers
}

// KnowsModelsOf reports whether OpenCode has a provider's models though no file lists them.
func (g *Generation) KnowsModelsOf(provider string) bool {
	return slices.Contains(CatalogueProviders(), provider) || slices.Contains(g.localProviders, provider)
}
