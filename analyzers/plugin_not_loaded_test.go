package analyzers_test

import (
	"strings"
	"testing"

	"ocvet/internal/finding"
)

func TestV1LoadsAListedModuleWhosePathStartsWithADot(t *testing.T) {
	// A name that leads nowhere is one warning, and the module that is left unlisted another.
	for listed, want := range map[string]int{".opencode/plugin/bell.mjs": 0, ".opencode/plugin/other.mjs": 2} {
		merged, _ := checkFiles(t, map[string]string{
			"opencode.json":             `{ "permission": {}, "plugin": ["` + listed + `"] }`,
			".opencode/plugin/bell.mjs": "export const Bell = async () => ({})",
		})
		if got := finding.Count(merged, finding.Warning); got != want {
			t.Errorf("with %s listed: got %d warnings, want %d", listed, got, want)
		}
	}
}

func TestWhichGenerationIsWarnedOfAPluginsForm(t *testing.T) {
	const longV2 = "export default {\n  id: 'a', // no server: here\n  setup() { use({ server: '}' }) },\n}"
	for text, want := range map[string]string{
		"export default async function (ctx) { return {} }":                             "v2",
		"export default (ctx) => { setup(ctx); return {} }":                             "v2",
		"const P: Plugin = async () => ({})\nexport default P":                          "v2",
		"async function plugin() { return {} }\nexport { plugin as default }":           "v2",
		"const P = async ({ client }) => { return {} }\nexport { P }":                   "v2",
		"module.exports = async () => ({})":                                             "v1 v2",
		"export const N = 5\nexport const P: Plugin = async () => ({})":                 "v1 v2",
		"export const N = 5\nexport default { id, server: P }":                          "v2",
		"const doc = `\nexport const N = 5`\nexport const P: Plugin = async () => ({})": "v2",
		`export default { id: "a", server: async () => ({ setup: 1 }) }`:                "v2",
		"const m = { id, server } satisfies PluginModule\nexport default m;":            "v2",
		"const m = { id, setup }\nexport default m":                                     "v1",
		"export default Plugin.define({ id, effect: run })":                             "v1",
		"export const P = async () => ({})\nexport default { id, setup }":               "v1",
		longV2: "v1",
		`export default { id, "server": P, async setup() {} }`:                      "",
		"export default { ...forV2, server }":                                       "",
		"export default { ...forV1, setup }":                                        "",
		"export const P: Plugin = async () => ({})\nexport default forBoth(P)":      "",
		"export const P = async () => ({})\nexport { default } from '../both.ts'":   "",
		"import both from '../both.ts'\nexport default both":                        "",
		"export default {\n  server() { return /[}]}/ },\n  setup() {},\n}":         "",
		"export const pair = (a) => ({ a })\nexport async function wait() { go() }": "",
	} {
		var warned []string
		for _, host := range []string{"v1", "v2"} {
			findings, _ := checkFiles(t, map[string]string{
				".ocvet.jsonc":           `{ "host": "` + host + `" }`,
				".opencode/plugins/a.ts": text,
			})
			if finding.Count(findings, finding.Warning) > 0 {
				warned = append(warned, host)
			}
		}
		if got := strings.Join(warned, " "); got != want {
			t.Errorf("%q is reported on %q, want %q", text, got, want)
		}
	}
}

func TestAFunctionThatAPluginWrapsIsNoFault(t *testing.T) {
	findings, _ := checkFiles(t, map[string]string{
		".ocvet.jsonc":               `{ "host": "v2" }`,
		".opencode/plugins/hooks.ts": "export default async function () { return {} }",
		".opencode/plugins/main.ts":  "import hooks from './hooks'\nexport default { id: 'main', setup: adapt(hooks) }",
	})
	if got := finding.Count(findings, finding.Warning); got != 0 {
		t.Errorf("got %d warnings", got)
	}
}
