package analyzers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ocvet/internal/finding"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/spelling"
)

// This file is the part of invalid-value about models that cannot be used.

// checkModels looks at every model that a file names, in the smallest setup that has the file.
func (p *Pass) checkModels() {
	providers := p.Providers()
	var models []*source.Node
	for _, layer := range p.freshLayers {
		models = append(models, layer.Setting("model"), layer.Setting("small_model"))
		for _, d := range layer.Declarations {
			models = append(models, d.Entry.Get("model"))
		}
		for _, command := range layer.Commands() {
			models = append(models, command.Entry.Get("model"))
		}
	}
	ignored := map[source.Span]bool{}
	for fact := range opencode.FactsOf[*opencode.IgnoredModel](p.Setup) {
		ignored[fact.At] = true
	}
	for _, model := range models {
		if isPlain(model) && model.Text != "" && !strings.ContainsAny(model.Text, "{$") && !ignored[model.Span] {
			p.checkModel(model, providers)
		}
	}
}

func (p *Pass) checkModel(n *source.Node, providers []opencode.Provider) {
	id, _, _ := strings.Cut(n.Text, "#")
	providerID, model, _ := strings.Cut(id, "/")
	at := slices.IndexFunc(providers, func(provider opencode.Provider) bool { return provider.ID == providerID })
	blocker := p.Gated(policy.Request{Action: opencode.UseProvider, Resource: providerID})
	switch {
	case n.Name() == "small_model" && slices.Contains([]string{"none", "off", "disabled"}, n.Text):
		p.Report(finding.Finding{
			At:      n.Span,
			Level:   finding.Note,
			Message: fmt.Sprintf("OpenCode takes %q for a model that it cannot find, and not for a switch", n.Text),
			Advice:  "name a model, or leave the key out",
		})
	case providerID == "" || model == "":
		p.Report(finding.Finding{
			At:      n.Span,
			Level:   finding.Warning,
			Message: fmt.Sprintf(`OpenCode finds no model %q: it must be "provider/model"`, n.Text),
			Advice:  adviceForModel(n, providers),
			Habit:   "model without provider",
		})
	case blocker != nil:
		p.Report(finding.Finding{
			At:      n.Span,
			Level:   finding.Warning,
			Message: fmt.Sprintf("this model cannot be used, since provider %q is switched off", providerID),
			Advice:  cmp.Or(adviceForListed(n.Text, providers), "choose another model, or let that provider load"),
			Related: finding.Link(blocker.At(), "this switches it off"),
			Habit:   "provider switched off",
		})
	case at >= 0 && p.Generation.ListHiding(providers[at], model) != nil:
		list := p.Generation.ListHiding(providers[at], model)
		p.Report(finding.Finding{
			At:      n.Span,
			Level:   finding.Warning,
			Message: fmt.Sprintf("this model cannot be used, since the %s of its provider hides it", list.Name()),
			Advice:  fmt.Sprintf("choose another model, or change that list, in which its name is %q", model),
			Related: finding.Link(list.Head(), "the list"),
			Habit:   "hidden model",
		})
	case providerID == "anthropic" && isModelAlias(model) && (at < 0 || !slices.Contains(providers[at].Models(), model)):
		p.Report(p.unlessPluginsCould(finding.Finding{
			At:      n.Span,
			Message: fmt.Sprintf("OpenCode finds no model %q: that short name is Claude Code's", n.Text),
			Advice:  adviceForAlias(model),
			Habit:   "model alias",
		}))
	case p.Generation.KnowsModelsOf(providerID):
		if at < 0 || !slices.Contains(providers[at].Models(), model) {
			p.checkModelSpelling(n, providerID, model)
		}
	case at >= 0:
		p.checkListedModel(n, model, providers[at])
	default:
		p.checkProviderName(n, providerID, "this model cannot be used")
	}
}

// checkModelSpelling finds a model of OpenCode's catalogue that is written as no id in it is.
func (p *Pass) checkModelSpelling(n *source.Node, provider, model string) {
	f := finding.Finding{At: n.Span, Habit: "model spelling"}
	var cause string
	switch {
	case !slices.Contains(opencode.CatalogueProviders(), provider):
		return
	case strings.Contains(model, " "):
		cause = "an id has no spaces"
		f.Advice = `write the id, as "opencode models" lists it`
	case provider == "anthropic" && strings.HasSuffix(model, "[1m]"):
		cause = "that ending is Claude Code's"
		f.Advice = "leave out the [1m]"
	case provider == "anthropic" && strings.Contains(model, "."):
		cause = "this provider's ids have hyphens in place of dots"
		f.Advice = fmt.Sprintf("write %q", strings.ReplaceAll(n.Text, ".", "-"))
	default:
		return
	}
	f.Message = fmt.Sprintf("OpenCode finds no model %q: %s", n.Text, cause)
	p.Report(p.unlessPluginsCould(f))
}

// Other coding agents take these in place of a model's id.
var (
	sessionsModel = []string{"inherit", "default", "auto", "current", "parent"}
	modelFamilies = []string{"sonnet", "opus", "haiku"}
)

func isModelAlias(name string) bool {
	return slices.Contains(sessionsModel, name) || slices.Contains(modelFamilies, name)
}

const leaveModelOut = "leave the key out, and the model of the session is used"

func adviceForAlias(name string) string {
	if slices.Contains(sessionsModel, name) {
		return leaveModelOut
	}
	return `write the whole id, as "opencode models" lists it`
}

// adviceForListed is for a text that is all the name of some provider's model. It is "" for any other.
func adviceForListed(text string, providers []opencode.Provider) string {
	for _, provider := range providers {
		if slices.Contains(provider.Models(), text) {
			return fmt.Sprintf("write %q", provider.ID+"/"+text)
		}
	}
	return ""
}

// adviceForModel is for a model that has no provider before it.
func adviceForModel(n *source.Node, providers []opencode.Provider) string {
	if advice := adviceForListed(n.Text, providers); advice != "" {
		return advice
	}
	if n.Text == "" {
		return leaveModelOut
	}
	if opencode.IsMode(n.Text) {
		return `write "mode" for the key`
	}
	if isModelAlias(n.Text) {
		return adviceForAlias(n.Text)
	}
	if model, variant, hasVariant := strings.Cut(n.Text, "#"); hasVariant && strings.Contains(model, "/") {
		return fmt.Sprintf(`write %q, and %q under the key "variant"`, model, variant)
	}
	return `write the whole id with its provider, as "opencode models" lists it`
}

// unlessPluginsCould makes a note of a finding about something that a plugin may add as OpenCode starts.
func (p *Pass) unlessPluginsCould(f finding.Finding) finding.Finding {
	f.Level = finding.Warning
	if p.HasPlugins() {
		f.Level = finding.Note
		f.Message += ", unless a plugin sees to it"
	}
	return f
}

func (p *Pass) checkListedModel(n *source.Node, model string, provider opencode.Provider) {
	listed := provider.Models()
	if len(listed) == 0 || slices.Contains(listed, model) || !declaresWhole(provider) {
		return
	}
	f := finding.Finding{
		At:      n.Span,
		Message: fmt.Sprintf("provider %q lists no model %q, so it cannot be used", provider.ID, model),
		Advice:  `add it to the provider's "models"`,
		Related: finding.Link(provider.Entries[0].Head(), "the provider"),
		Habit:   "unlisted model",
	}
	if meant := spelling.Closest(model, listed); meant != "" {
		f.Advice += fmt.Sprintf(", or write %q", provider.ID+"/"+meant)
	}
	p.Report(p.unlessPluginsCould(f))
}
