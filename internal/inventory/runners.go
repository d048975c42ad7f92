package inventory

import (
	"path"
	"slices"
	"strings"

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

// startedBy returns the arguments, if the words of a line start with the runner.
func (r runner) startedBy(line []string) ([]string, bool) {
	program := path.Base(strings.ReplaceAll(line[0], `\`, "/"))
	program = strings.TrimSuffix(strings.TrimSuffix(program, ".exe"), ".cmd")
	for _, command := range r.commands {
		name, subcommands, _ := strings.Cut(command, " ")
		if name != program {
			continue
		}
		if arguments, found := afterSubcommands(line[1:], strings.Fields(subcommands)); found {
			return arguments, true
		}
	}
	return nil, false
}

// afterSubcommands takes the subcommands out of the arguments. Flags may come before them.
func afterSubcommands(arguments, subcommands []string) ([]string, bool) {
	if len(subcommands) == 0 {
		return arguments, true
	}
	for i := range arguments {
		if rest := arguments[i:]; len(rest) >= len(subcommands) && slices.Equal(rest[:len(subcommands)], subcommands) {
			flags := slices.DeleteFunc(slices.Clone(arguments[:i]), func(word string) bool {
				return !strings.HasPrefix(word, "-") || !strings.Contains(word, "=")
			})
			return append(flags, rest[len(subcommands):]...), true
		}
		if isValue := i > 0 && strings.HasPrefix(arguments[i-1], "-"); !isValue && !strings.HasPrefix(arguments[i], "-") {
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
			value = arguments[0]
			arguments = arguments[1:]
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
