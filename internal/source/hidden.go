package source

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/spelling"
)

// hiddenSettings are lines that were meant as frontmatter and are not read as such.
type hiddenSettings struct {
	by Obstacle
	// opening is the line that stands for the opening fence, or else the first setting.
	opening textLine
	// closing is the line that stands for the closing fence, if there is one.
	closing *textLine
	end     int
}

// textLine is a line without its line break.
type textLine struct {
	text  string
	start int
}

func (l textLine) end() int { return l.start + len(l.text) }

func (l textLine) span(f *File) Span { return Span{File: f, Start: l.start, End: l.end()} }

// lineReader yields the lines of a text that are not blank.
type lineReader struct {
	text   string
	offset int
}

func (r *lineReader) next() (textLine, bool) {
	for r.offset < len(r.text) {
		text, _, _ := strings.Cut(r.text[r.offset:], "\n")
		line := textLine{text: strings.TrimRight(text, blank), start: r.offset}
		r.offset += len(text) + 1
		if line.text != "" {
			return line, true
		}
	}
	return textLine{}, false
}

// settingKeys are keys that no prompt starts with by chance.
var settingKeys = []string{
	"name", "description", "mode", "model", "agent", "temperature", "permission", "permissions", "tools", "subtask",
	"color", "hidden", "steps", "top_p", "variant", "disable", "disabled", "license", "allowed-tools", "argument-hint",
}

func isSetting(line string) bool { return slices.Contains(settingKeys, keyOf(line)) }

// keyOf returns the key that a line of YAML or TOML starts with, or "".
func keyOf(line string) string {
	const longestStart = 32 // so that a long line of prose costs nothing
	end := strings.IndexAny(line[:min(len(line), longestStart)], ":=")
	if end < 0 {
		return ""
	}
	key := strings.TrimSpace(line[:end])
	if strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz_-") != "" {
		return ""
	}
	return key
}

// looksLikeFence reports whether a line is what a fence becomes in an editor, or another format's fence.
func looksLikeFence(line string) bool {
	const longest = 80
	if line == "" || len(line) > longest || line == "-" || strings.HasPrefix(line, "  ") {
		return false
	}
	plain := spelling.Plain(line)
	return strings.Trim(plain, `-*_+=~\ `) == "" && strings.TrimSpace(plain) != "" || strings.HasPrefix(plain, "```")
}

// findHiddenSettings returns nil for a text with no frontmatter, or with all its settings in it.
func findHiddenSettings(text string) *hiddenSettings {
	start := len(text) - len(strings.TrimPrefix(text, BOM))
	rest := text[start:]
	afterFence, isOpened := strings.CutPrefix(rest, fence)
	if !isOpened || strings.HasPrefix(afterFence, "-") {
		return settingsNearTheTop(&lineReader{text: text, offset: start})
	}
	firstLine, _, _ := strings.Cut(afterFence, "\n")
	if by, found := settingsOnFirstLine(firstLine); found {
		return &hiddenSettings{by: by, opening: textLine{text: fence, start: start}, end: len(text)}
	}
	return rulesBelowFrontmatter(text)
}

// settingsOnFirstLine looks at what follows the opening fence, up to the first line end that OpenCode knows.
func settingsOnFirstLine(line string) (by Obstacle, found bool) {
	if strings.HasPrefix(line, "\r") {
		return BareCR, strings.Trim(line, blank) != ""
	}
	return OneLine, strings.Contains(line, ":")
}

func rulesBelowFrontmatter(text string) *hiddenSettings {
	inside, _, closed := strings.Cut(text, "\n"+fence)
	if !closed {
		return nil
	}
	lines := &lineReader{text: text, offset: len(inside) + len("\n"+fence)}
	first, _ := lines.next()
	if !isSetting(first.text) {
		return nil
	}
	found := settingsFrom(lines, hiddenSettings{by: AfterFence, opening: first, end: first.end()})
	if !rulesKey().MatchString(text[first.start:found.end]) {
		return nil
	}
	return found
}

var rulesKey = lazy.Regexp(`(?m)^(permissions?|tools):[ \t]*(\r?$|[{\[]|(ask|deny)\s*$)`)

// settingsNearTheTop looks past a heading or a comment for settings, after a fence or in place of one.
func settingsNearTheTop(lines *lineReader) *hiddenSettings {
	const longestComment = 40
	var before []textLine
	for len(before) < longestComment && mayPrecedeSettings(before) {
		line, ok := lines.next()
		if !ok {
			return nil
		}
		if found, ok := obstacleBefore(line, before, lines.text); ok {
			return settingsFrom(lines, found)
		}
		isYAMLComment := len(before) == 1 && looksLikeFence(before[0].text) && strings.HasPrefix(line.text, "#")
		if !isYAMLComment {
			before = append(before, line)
		}
	}
	return nil
}

// mayPrecedeSettings reports whether lines are few, or a comment such as a licence.
// After more text than that, frontmatter is an example.
func mayPrecedeSettings(lines []textLine) bool {
	const mostLines = 4
	if len(lines) <= mostLines {
		return true
	}
	closing := slices.IndexFunc(lines, func(line textLine) bool { return strings.HasSuffix(line.text, "-->") })
	return strings.HasPrefix(lines[0].text, "<!--") && (closing < 0 || len(lines)-closing <= mostLines)
}

// obstacleBefore reports whether a line is the first of some settings, and what hides them.
func obstacleBefore(line textLine, before []textLine, text string) (hiddenSettings, bool) {
	if len(before) == 0 {
		return hiddenSettings{by: NoFence, opening: line, end: line.end()}, isSetting(line.text)
	}
	found := hiddenSettings{opening: before[len(before)-1], end: line.end()}
	lead, endsInFence := strings.CutSuffix(found.opening.text, fence)
	if !endsInFence || strings.TrimSpace(spelling.Plain(lead)) != "" {
		found.by = WrongFence
		hasStrayLetter := endsInFence && len(lead) <= len(fence)
		return found, len(before) == 1 && isSetting(line.text) && (hasStrayLetter || looksLikeFence(found.opening.text))
	}
	found.opening = textLine{text: fence, start: found.opening.start + len(lead)}
	switch {
	case len(before) > 1:
		found.by = TextBefore
		return found, isSetting(line.text)
	case strings.Trim(strings.TrimPrefix(text[:found.opening.start], BOM), blank) == "":
		found.by = BlankBefore
	default:
		found.by = InvisibleBefore
	}
	return found, keyOf(line.text) != ""
}

// settingsFrom reads on to a line like a fence, or to the first that is no part of a setting.
func settingsFrom(lines *lineReader, found hiddenSettings) *hiddenSettings {
	for {
		line, ok := lines.next()
		switch {
		case !ok:
			found.end = len(lines.text)
			return &found
		case looksLikeFence(line.text) || strings.TrimSpace(line.text) == fence:
			found.closing = &line
			if found.by == BlankBefore && strings.TrimLeft(line.text, blank) != line.text {
				found.by = Indented
			}
			found.end = line.end()
			return &found
		case keyOf(line.text) == "" && !strings.ContainsAny(line.text[:1], " \t#-["):
			return &found
		}
		found.end = line.end()
	}
}

func (d *Document) noteHiddenSettings() {
	hidden := findHiddenSettings(d.File.Text)
	// V2 reads past a second BOM, so that hides nothing.
	if hidden != nil && (d.Root == nil || hidden.by == AfterFence) {
		d.Hidden = hidden.opening.span(d.File)
		d.HiddenBy = hidden.by
	}
}
