package access

import (
	"cmp"
	"strconv"
	"strings"

	"ocvet/internal/opencode"
	"ocvet/internal/source"
)

// Place is a file and a line. Both are null for something built in.
type Place struct {
	File *string `json:"file"`
	Line *int    `json:"line"`
}

// PlaceOf returns where a span starts.
func PlaceOf(s *opencode.Setup, at source.Span) Place {
	if at.File == nil {
		return Place{}
	}
	return Place{File: new(s.Tree().Shown(at.File.Path)), Line: new(at.Line())}
}

func (p Place) String() string {
	switch {
	case p.File == nil:
		return "built in"
	case p.Line == nil:
		return *p.File
	default:
		return *p.File + ":" + strconv.Itoa(*p.Line)
	}
}

// Compare orders places by file and line, with what is built in first. Each file must have a line.
func (p Place) Compare(other Place) int {
	switch {
	case p.File != nil && other.File != nil:
		return cmp.Or(strings.Compare(*p.File, *other.File), *p.Line-*other.Line)
	case p.File != nil:
		return 1
	case other.File != nil:
		return -1
	default:
		return 0
	}
}
