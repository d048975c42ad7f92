package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"go.lsp.dev/protocol"
)

var encodings = []protocol.PositionEncodingKind{
	protocol.PositionEncodingKindUTF8, protocol.PositionEncodingKindUTF16, protocol.PositionEncodingKindUTF32,
}

// chooseEncoding takes the first unit for columns that the client offers and the server knows.
func chooseEncoding(client *protocol.GeneralClientCapabilities) protocol.PositionEncodingKind {
	if client != nil {
		for _, offered := range client.PositionEncodings {
			if slices.Contains(encodings, offered) {
				return offered
			}
		}
	}
	return protocol.PositionEncodingKindUTF16
}

// lines converts between the byte offsets of a text and the client's positions.
type lines struct {
	text     string
	starts   []int
	encoding protocol.PositionEncodingKind
}

// newLines indexes a text whose first line starts at an offset. For the
// protocol, a lone carriage return ends a line too.
func newLines(text string, first int, encoding protocol.PositionEncodingKind) *lines {
	l := &lines{text: text, starts: []int{first}, encoding: encoding}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			l.starts = append(l.starts, i+1)
		}
	}
	return l
}

// units returns the columns that a character of some bytes takes.
func (l *lines) units(r rune, size int) uint32 {
	switch l.encoding {
	case protocol.PositionEncodingKindUTF8:
		return uint32(size)
	case protocol.PositionEncodingKindUTF32:
		return 1
	default:
		return uint32(utf16.RuneLen(r))
	}
}

func (l *lines) position(offset int) protocol.Position {
	offset = max(min(offset, len(l.text)), l.starts[0])
	line, isStart := slices.BinarySearch(l.starts, offset)
	if !isStart {
		line--
	}
	position := protocol.Position{Line: uint32(line)}
	for at := l.starts[line]; at < offset; {
		r, size := utf8.DecodeRuneInString(l.text[at:])
		position.Character += l.units(r, size)
		at += size
	}
	return position
}

func (l *lines) rangeOf(start, end int) protocol.Range {
	return protocol.Range{Start: l.position(start), End: l.position(end)}
}

// offset takes a position past the end of its line, or of the text, for that end.
func (l *lines) offset(position protocol.Position) int {
	if int(position.Line) >= len(l.starts) {
		return len(l.text)
	}
	at := l.starts[position.Line]
	for column := uint32(0); column < position.Character && at < len(l.text); {
		r, size := utf8.DecodeRuneInString(l.text[at:])
		if r == '\n' || r == '\r' {
			break
		}
		column += l.units(r, size)
		at += size
	}
	return at
}
