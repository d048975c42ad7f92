package analyzers

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// This file is the part of invalid-value about providers that cannot be reached, or have nothing to offer.

// compatiblePackage serves any provider with OpenAI's interface, so it has no address of its own.
const compatiblePackage = "@ai-sdk/openai-compatible"

func (p *Pass) checkProviders() {
	for _, provider := range p.Providers() {
		if !p.isShared(provider.Last().Span) {
			p.checkProviderOptions(provider)
			p.checkProviderIsWhole(provider)
			p.checkLimits(provider)
		}
	}
	for _, layer := range p.freshLayers {
		if list := layer.Setting("enabled_providers"); list.Is(source.Array) && len(list.Items) == 0 && !list.Incomplete {
			p.failsLater(list, "this empty list switches off every provider, so no model can be used",
				"name the providers that you use, or remove the key")
		}
		for _, key := range []string{"enabled_providers", "disabled_providers"} {
			for _, name := range layer.KeptIn(layer.Setting(key)) {
				p.checkProviderName(name, name.Text, "this item changes nothing")
			}
		}
	}
}

// declaresWhole reports whether the files in view say how to reach a provider, and are not additions to others.
func declaresWhole(provider opencode.Provider) bool {
	isIncomplete := func(entry *source.Node) bool {
		models := entry.Get("models")
		return entry.Unknown || models != nil && (models.Incomplete || models.Unknown)
	}
	return provider.Package() != nil && !slices.ContainsFunc(provider.Entries, isIncomplete)
}

// providerNicknames are what people call the providers whose ids are other words.
var providerNicknames = map[string]string{
	"claude": "anthropic", "gemini": "google", "copilot": "github-copilot", "bedrock": "amazon-bedrock",
	"vertex": "google-vertex", "grok": "xai", "zen": "opencode", "chatgpt": "openai", "together": "togetherai",
	"fireworks": "fireworks-ai", "moonshot": "moonshotai",
}

// checkProviderName speaks only of a name that is close to a known one, as the catalogue grows daily.
func (p *Pass) checkProviderName(n *source.Node, id, outcome string) {
	known := slices.Clone(opencode.CatalogueProviders())
	var named string
	for _, provider := range p.Providers() {
		known = append(known, provider.ID)
		if strings.EqualFold(provider.Setting("name").Str(), id) {
			named = provider.ID
		}
	}
	if !isPlain(n) || slices.Contains(known, id) || p.Generation.KnowsModelsOf(id) {
		return
	}
	meant := cmp.Or(named, providerNicknames[id], spelling.Closest(id, known))
	if meant == "" {
		p.checkLocalProvider(n, id)
		return
	}
	f := p.unlessPluginsCould(finding.Finding{
		At:      n.Span,
		Message: fmt.Sprintf("OpenCode knows no provider %q, so %s", id, outcome),
		Advice:  fmt.Sprintf("write %q", meant+strings.ReplaceAll(strings.TrimPrefix(n.Text, id), " ", "")),
		Habit:   "unknown provider",
	})
	// Such a name is no slip, and a global config that is out of sight may well declare it.
	couldBeOwn := providerNicknames[id] != "" || strings.EqualFold(id, meant)
	// Nobody switches off a provider of their own that differs from a known one only in case.
	switchesOff := strings.EqualFold(id, meant) && (n.Parent.Name() == "disabled_providers" || n.Name() == "resource")
	if couldBeOwn && !switchesOff && !p.Live() && len(p.SearchPath.Globals) == 0 {
		f.Level = finding.Note
	}
	p.Report(f)
}

// checkLocalProvider finds a model of a local server that V2 would find by itself, and that V1 must be told of.
func (p *Pass) checkLocalProvider(model *source.Node, id string) {
	seesGlobal := p.Live() || len(p.SearchPath.Globals) > 0
	if !seesGlobal || model.Text == id || !p.Generation.Other().KnowsModelsOf(id) || len(p.Gaps()) > 0 {
		return
	}
	f := p.unlessPluginsCould(finding.Finding{
		At:      model.Span,
		Message: fmt.Sprintf("OpenCode %s knows no provider %q, so this model cannot be used", p.Generation, id),
		Advice:  `declare it under "provider", with its package, its address and this model`,
		Habit:   "undeclared provider",
	})
	if p.Guessed {
		f.Level = finding.Note
	}
	p.Report(f)
}

func (p *Pass) checkProviderOptions(provider opencode.Provider) {
	address := provider.Option("baseURL")
	p.checkAddress(address)
	p.checkMilliseconds(provider.Option("timeout"))
	npm := provider.Package()
	meant := spelling.Closest(npm.Str(), []string{compatiblePackage})
	key := provider.Option("apiKey")
	switch {
	case isPlain(npm) && !strings.HasPrefix(npm.Text, compatiblePackage) && meant != "":
		p.failsLater(npm, "this is not the name of the package, so OpenCode cannot load the provider",
			fmt.Sprintf("write %q", meant))
	case npm.Str() == compatiblePackage && isPlain(address):
		p.checkCompatibleAddress(address)
	case address == nil && isPlain(key) && isSampleKey(key.Text):
		p.reportSampleKey(key)
	}
}

// localServerPorts are those of Ollama and LM Studio, which serve OpenAI's interface under /v1.
var localServerPorts = []string{"11434", "1234"}

func (p *Pass) checkCompatibleAddress(n *source.Node) {
	const endpoint = "/chat/completions"
	address, err := url.Parse(strings.TrimSuffix(n.Text, "/"))
	switch {
	case err != nil:
	case strings.HasSuffix(address.Path, endpoint):
		p.failsLater(n, "OpenCode adds "+endpoint+" to this address, so requests have it twice", "leave it out")
	case address.Path == "" && slices.Contains(localServerPorts, address.Port()):
		p.failsLater(n, "Ollama and LM Studio take these requests only under /v1", "add /v1 to the address")
	}
}

// isSampleKey reports whether a text stands where each user is to put a key.
func isSampleKey(text string) bool {
	return strings.Contains(strings.ToLower(text), "your") || text == "API_KEY"
}

// reportSampleKey is a note in the repo view, since people blank their keys before they publish a config.
func (p *Pass) reportSampleKey(key *source.Node) {
	f := finding.Finding{
		At:      key.Span,
		Level:   finding.Note,
		Message: "OpenCode sends this sample text as the key",
		Advice:  "write {env:NAME} in its place, or leave it out and log in",
		Habit:   "sample key",
	}
	if p.Live() {
		f.Level = finding.Warning
	}
	p.Report(f)
}

// checkProviderIsWhole finds a provider of the user's own that lacks its models or its address.
func (p *Pass) checkProviderIsWhole(provider opencode.Provider) {
	// V2 takes the models of another provider that it is told this one stands for.
	if p.Generation.KnowsModelsOf(provider.ID) || provider.Setting("canonical") != nil {
		return
	}
	hasModels := len(provider.Models()) > 0
	meant := cmp.Or(providerNicknames[provider.ID], spelling.Closest(provider.ID, opencode.CatalogueProviders()))
	f := finding.Finding{At: provider.Entries[0].Head()}
	switch {
	case !hasModels && provider.Package() == nil && meant != "":
		f.Message = fmt.Sprintf("OpenCode knows no provider %q, so these settings reach no model", provider.ID)
		f.Advice = fmt.Sprintf("write %q", meant)
	case !declaresWhole(provider):
		return
	case !hasModels:
		f.Message = fmt.Sprintf("provider %q is not in OpenCode's catalogue and lists no models, so it has none",
			provider.ID)
		f.Advice = `add them, as in "models": {"ID": {}}`
	case p.HasPlugins(): // one that brings a provider brings its address too
		return
	case provider.Package().Str() == compatiblePackage && !slices.ContainsFunc(provider.Entries, mayGiveAddress):
		f.Message = fmt.Sprintf("provider %q has no address, so every request to it fails", provider.ID)
		f.Advice = `add a "baseURL" to its options`
	default:
		return
	}
	p.Report(p.unlessPluginsCould(f))
}

// mayGiveAddress also holds for a key that is misspelt or misplaced, which has a finding of its own.
func mayGiveAddress(entry *source.Node) bool {
	for n := range entry.All() {
		if n.Name() == "api" || n.Kind == source.Opaque || spelling.Closest(n.Name(), []string{"baseURL"}) != "" {
			return true
		}
	}
	return false
}

func (p *Pass) checkLimits(provider opencode.Provider) {
	if p.LastSetting("compaction", "auto").IsFalse() {
		return
	}
	for _, entry := range provider.Entries {
		for _, model := range entry.Get("models").Entries() {
			if limit := model.Get("limit"); p.Generation.LeavesNoRoom(limit) {
				p.Report(finding.Finding{
					At:      limit.Head(),
					Level:   finding.Warning,
					Message: "the output takes up all of this context, so OpenCode V1 compacts after every answer",
					Advice:  `make "output" smaller than "context"`,
					Habit:   "no room in the context",
				})
			}
		}
	}
}
