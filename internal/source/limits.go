package source

// The limits on one file, all far above real use.
const (
	MaxFileSize = 4 << 20
	MaxDepth    = 200
	// MaxValues bounds the values of a document, with YAML aliases expanded.
	MaxValues = 250_000
	// MaxFrontmatterSize is lower than MaxFileSize because YAML is slower to read.
	MaxFrontmatterSize = 512 << 10
)
