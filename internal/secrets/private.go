package secrets

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/source"
)

// This file masks more than Find does: every value of a variable, a header or
// a URL's query, since any of them may be a secret that does not look like one.

var (
	queryValue = lazy.Regexp(`[?&][\w.-]+=([^&#\s"'\\]+)`)
	userOnly   = lazy.Regexp(`https?://([^/:@\s"']+)@`)
	assignment = lazy.Regexp(`(?:^|[\s=;(])[A-Z_][A-Z\d_]*=("[^"]*"|'[^']*'|[^\s;]+)`)
	header     = lazy.Regexp(`(?:\B-H ?|--headers?[ =])\\?["']?[\w-]+: ?([^"'\\\n]+)`)
	// The name and the value of a header as two words, and a variable that is joined to its flag.
	headerPair     = lazy.Regexp(`--headers? [\w-]+ +\\?["']?([^\s"'\\-][^\s"'\\]*)`)
	joinedVariable = lazy.Regexp(`(?:^|[\s"'])(?:-e|--env=)\w+=([^\s"'\\]+)`)
)

// FindPrivate is Find with the values of variables, headers and queries in the text of a config.
func FindPrivate(text string) []Match {
	matches := append(Find(text), inAddresses(text)...)
	for _, key := range []string{`"environment"`, `"env"`, `"headers"`} {
		for _, literals := range literalsAfter(text, key, "{}") {
			for _, literal := range literals {
				isValue := strings.HasSuffix(strings.TrimSpace(text[:literal.Start-1]), ":")
				if isValue && !isOnlyReference(text[literal.Start:literal.End]) {
					matches = append(matches, literal)
				}
			}
		}
	}
	for _, words := range literalsAfter(text, `"command"`, "[]") {
		var before []string
		for _, word := range words {
			matches = append(matches, movedBy(word.Start, inArgument(before, text[word.Start:word.End]))...)
			before = append(before, text[word.Start:word.End])
		}
	}
	for offset, line := range source.ShellLines(text) {
		matches = append(matches, movedBy(offset, inLine(line))...)
	}
	return disjoint(matches)
}

// movedBy turns the matches in a part of a text, which starts at an offset, into those of the whole.
func movedBy(offset int, matches []Match) []Match {
	for i := range matches {
		matches[i].Start += offset
		matches[i].End += offset
	}
	return matches
}

var onlyReference = lazy.Regexp(`^((Bearer|Basic|Token) )?(\$?\{[^{}]*\}|\{\{.*\}\}|\$\w+|%\w+%)?$`)

// isOnlyReference reports whether a value is a placeholder or a variable, and nothing of its own.
func isOnlyReference(value string) bool { return onlyReference().MatchString(value) }

// MaskLine masks a command line or an address.
func MaskLine(line string) string {
	return MaskRange(line, disjoint(append(Find(line), inLine(line)...)), 0, len(line))
}

// MaskWords masks a program's arguments, in which a flag and its value are two words.
func MaskWords(words []string) []string {
	// As a list, the words are in the form that Find knows from configs.
	const between = `", "`
	text := strings.Join(words, between)
	matches := Find(text)
	masked := make([]string, len(words))
	start := 0
	for i, word := range words {
		own := inArgument(words[:i], word)
		for _, match := range matches {
			if match.End > start && match.Start < start+len(word) {
				own = append(own, Match{Start: max(match.Start-start, 0), End: min(match.End-start, len(word))})
			}
		}
		masked[i] = MaskRange(word, disjoint(own), 0, len(word))
		start += len(word) + len(between)
	}
	return masked
}

// inArgument finds the private values in one argument, which follows some others.
func inArgument(before []string, argument string) []Match {
	lastTwo := strings.Join(before[max(len(before)-2, 0):], " ")
	followsHeaderName := strings.Contains(lastTwo, "--header") && headerPair().MatchString(lastTwo+" x")
	if followsHeaderName && !strings.HasPrefix(argument, "-") && !isOnlyReference(argument) {
		return []Match{{End: len(argument)}}
	}
	flag := lastTwo[strings.LastIndexByte(lastTwo, ' ')+1:]
	matches := inLine(argument)
	at := strings.IndexAny(argument, ":=")
	name := argument[:max(at, 0)]
	isAssignment := at > 0 && argument[at] == '=' && strings.ToUpper(name) == name && wordEnd(name, 0) == at
	if isAssignment || at > 0 && slices.Contains([]string{"-e", "--env", "-H", "--header", "--headers"}, flag) {
		if value := strings.TrimSpace(argument[at+1:]); !isOnlyReference(value) {
			matches = append(matches, Match{Start: len(argument) - len(value), End: len(argument)})
		}
	}
	return matches
}

func inLine(line string) []Match {
	matches := inAddresses(line)
	if strings.Contains(line, "=") {
		matches = append(matches, valuesOf(line, assignment().FindAllStringSubmatchIndex(line, -1))...)
		matches = append(matches, valuesOf(line, joinedVariable().FindAllStringSubmatchIndex(line, -1))...)
	}
	if strings.Contains(line, "-H") || strings.Contains(line, "--header") {
		matches = append(matches, valuesOf(line, header().FindAllStringSubmatchIndex(line, -1))...)
		matches = append(matches, valuesOf(line, headerPair().FindAllStringSubmatchIndex(line, -1))...)
	}
	return matches
}

func inAddresses(text string) []Match {
	var matches []Match
	for at := 0; ; {
		next := strings.Index(text[at:], "://")
		if next < 0 {
			return matches
		}
		start := max(at+next-len("https"), at)
		at = valueEnd(text, at+next, " \t\r\n\"'")
		if address := text[start:at]; strings.ContainsAny(address, "?@") {
			found := append(queryValue().FindAllStringSubmatchIndex(address, -1),
				userOnly().FindAllStringSubmatchIndex(address, -1)...)
			matches = append(matches, movedBy(start, valuesOf(address, found))...)
		}
	}
}

// valuesOf returns the first group of each match of a regular expression, but for references.
func valuesOf(text string, found [][]int) []Match {
	var matches []Match
	for _, groups := range found {
		if !isOnlyReference(strings.Trim(text[groups[2]:groups[3]], `"'`)) {
			matches = append(matches, Match{Start: groups[2], End: groups[3]})
		}
	}
	return matches
}

// disjoint sorts matches, and joins those that overlap.
func disjoint(matches []Match) []Match {
	slices.SortFunc(matches, func(a, b Match) int { return a.Start - b.Start })
	var joined []Match
	for _, match := range matches {
		if last := len(joined) - 1; last >= 0 && match.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, match.End)
		} else {
			joined = append(joined, match)
		}
	}
	return joined
}
