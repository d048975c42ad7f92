package source

import (
	"strings"

	"go.yaml.in/yaml/v4"
)

// The library needs more memory to set itself up than to parse a short text. So
// the frontmatter of many files goes through it as the documents of one stream.

// Frontmatters gives what Frontmatter would for each of the files.
func (r Reader) Frontmatters(files []*File) []*Document {
	texts := make([]string, len(files))
	for i, f := range files {
		texts[i] = streamableMatter(f.Text)
	}
	docs := make([]*Document, len(files))
	for i, loaded := range loadAll(texts) {
		r.streamed = loaded
		docs[i] = r.Frontmatter(files[i])
	}
	return docs
}

// streamed is a text that the library has parsed already. The zero value stands for none.
type streamed struct {
	text string
	root *yaml.Node
	// linesBefore counts the stream's lines above the text.
	linesBefore int
}

// streamableMatter returns what stands between the fences, or "" if that could end a document early.
func streamableMatter(text string) string {
	rest, opens := strings.CutPrefix(strings.TrimPrefix(text, BOM), fence)
	inside, _, _ := strings.Cut(strings.TrimPrefix(rest, "\r"), "\n"+fence)
	if !opens || !strings.HasPrefix(inside, "\n") {
		return ""
	}
	hasMarker := strings.Contains(inside, "\n...") || strings.Contains(inside, "\n%")
	hasOddBreak := strings.Count(strings.TrimSuffix(inside, "\r"), "\r") != strings.Count(inside, "\r\n")
	if hasMarker || hasOddBreak || characterRepairs(inside) != nil {
		return ""
	}
	return inside
}

// loadAll has a result for each text. A fault ends a stream, so the texts after it get a new one.
func loadAll(texts []string) []streamed {
	all := make([]streamed, len(texts))
	for done := 0; done < len(texts); done++ {
		done += loadUntilFault(texts[done:], all[done:])
	}
	return all
}

// loadUntilFault fills in the results of the texts that hold keys, and returns how many texts it got past.
func loadUntilFault(texts []string, results []streamed) int {
	loader, err := yaml.NewLoader(strings.NewReader(fence + strings.Join(texts, "\n"+fence) + "\n"))
	if err != nil {
		return 0
	}
	var document yaml.Node
	for i, text := range texts {
		if loader.Load(&document) != nil {
			return i
		}
		if root := document.Content[0]; root.Kind == yaml.MappingNode {
			results[i] = streamed{text: text, root: root, linesBefore: document.Line - 1}
		}
	}
	return len(texts)
}
