package inventory

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ocvet/internal/words"
)

// runner is a program that fetches code by name and runs it.
type runner struct {
	// commands are the ways to start it: a program and its subcommands.
	commands []string
	read     func(spec string) Download
	// The flags below take a value. One of packageFlags names the package in place of
	// the first operand, and one of extraFlags names another that is fetched beside it.
	packageFlags, extraFlags, otherFlags string
	// switches, if set, are the only flags without a value.
	switches string
	// offlineFlags stop it from fetching anything.
	offlineFlags string
	// fetches says which first operands are fetched. If it is nil, all are.
	fetches func(operand string) bool
}

const uvFlags = "--python -p --index --index-url -i --default-index --extra-index-url --find-links -f --directory " +
	"--project --env-file --cache-dir --config-file --constraints -c --overrides --with-requirements --with-editable " +
	"--exclude-newer --refresh-package --prerelease --python-preference --extra --group --package"

var runners = []runner{
	{
		commands:     []string{"npx", "npm exec", "npm x", "bunx", "bun x", "pnpx", "pnpm dlx", "yarn dlx"},
		read:         npmPackage,
		packageFlags: "-p --package",
		otherFlags:   "-c --call --registry --cache --prefix -w --workspace --userconfig --loglevel --allow-build",
		offlineFlags: "--no --no-install --offline",
	},
	{
		commands:   []string{"deno run", "deno x"},
		read:       npmPackage,
		otherFlags: "-c --config --import-map --cert",
		fetches:    func(operand string) bool { return words.HasAnyPrefix(operand, "npm:", "jsr:", "https://", "http://") },
	},
	{
		commands:     []string{"uvx", "uv tool run"},
		read:         pythonPackage,
		packageFlags: "--from",
		extraFlags:   "--with -w",
		otherFlags:   uvFlags,
		offlineFlags: "--offline",
	},
	{
		commands:     []string{"uv run"},
		read:         pythonPackage,
		extraFlags:   "--with -w",
		otherFlags:   uvFlags,
		offlineFlags: "--offline",
		fetches:      func(operand string) bool { return strings.Contains(operand, "://") },
	},
	{
		commands:     []string{"pipx run"},
		read:         pythonPackage,
		packageFlags: "--spec",
		extraFlags:   "--with",
		otherFlags:   "--python --index-url -i --pip-args",
	},
	{
		commands: []string{"docker run", "docker container run", "podman run", "podman container run", "nerdctl run"},
		read:     image,
		switches: "-i -t -d -P -q --interactive --tty --detach --rm --init --privileged --read-only --publish-all " +
			"--quiet --no-healthcheck --oom-kill-disable --sig-proxy --use-api-socket --replace",
		offlineFlags: "--pull=never",
	},
	{
		commands:   []string{"go run"},
		read:       goModule,
		otherFlags: "-C -tags -ldflags -gcflags -mod -modfile -exec -p",
		fetches:    func(operand string) bool { return !strings.HasSuffix(operand, ".go") },
	},
}

// deepestLine bounds the lines within lines, as in sh -c "sh -c ...".
const deepestLine = 4

// downloadsOf returns what a command fetches. A runner counts wherever it stands,
// since many programs, such as env, op run and cmd /c, start the rest of their line.
func downloadsOf(words []string) []Download { return downloadsWithin(words, 0) }

func downloadsWithin(words []string, depth int) []Download {
	var downloads []Download
	for i, word := range words {
		for _, r := range runners {
			if arguments, starts := r.startedBy(words[i:]); starts {
				downloads = append(downloads, r.downloads(arguments)...)
			}
		}
		if strings.Contains(word, " ") && depth < deepestLine { // it may be a line, as after sh -c or --stdio
			for _, command := range commandsOf(word) {
				downloads = append(downloads, downloadsWithin(command, depth+1)...)
			}
		}
	}
	return downloads
}

// downloadsOfLine is downloadsOf for a line that a shell reads.
func downloadsOfLine(line string) []Download { return downloadsOf([]string{line}) }

// commandsOf returns the words of each command of a shell line, without their quotes.
func commandsOf(line string) [][]string {
	const longestLine = 16 << 10 // which bounds the depth that the parser can reach
	if len(line) > longestLine {
		return [][]string{strings.Fields(line)}
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return [][]string{strings.Fields(line)}
	}
	var commands [][]string
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			var words []string
			for _, word := range call.Args {
				end := min(int(word.End().Offset()), len(line))
				words = append(words, strings.Trim(line[min(int(word.Pos().Offset()), end):end], `"'`))
			}
			commands = append(commands, words)
		}
	}
	return commands
}

// startedBy returns the arguments, if the words start with the runner.
func (r runner) startedBy(words []string) ([]string, bool) {
	program := path.Base(strings.ReplaceAll(words[0], `\`, "/"))
	program = strings.TrimSuffix(strings.TrimSuffix(program, ".exe"), ".cmd")
	for _, command := range r.commands {
		name, subcommands, _ := strings.Cut(command, " ")
		if name != program {
			continue
		}
		if arguments, found := afterSubcommands(words[1:], strings.Fields(subcommands)); found {
			return arguments, true
		}
	}
	return nil, false
}

// afterSubcommands takes the subcommands out of the words. Flags may come before them.
func afterSubcommands(words, subcommands []string) ([]string, bool) {
	if len(subcommands) == 0 {
		return words, true
	}
	for i := range words {
		if rest := words[i:]; len(rest) >= len(subcommands) && slices.Equal(rest[:len(subcommands)], subcommands) {
			flags := slices.DeleteFunc(slices.Clone(words[:i]), func(word string) bool {
				return !strings.HasPrefix(word, "-") || !strings.Contains(word, "=")
			})
			return append(flags, rest[len(subcommands):]...), true
		}
		if isValue := i > 0 && strings.HasPrefix(words[i-1], "-"); !isValue && !strings.HasPrefix(words[i], "-") {
			break
		}
	}
	return nil, false
}

func isAmong(flags, flag string) bool { return slices.Contains(strings.Fields(flags), flag) }

func (r runner) takesValue(flag string) bool {
	if r.switches == "" {
		return isAmong(r.packageFlags, flag) || isAmong(r.extraFlags, flag) || isAmong(r.otherFlags, flag)
	}
	// Short flags may be joined to each other, as in -it, or to their value.
	isJoined := len(flag) > 2 && !strings.HasPrefix(flag, "--")
	return flag != "--" && !isJoined && !isAmong(r.switches, flag)
}

func (r runner) downloads(arguments []string) []Download {
	var specs []string
	isNamed := false
	for len(arguments) > 0 && strings.HasPrefix(arguments[0], "-") {
		if isAmong(r.offlineFlags, arguments[0]) {
			return nil
		}
		flag, value, joined := strings.Cut(arguments[0], "=")
		arguments = arguments[1:]
		if !joined && r.takesValue(flag) && len(arguments) > 0 {
			value, arguments = arguments[0], arguments[1:]
		}
		isNamed = isNamed || isAmong(r.packageFlags, flag)
		if isAmong(r.packageFlags, flag) || isAmong(r.extraFlags, flag) {
			specs = append(specs, value)
		}
	}
	if !isNamed && len(arguments) > 0 && (r.fetches == nil || r.fetches(arguments[0])) {
		specs = slices.Insert(specs, 0, arguments[0])
	}
	var downloads []Download
	for _, spec := range specs {
		if spec != "" && spec != "." && !isPath(spec) {
			downloads = append(downloads, r.read(spec))
		}
	}
	return downloads
}
