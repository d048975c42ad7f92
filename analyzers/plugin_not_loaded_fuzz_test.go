package analyzers

import "testing"

func FuzzPluginForms(f *testing.F) {
	f.Add("const P: Plugin = async () => ({})\nexport default P\n")
	f.Add("export default { id: 'a', setup() { return /}/ } }\n")
	f.Add("const p = { server }\nexport { p as default }\nmodule.exports = p\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, at := range [][]int{formOfV1Alone(text), formOfV2Alone(text)} {
			if at != nil && (at[0] < 0 || at[0] > at[1] || at[1] > len(text)) {
				t.Errorf("the export is at %v of %d bytes", at, len(text))
			}
		}
	})
}
