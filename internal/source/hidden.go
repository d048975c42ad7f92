package source

import (
	"slices"
	"strings"

	"ocvet/internal/spelling"
)

// Obstacle is what keeps OpenCode from taking settings for frontmatter.
type Obstacle uint8

// The obstacles.
const (
	// BlankBefore is blank space before the opening fence.
	BlankBefore Obstacle = iota
	// InvisibleBefore is a character that cannot be seen before the opening fence.
	InvisibleBefore
	// TextBefore is a heading, a comment or a code fence before the opening fence.
	TextBefore
	// WrongFence is a line that only looks like a fence, such as a long dash.
	WrongFence
	// NoFence is settings with no opening fence at all.
	NoFence
	// AfterFence is rules below the closing fence.
	AfterFence
	// BareCR is lines that end in a carriage return alone.
	BareCR
	// UTF16 is a file in that encoding.
	UTF16
)

const (
	onlyAtTheStart = "OpenCode sees frontmatter only if --- is the very first text in the file"
	writeFences    = "write --- above and below the settings"
)

var obstacles = [...]diagnosis{
	BlankBefore:     {onlyAtTheStart, "remove the blank space before it"},
	InvisibleBefore: {onlyAtTheStart + ", and an invisible character stands before it", "delete that character"},
	TextBefore:      {onlyAtTheStart, "remove the text before it, or move that below the frontmatter"},
	WrongFence:      {"this line does not open frontmatter, as only three hyphens do", writeFences},
	NoFence:         {"no line with --- opens them, so they are part of the text", writeFences},
	AfterFence:      {"they stand below the closing ---, so they are part of the text", "move them above it"},
	BareCR:          {"OpenCode does not take a carriage return alone for a line end", "save it with LF line ends"},
	UTF16:           {"the file is saved as UTF-16, which OpenCode cannot read", "save it as UTF-8"},
}

// Cause says why the settings are not seen.
func (o Obstacle) Cause() string { return obstacles[o].cause }

// Advice says how to take the obstacle away.
func (o Obstacle) Advice() string { return obstacles[o].advice }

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
}

// keyOf returns the key that a line of YAML or TOML starts with, or "".
func keyOf(line string) string {
	end := strings.IndexAny(line, ":=")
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
	switch {
	case strings.HasPrefix(rest, fence+"\r") && !strings.Contains(rest, "\n"):
		return &hiddenSettings{by: BareCR, opening: textLine{text: fence, start: start}, end: len(text)}
	case strings.HasPrefix(rest, fence) && !strings.HasPrefix(rest, fence+"-"):
		return rulesBelowFrontmatter(text)
	default:
		return settingsNearTheTop(&lineReader{text: text, offset: start})
	}
}

func rulesBelowFrontmatter(text string) *hiddenSettings {
	inside, _, closed := strings.Cut(text, "\n"+fence)
	if !closed {
		return nil
	}
	lines := &lineReader{text: text, offset: len(inside) + len("\n"+fence)}
	first, _ := lines.next()
	if !slices.Contains([]string{"permission:", "permissions:", "tools:"}, first.text) {
		return nil
	}
	return settingsFrom(lines, hiddenSettings{by: AfterFence, opening: first, end: first.end()})
}

// settingsNearTheTop looks past a few lines for settings, after a fence or in place of one.
func settingsNearTheTop(lines *lineReader) *hiddenSettings {
	const mostLinesBefore = 4
	var before []textLine
	for len(before) <= mostLinesBefore {
		line, ok := lines.next()
		if !ok {
			return nil
		}
		if found, ok := obstacleBefore(line, before, lines.text); ok {
			return settingsFrom(lines, found)
		}
		before = append(before, line)
	}
	return nil
}

// obstacleBefore reports whether a line is the first of some settings, and what hides them.
func obstacleBefore(line textLine, before []textLine, text string) (hiddenSettings, bool) {
	key := keyOf(line.text)
	isSetting := slices.Contains(settingKeys, key)
	if len(before) == 0 {
		return hiddenSettings{by: NoFence, opening: line, end: line.end()}, isSetting
	}
	found := hiddenSettings{opening: before[len(before)-1], end: line.end()}
	lead, isFence := strings.CutSuffix(found.opening.text, fence)
	isFence = isFence && strings.TrimSpace(spelling.Plain(lead)) == ""
	if isFence {
		found.opening = textLine{text: fence, start: found.opening.start + len(lead)}
	}
	switch {
	case key == "":
		return found, false
	case isFence && len(before) > 1:
		found.by = TextBefore
		return found, isSetting
	case isFence && strings.Trim(strings.TrimPrefix(text[:found.opening.start], BOM), blank) == "":
		found.by = BlankBefore
		return found, true
	case isFence:
		found.by = InvisibleBefore
		return found, true
	default:
		found.by = WrongFence
		return found, isSetting && len(before) == 1 && looksLikeFence(found.opening.text)
	}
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
			found.end = line.end()
			return &found
		case keyOf(line.text) == "" && !strings.ContainsAny(line.text[:1], " \t#-["):
			return &found
		}
		found.end = line.end()
	}
}

func (d *Document) noteHiddenSettings() {
	if hidden := findHiddenSettings(d.File.Text); hidden != nil {
		d.Hidden = hidden.opening.span(d.File)
		d.HiddenBy = hidden.by
	}
}

// Unhide returns the edits that make OpenCode see hidden settings, or nil if a person must decide.
func (d *Document) Unhide() []Edit {
	edits := unhide(d.File)
	text, _ := Apply(d.File.Text, edits) // they are on different lines
	// What is hidden may be no YAML at all.
	if shown := (Reader{}).parse(&File{Text: text}); !shown.Root.Is(Object) {
		return nil
	}
	return edits
}

func unhide(f *File) []Edit {
	hidden := findHiddenSettings(f.Text)
	switch {
	case hidden == nil:
		return nil
	case hidden.by == BareCR:
		return []Edit{{Span: f.Whole(), New: strings.ReplaceAll(f.Text, "\r", "\n")}}
	case hidden.by == BlankBefore || hidden.by == InvisibleBefore:
		return []Edit{Delete(f, f.LineAt(0).Start, hidden.opening.start)}
	case hidden.closing == nil:
		return nil
	}
	closing := Edit{Span: hidden.closing.span(f), New: fence}
	top := func(end int) Span { return Span{File: f, Start: f.LineAt(0).Start, End: end} }
	switch hidden.by {
	case WrongFence:
		return []Edit{{Span: top(hidden.opening.end()), New: fence}, closing}
	case NoFence:
		return []Edit{{Span: top(hidden.opening.start), New: fence + f.EOL()}, closing}
	default:
		return nil
	}
}
