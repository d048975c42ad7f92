//go:build !linux

package workspace

// readPlainFrontmatter finds nothing, since here a file whose name is in another case would pass.
func readPlainFrontmatter(string) string { return "" }
