package migrate

import (
	"cmp"
	"fmt"
	"slices"

	"ocvet/internal/migrate/outline"
	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// compatiblePackage is the one whose unknown options V2 sends in the body.
const compatiblePackage = "@ai-sdk/openai-compatible"

// mergedInto returns the provider that V2 folds another into, with settings of its own making, or "".
func mergedInto(provider string) string {
	switch provider {
	case "azure-cognitive-services":
		return "azure"
	case "google-vertex-anthropic":
		return "google-vertex"
	default:
		return ""
	}
}

// compatibleSettings are the options that do not go in the body.
var compatibleSettings = []string{
	"apiKey", "baseURL", "headers", "body", "extraBody", "timeout", "chunkTimeout", "headerTimeout", "disabled",
	"reasoningEffort", "textVerbosity", "user", "strictJsonSchema",
}

// convertProviderLists turns the lists of enabled and disabled providers into policies.
func (c *converter) convertProviderLists(root *outline.Entry) {
	enabled, disabled := root.Get("enabled_providers"), root.Get("disabled_providers")
	var policies []*outline.Entry
	for _, list := range []*outline.Entry{enabled, disabled} {
		if list != nil && (!list.Node.Is(source.Array) || !outline.Plain(c.layer.Doc, list.Node)) {
			c.leave(list)
			return
		}
	}
	if enabled != nil {
		policies = append(policies, policyRow(opencode.UseProvider, `"*"`, policy.Deny))
	}
	policies = slices.Concat(policies, providerPolicies(enabled, policy.Allow), providerPolicies(disabled, policy.Deny))
	if first := cmp.Or(enabled, disabled); first != nil {
		first.Become(outline.List("", policies...))
		first.Rename("policies")
	}
	if enabled != nil {
		disabled.Remove()
	}
}

func providerPolicies(list *outline.Entry, effect policy.Effect) []*outline.Entry {
	items := list.TakeItems()
	for _, item := range items {
		if item.Node == nil {
			continue
		}
		id := outline.JSON(item.Node)
		if merged := mergedInto(item.Node.Text); merged != "" {
			id = source.Quote(merged)
		}
		item.Become(policyRow(opencode.UseProvider, id, effect))
	}
	return items
}

// policyRow returns a policy whose resource is given in JSON.
func policyRow(action, resource string, effect policy.Effect) *outline.Entry {
	return ruleRow(source.Quote(action), resource, source.Quote(string(effect)))
}

func (c *converter) convertProviders(entry *outline.Entry) {
	for n := range entry.Node.All() {
		isMerged := n.Parent == entry.Node && mergedInto(n.Name()) != ""
		if isMerged || n.Name() == "blockBinding" || n.Is(source.Opaque) {
			c.leave(entry)
			return
		}
	}
	for _, provider := range entry.Children() {
		c.convertProvider(provider)
	}
	entry.Rename("providers")
}

func (c *converter) convertProvider(provider *outline.Entry) {
	for _, model := range provider.Get("models").Children() {
		c.convertProviderModel(model, provider.Node.Get("npm").Str())
	}
	c.retire(provider.Get("id"), note, "")
	c.retire(provider.Get("whitelist"), Looser, `give each model that must not be used "disabled": true`)
	c.convertBlacklist(provider)
	convertPackage(provider.Get("npm"))
	if options := provider.Get("options"); options != nil {
		if options.Node.Get("baseURL") != nil {
			provider.Get("api").Remove()
		}
		provider.Hoist(options, "headers", "body", "setCacheKey")
		options.Rename("settings")
	}
	renameAll(provider, map[string]string{"api": "settings.baseURL"})
	provider.Get("setCacheKey").Rename("compatibility", "supportsPromptCacheKey")
}

func convertPackage(npm *outline.Entry) {
	if npm == nil {
		return
	}
	if !words.HasAnyPrefix(npm.Node.Text, "aisdk:", "@opencode/ai/") {
		npm.Become(outline.Literal("", `"aisdk:`+outline.JSON(npm.Node)[1:]))
	}
	npm.Rename("package")
}

func (c *converter) convertBlacklist(provider *outline.Entry) {
	blacklist := provider.Get("blacklist")
	if blacklist == nil {
		return
	}
	c.remarks = append(c.remarks, remark{
		kind: Looser, subject: "provider", at: blacklist.From, carried: true,
		request: policy.Request{Action: opencode.UseProvider, Resource: provider.Name},
		message: fmt.Sprintf("V2 ignores the blacklist of %q, and offers those models", provider.Name),
	})
	models := blacklist.TakeItems()
	for _, model := range models {
		if model.Node != nil {
			model.Rename(model.Node.Written())
			model.Become(outline.Row(outline.Literal("disabled", "true")))
		}
	}
	blacklist.Become(outline.Object("", models...))
	blacklist.Rename("models")
}

func (c *converter) convertProviderModel(model *outline.Entry, providerPackage string) {
	// V2 works these out for itself.
	for _, name := range []string{"release_date", "attachment", "reasoning", "temperature", "experimental"} {
		if flag := model.Get(name); flag != nil {
			flag.Retire(notOnV2)
		}
	}
	convertStatus(model.Get("status"))
	convertInterleaved(model)
	convertCost(model.Get("cost"))
	inBody := cmp.Or(model.Node.Get("provider", "npm").Str(), providerPackage) == compatiblePackage
	convertVariants(model.Get("variants"), inBody)
	if options := model.Get("options"); options != nil && inBody {
		sortOptions(options, inBody)
		model.Spill(options)
	}
	if own := model.Get("provider"); own != nil {
		convertPackage(own.Get("npm"))
		own.Get("api").Rename("settings", "baseURL")
		model.Spill(own)
	}
	renameAll(model, map[string]string{
		"id": "modelID", "options": "settings", "tool_call": "capabilities.tools", "modalities": "capabilities",
	})
}

func convertStatus(status *outline.Entry) {
	switch {
	case status == nil:
	case status.Node.Text == "deprecated":
		status.Become(outline.Literal("", "true"))
		status.Rename("disabled")
	default:
		status.Retire(notOnV2)
	}
}

func convertInterleaved(model *outline.Entry) {
	switch interleaved := model.Get("interleaved"); {
	case interleaved == nil:
	case interleaved.Node.Is(source.Bool):
		interleaved.Retire(notOnV2)
	case interleaved.Node.Is(source.Object):
		interleaved.Get("field").Rename("reasoningField")
		interleaved.Rename("compatibility")
	default:
		interleaved.Rename("compatibility", "reasoningField")
	}
}

// convertCost makes a list of the prices if there is a second one for long contexts.
func convertCost(cost *outline.Entry) {
	cacheNames := map[string]string{"cache_read": "cache.read", "cache_write": "cache.write"}
	renameAll(cost, cacheNames)
	long := cost.Get("context_over_200k")
	if long == nil {
		return
	}
	renameAll(long, cacheNames)
	tier := outline.Row(outline.Text("type", "context"), outline.Literal("size", "200000"))
	tier.Rename("tier")
	longPrices := outline.Object("", append([]*outline.Entry{tier}, long.TakeItems()...)...)
	long.Remove()
	cost.Become(outline.List("", outline.Object("", cost.TakeItems()...), longPrices))
}

// convertVariants makes a list of the variants, each with its name as its id.
func convertVariants(variants *outline.Entry, inBody bool) {
	if variants == nil {
		return
	}
	for _, variant := range variants.Children() {
		sortOptions(variant, inBody)
		variant.Prepend(outline.Text("id", variant.Name))
	}
	variants.Become(outline.List("", variants.TakeItems()...))
}

// sortOptions puts each option under settings or, if it is for the request, under body.
func sortOptions(options *outline.Entry, inBody bool) {
	for _, option := range options.Children() {
		if inBody && !slices.Contains(compatibleSettings, option.Name) {
			option.Rename("body", option.Name)
		} else {
			option.Rename("settings", option.Name)
		}
	}
}
