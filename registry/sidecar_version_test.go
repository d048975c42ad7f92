package registry

import (
	"testing"

	"ocvet/internal/source"
)

func TestAVersionIsANumberHoweverItIsSpelt(t *testing.T) {
	for text, want := range map[string]bool{"1": true, "1.0": true, "2": false, `"1"`: false} {
		doc := source.ParseJSONC(&source.File{Text: `{"version": ` + text + "}"}, source.Substitutions{})
		if isOne(doc.Root.Get("version")) != want {
			t.Errorf("version %s: want %t", text, want)
		}
	}
}
