// Package intent reads a pattern as its author meant it. OpenCode knows only *
// and ?, but people write globs, regular expressions and other tools' syntax.
package intent

import (
	"cmp"
	"slices"

	"ocvet/internal/opencode"
	"ocvet/internal/policy"
	"ocvet/internal/source"
	"ocvet/internal/workspace"
)

// Context is where a pattern stands.
type Context struct {
	Action     string
	Effect     policy.Effect
	Generation *opencode.Generation
	Home       string
	// Project is the project's folder, if the pattern is for that project alone.
	Project    string
	InMarkdown bool
	// Subfolder is the path from the git root to the project that has the pattern. It is "" at the top.
	Subfolder string
	// Find says what a path from that project leads to. It is nil for a pattern that is for every project.
	Find func(path string) workspace.Kind
}

func (c Context) find(path string) workspace.Kind {
	if c.Find == nil || path == "" || opencode.IsAnchored(path) {
		return workspace.Missing
	}
	return c.Find(path)
}

func (c Context) isShell() bool { return c.Generation != nil && c.Action == c.Generation.Shell }
func (c Context) isPath() bool  { return slices.Contains(opencode.PathActions, c.Action) }
func (c Context) isFile() bool  { return opencode.IsFileAction(c.Action) }

// Slip is a way of writing a pattern that OpenCode does not share.
type Slip uint8

// The slips, each with an example.
const (
	Misdecoded    Slip = iota // â€œ*â€
	Invisible                 // a zero-width space
	OddSpace                  // a no-break space
	CurlyQuotes               // “*”
	Dash                      // rm –rf *
	Lookalike                 // ＊.pem
	StraySpace                // "git status "
	Quoted                    // "'git push *'"
	EscapedStar               // git push \*
	Underscore                // git push _
	CatchAllWord              // default
	ToolCall                  // Bash(git push *)
	Mention                   // @reviewer
	Capital                   // Git push *
	Prompt                    // $ git push *
	ColonStar                 // git push:*
	Usage                     // git log <args>
	Regex                     // ^sudo\s
	Variable                  // ${HOME}/x
	Commas                    // *.pem,*.key
	Braces                    // *.{pem,key}
	Brackets                  // [Ss]ecret
	BareExtension             // .pem
	DotSlash                  // ./notes.txt
	RootAnchor                // /secrets/*
	FileForFolder             // ~/.netrc under external_directory
	FileInFolder              // an allow of ~/work/*.md under external_directory
	BareFolder                // vendor/
	ProjectPath               // the full path of something in the project
	FromGitRoot               // secrets/* in a subfolder's project, where paths start at the git root
	FromStart                 // apps/web/x in apps/web, where paths start in that folder
	FullPath                  // ~/ledger/* where only relative paths are seen
	ParentFolder              // ../secrets/* where only full paths are seen
	Globstar                  // **/.env
	TopLevelOnly              // .env
	NoScheme                  // example.com/*
	Statement                 // DROP TABLE*
	NoArguments               // terraform
	LeadingFlag               // --force *
	FlagFirst                 // git push * --force*
)

// correction returns what a pattern with its slip should be, or nil for any other pattern.
type correction struct {
	slip    Slip
	correct func(c Context, pattern string) []string
}

// corrections are made in the order of their slips, each on what the earlier ones gave.
var corrections = []correction{
	{slip: Misdecoded, correct: decodeAgain},
	{slip: Invisible, correct: dropInvisible},
	{slip: OddSpace, correct: replaceOddSpaces},
	{slip: CurlyQuotes, correct: straightenQuotes},
	{slip: Dash, correct: replaceDashes},
	{slip: Lookalike, correct: replaceLookalikes},
	{slip: StraySpace, correct: trimSpaces},
	{slip: Quoted, correct: unquote},
	{slip: EscapedStar, correct: unescapeStar},
	{slip: Underscore, correct: replaceUnderscores},
	{slip: CatchAllWord, correct: replaceCatchAllWord},
	{slip: ToolCall, correct: unwrapToolCall},
	{slip: Mention, correct: trimMention},
	{slip: Capital, correct: lowerProgram},
	{slip: Prompt, correct: trimPrompt},
	{slip: ColonStar, correct: replaceColonStar},
	{slip: Usage, correct: replaceUsage},
	{slip: Regex, correct: translateRegex},
	{slip: Variable, correct: replaceVariables},
	{slip: Commas, correct: splitList},
	{slip: Braces, correct: expandBraces},
	{slip: Brackets, correct: expandBrackets},
	{slip: BareExtension, correct: addName},
	{slip: DotSlash, correct: trimDotSlash},
	{slip: RootAnchor, correct: trimRootAnchor},
	{slip: FileForFolder, correct: moveToRead},
	{slip: FileInFolder, correct: widenToFolder},
	{slip: BareFolder, correct: enterFolder},
	{slip: ProjectPath, correct: enterProject},
	{slip: FromGitRoot, correct: addSubfolder},
	{slip: FromStart, correct: trimSubfolder},
	{slip: FullPath, correct: makeRelative},
	{slip: ParentFolder, correct: leaveParent},
	{slip: Globstar, correct: addTopLevel},
	{slip: TopLevelOnly, correct: addOtherFolders},
	{slip: NoScheme, correct: addScheme},
	{slip: Statement, correct: addClient},
	{slip: NoArguments, correct: addArguments},
	{slip: LeadingFlag, correct: addCommand},
	{slip: FlagFirst, correct: addFlagFirst},
}

// mostAlternatives bounds what nested braces can grow to.
const mostAlternatives = 32

// Reading is what a pattern was meant to be.
type Reading struct {
	// Slips say why the pattern as written is not that, the main one first.
	Slips []Slip
	// Meant are the patterns to write, under Action.
	Meant  []string
	Action string
	// Outside is set if the pattern is for paths outside the project, in a form that its action never sees.
	Outside string
}

// Has reports whether the pattern has the slip.
func (r Reading) Has(slip Slip) bool { return slices.Contains(r.Slips, slip) }

// NeedsPlaceholder reports whether what was meant can only be written with a placeholder.
func (r Reading) NeedsPlaceholder() bool { return slices.ContainsFunc(r.Meant, hasPlaceholder) }

func hasPlaceholder(pattern string) bool { return source.ReplacePlaceholders(pattern, "") != pattern }

// Read returns what a pattern was meant to be. One that says what it means has no slips.
func Read(c Context, pattern string) Reading { return read(c, pattern, corrections) }

func read(c Context, pattern string, corrections []correction) Reading {
	reading := Reading{Meant: []string{pattern}, Action: c.Action}
	for _, correction := range corrections {
		if correction.slip == TopLevelOnly && reading.Slips != nil { // what others gave is complete
			continue
		}
		var next []string
		for _, meant := range reading.Meant {
			corrected := correction.correct(c, meant)
			if corrected == nil {
				next = append(next, meant)
				continue
			}
			next = append(next, corrected...)
			reading.note(correction.slip, meant)
		}
		reading.Meant = slices.Compact(next[:min(len(next), mostAlternatives)])
		if reading.Has(FileForFolder) { // it now belongs to another action
			break
		}
	}
	return reading
}

func (r *Reading) note(slip Slip, pattern string) {
	if !r.Has(slip) {
		r.Slips = append(r.Slips, slip)
	}
	if slip == FileForFolder || slip == FullPath || slip == ParentFolder {
		r.Outside = cmp.Or(r.Outside, pattern)
	}
	if slip == FileForFolder {
		r.Action = "read"
	}
}
