package schema

import (
	"slices"
	"strconv"
	"strings"
)

// Want describes the values that a shape accepts.
type Want struct {
	// Name is a noun phrase, such as "a list".
	Name string
	// ShowsValue is set if the name spells out a value, and not only a type.
	ShowsValue bool
	// Words are the accepted texts, if they can be listed.
	Words []string
	Tag   Tag
}

func (w Want) String() string { return w.Name }

func wantWords(words []string) Want {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strconv.Quote(word)
	}
	return Want{Name: anyOf(quoted), ShowsValue: true, Words: words}
}

func wantEither(shapes []*Shape) Want {
	var want Want
	var names []string
	for _, shape := range shapes {
		names = append(names, shape.want.Name)
		want.ShowsValue = want.ShowsValue || shape.want.ShowsValue
	}
	want.Name = anyOf(slices.Compact(names))
	return want
}

func anyOf(options []string) string {
	last := len(options) - 1
	if last == 0 {
		return options[0]
	}
	return strings.Join(options[:last], ", ") + " or " + options[last]
}
