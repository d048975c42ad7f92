package spelling

import "testing"

func TestClosest(t *testing.T) {
	keys := []string{"mode", "model", "mcp", "permission", "permissions", "top_p"}
	//nolint:misspell // slips are the point
	for word, want := range map[string]string{
		"modle": "model", "moed": "mode", "permisions": "permissions", "TopP": "top_p", "map": "", "theme": "",
	} {
		if got := Closest(word, keys); got != want {
			t.Errorf("%q gives %q, want %q", word, got, want)
		}
	}
}
