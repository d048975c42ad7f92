package source

import "fmt"

// The limits on one file, all far above real use.
const (
	MaxFileSize = 4 << 20
	MaxDepth    = 200
	// MaxValues bounds the values of a document, with YAML aliases expanded.
	MaxValues = 250_000
	// MaxFrontmatterSize is lower than MaxFileSize because YAML is slower to read.
	MaxFrontmatterSize = 512 << 10
)

// pastLimits says which limit on a document's tree is passed, or returns "".
func pastLimits(depth, values int) string {
	switch {
	case depth > MaxDepth:
		return fmt.Sprintf("it nests more than %d levels deep", MaxDepth)
	case values > MaxValues:
		return fmt.Sprintf("it has more than %d values", MaxValues)
	default:
		return ""
	}
}
