package report

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// JSON writes a value as one indented object.
func JSON[T any](p *Printer, value *T) error {
	encoder := json.NewEncoder(jsonLayout{p})
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// jsonLayout takes a whole compact value, as an encoder writes it. In one pass, it indents
// that and makes its strings harmless. The encoder's own indenting takes twice as long as
// the encoding, and holds a second copy of what can be a very large text.
type jsonLayout struct{ *Printer }

func (l jsonLayout) Write(compact []byte) (int, error) {
	var line []byte
	depth := 0
	breakLine := func() {
		_, _ = l.out.Write(append(line, '\n')) // Flush reports it
		line = line[:0]
		for range depth {
			line = append(line, "  "...)
		}
	}
	for rest := compact; len(rest) > 0; {
		token := firstToken(rest)
		rest = rest[len(token):]
		switch token[0] {
		case '"':
			line = appendHarmless(line, token)
		case '{', '[':
			line = append(line, token...)
			if len(token) == 1 {
				depth++
				breakLine()
			}
		case '}', ']':
			depth--
			breakLine()
			line = append(line, token...)
		case ',':
			line = append(line, ',')
			breakLine()
		case ':':
			line = append(line, ": "...)
		case '\n':
			breakLine()
		default:
			line = append(line, token...)
		}
	}
	return len(compact), nil
}

// firstToken returns the string or the empty object or array that compact JSON starts with, else its first byte.
func firstToken(compact []byte) []byte {
	switch compact[0] {
	case '"':
		end := 1
		for ; compact[end] != '"'; end++ {
			if compact[end] == '\\' {
				end++
			}
		}
		return compact[:end+1]
	case '{', '[':
		if compact[1] == '}' || compact[1] == ']' {
			return compact[:2]
		}
	}
	return compact[:1]
}

// appendHarmless escapes what is harmful in a JSON string, where an escape means the same.
func appendHarmless(out, quoted []byte) []byte {
	if !mayHarm(quoted) {
		return append(out, quoted...)
	}
	for _, r := range string(bytes.ReplaceAll(quoted, []byte("##["), []byte(`##\u005b`))) {
		if isActive(r) {
			out = fmt.Appendf(out, `\u%04x`, r)
		} else {
			out = append(out, string(r)...)
		}
	}
	return out
}

// mayHarm is a quick test. The encoder has escaped all that is below a space.
func mayHarm(quoted []byte) bool {
	for _, c := range quoted {
		if c == '#' || c > '~' {
			return true
		}
	}
	return false
}
