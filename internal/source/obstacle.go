package source

// Obstacle is what keeps OpenCode from taking settings for frontmatter.
type Obstacle uint8

// The obstacles.
const (
	// BlankBefore is blank space before the opening fence.
	BlankBefore Obstacle = iota
	// Indented is blank space before both fences, as when the whole was pasted with an indent.
	Indented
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
	// OneLine is settings on the line of the opening fence, as when all lines end in U+2028.
	OneLine
	// UTF16 is a file in that encoding.
	UTF16
)

const (
	onlyAtTheStart = "OpenCode sees frontmatter only if --- is the very first text in the file"
	writeFences    = "write --- above and below the settings"
)

var obstacles = [...]diagnosis{
	BlankBefore:     {onlyAtTheStart, "remove the blank space before it"},
	Indented:        {onlyAtTheStart, "remove the indent of both --- lines, and as much from each line between them"},
	InvisibleBefore: {onlyAtTheStart + ", and an invisible character stands before it", "delete that character"},
	TextBefore:      {onlyAtTheStart, "remove the text before it, or move that below the frontmatter"},
	WrongFence:      {"this line does not open frontmatter, as only three hyphens do", writeFences},
	NoFence:         {"no line with --- opens the settings, so they are part of the text", writeFences},
	AfterFence:      {"they stand below the closing ---, so they are part of the text", "move them above it"},
	BareCR:          {"OpenCode does not take a carriage return alone for a line end", "save it with LF line ends"},
	OneLine:         {"the settings are on the line of the opening ---", "put each on its own line, ended by LF"},
	UTF16:           {"the file is saved as UTF-16, which OpenCode cannot read", "save it as UTF-8"},
}

// Cause says why the settings are not seen.
func (o Obstacle) Cause() string { return obstacles[o].cause }

// Advice says how to take the obstacle away.
func (o Obstacle) Advice() string { return obstacles[o].advice }
