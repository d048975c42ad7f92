package opencode

import (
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
	// Entries are its settings in each file, earliest first.
	Entries []*source.Node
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

// Providers returns the providers that the files declare or adjust.
func (s *Setup) Providers() []Provider {
	var providers []Provider
	places := map[string]int{}
	for _, layer := range s.Layers {
		for _, entry := range layer.inEitherDialect("provider") {
			if _, known := places[entry.Name()]; !known {
				places[entry.Name()] = len(providers)
				providers = append(providers, Provider{ID: entry.Name()})
			}
			provider := &providers[places[entry.Name()]]
			provider.Entries = append(provider.Entries, entry)
		}
	}
	return providers
}

// KnowsModelsOf reports whether OpenCode has a provider's models though no file lists them.
func (g *Generation) KnowsModelsOf(provider string) bool {
	return slices.Contains(CatalogueProviders(), provider) || slices.Contains(g.localProviders, provider)
}

// inEitherDialect returns what a key of V1's holds, and then what its plural does if this generation reads that.
func (l *Layer) inEitherDialect(key string) []*source.Node {
	items := l.KeptIn(l.Setting(key))
	if l.generation.configShape().Uses(key + "s") {
		items = append(items, l.KeptIn(l.Setting(key+"s"))...)
	}
	return items
}
