package secrets

import (
	"slices"
	"strings"

	"ocvet/internal/lazy"
	"ocvet/internal/source"
	"ocvet/internal/words"
)

// This file finds the passwords that programs take after a short flag, as in mysql -pSECRET.

// passwordFlag is how some programs take a password.
type passwordFlag struct {
	// programs are names. One that ends in * stands for a family, as mysql* does for mysqldump.
	programs []string
	flags    []string
	// joined is set if the password follows the flag with no space. After a space it is something else.
	joined bool
	// spaced is set if a space must follow the flag, as longer flags start alike.
	spaced bool
	// separator, if set, stands between a user's name and the password.
	separator string
}

var passwordFlags = []passwordFlag{
	{programs: []string{"mycli", "mysql-mcp*", "mysql_mcp*", "mcp-server-mysql*"}, flags: []string{"-p"}},
	{programs: []string{"mysql*", "mariadb*", "7z*", "rar", "unrar"}, flags: []string{"-p"}, joined: true},
	{programs: []string{"sshpass", "mongo*", "cqlsh", "cypher-shell", "neo4j*", "login"}, flags: []string{"-p"}},
	{programs: []string{"couchbase-cli", "rabbitmqadmin", "ncftp*"}, flags: []string{"-p"}},
	{programs: []string{"redis-*", "valkey-*", "keydb-*"}, flags: []string{"-a"}},
	{programs: []string{"isql", "osql", "tsql", "sqsh", "mssql-cli", "asadm", "aql"}, flags: []string{"-P"}},
	{programs: []string{"vsql", "add-generic-password", "add-internet-password"}, flags: []string{"-w"}},
	{programs: []string{"secret"}, flags: []string{"--body", "-b"}},
	{programs: []string{"put-secret-value", "create-secret"}, flags: []string{"--secret-string"}},
	{programs: []string{"keyvault", "put-parameter"}, flags: []string{"--value"}},
	{programs: []string{"curl"}, flags: []string{"--pass"}},
	{programs: []string{"curl"}, flags: []string{"-b"}, separator: "="},
	{programs: []string{"etcdctl"}, flags: []string{"--user"}, separator: ":"},
	{programs: []string{"skopeo", "podman"}, flags: []string{"--creds", "--src-creds", "--dest-creds"}, separator: ":"},
	{programs: []string{"ab"}, flags: []string{"-A", "-P"}, separator: ":"},
	{programs: []string{"sqlcmd", "bcp", "zip", "unzip", "mosquitto_*", "ipmitool"}, flags: []string{"-P"}},
	{programs: []string{"ldap*"}, flags: []string{"-w"}},
	{programs: []string{"ssh-keygen"}, flags: []string{"-N", "-P"}},
	{programs: []string{"keytool", "jarsigner"}, flags: []string{"-storepass", "-keypass"}},
	{programs: []string{"curl"}, flags: []string{"-u", "--user", "-U", "--proxy-user"}, separator: ":"},
	{programs: []string{"http", "https", "xh"}, flags: []string{"-a"}, separator: ":"},
	{programs: []string{"lftp"}, flags: []string{"-u"}, separator: ","},
	{programs: []string{"smbclient"}, flags: []string{"-U", "--user"}, separator: "%"},
	{programs: []string{"openssl"}, flags: []string{"-pass", "-passin", "-passout"}, separator: "pass:"},
	{programs: []string{"openssl"}, flags: []string{"-k"}, spaced: true},
}

var curlFlagsThenUser = lazy.Regexp(`^-[fiIkLsSv]+u$`)

// farthestFlag is how far after its program a flag is looked for.
const farthestFlag = 256

// passwordAtFlag reads the password that a flag brings, if the program before it takes one so.
func passwordAtFlag(text string, start, end int) (Match, bool) {
	word := text[start:end]
	// Short flags may be run together, as in curl -fsSLu. The last one takes the argument.
	if strings.HasSuffix(word, "u") && curlFlagsThenUser().MatchString(word) {
		start = end - len("-u")
		word = "-u"
	}
	for _, form := range passwordFlags {
		at := slices.IndexFunc(form.flags, func(flag string) bool {
			return word == flag || len(flag) == len("-p") && strings.HasPrefix(word, flag) && !form.spaced
		})
		if at >= 0 && followsProgram(text[max(start-farthestFlag, 0):start], form.programs) {
			return form.passwordFrom(text, start+len(form.flags[at]))
		}
	}
	return Match{}, false
}

// quotedArgument matches one after a flag, in which a semicolon ends no command. In JSON its quotes are escaped.
var quotedArgument = lazy.Regexp(` --?[\w-]+[ =]?(\\?"[^"\n]*"|'[^'\n]*') `)

// followsProgram reports whether the command that a text ends in names one of the programs.
func followsProgram(before string, programs []string) bool {
	before = source.ReplacePlaceholders(before, "")
	if strings.ContainsAny(before, ";|&") {
		before = quotedArgument().ReplaceAllString(before, " ")
	}
	command := before[strings.LastIndexAny(before, ";|&[]{}")+1:]
	command = command[strings.LastIndex(command, `":`)+1:] // a key is a command of its own
	// A list of arguments may go on over lines, each of which then ends in a comma.
	for line := strings.LastIndexByte(command, '\n'); line >= 0; line = strings.LastIndexByte(command[:line], '\n') {
		if !strings.HasSuffix(strings.TrimSpace(command[:line]), ",") {
			command = command[line:]
			break
		}
	}
	names := strings.FieldsFunc(strings.ToLower(command), func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) })
	return slices.ContainsFunc(names, func(name string) bool { return isOneOf(name, programs) })
}

func isOneOf(name string, programs []string) bool {
	return slices.ContainsFunc(programs, func(program string) bool {
		family, isFamily := strings.CutSuffix(program, "*")
		return isFamily && strings.HasPrefix(name, family) || strings.TrimSuffix(name, ".exe") == program
	})
}

// passwordFrom reads the password after a flag, which ends at an offset.
func (f passwordFlag) passwordFrom(text string, flagEnd int) (Match, bool) {
	at := flagEnd
	if !f.joined {
		at = nextArgument(text, flagEnd)
	}
	argument := argumentAt(text, at)
	if f.separator != "" {
		_, password, _ := strings.Cut(text[argument.Start:argument.End], f.separator)
		argument.Start = argument.End - len(password)
	}
	return asPassword(text, argument)
}

// nextArgument skips what follows a word, in a command line or in a list of arguments.
func nextArgument(text string, wordEnd int) int {
	rest := text[wordEnd:min(wordEnd+farthestValue, len(text))]
	next := strings.TrimLeft(rest, " =")
	if afterComma, isList := strings.CutPrefix(rest, `",`); isList {
		next = strings.TrimLeft(afterComma, blank)
	}
	return wordEnd + len(rest) - len(next)
}

// argumentAt returns the argument that starts at an offset, without its quotes. It is empty if none does.
func argumentAt(text string, at int) Match {
	const longest = 256 // so that a text with no blank in it is not read again for each flag
	text = text[:min(at+longest, len(text))]
	rest := strings.TrimLeft(text[at:], `"'\`)
	start := len(text) - len(rest)
	stops := blank + `"'`
	if start > at {
		endsCommand := text[at] == '"' && (rest == "" || strings.ContainsAny(rest[:1], ":,] \r\n"))
		if endsCommand {
			return Match{}
		}
		stops = "\r\n\"'"
	}
	if length := strings.IndexAny(rest, stops); length >= 0 {
		rest = strings.TrimSuffix(rest[:length], `\`)
	}
	return Match{Start: start, End: start + len(rest)}
}

// asPassword turns away an argument that is a wildcard, a flag or a reference.
func asPassword(text string, argument Match) (Match, bool) {
	password := text[argument.Start:argument.End]
	if strings.Trim(password, "*?") == "" || strings.HasPrefix(password, "-") || isReference(password) {
		return Match{}, false
	}
	argument.Sure = isRealSecret("password", password)
	return argument, true
}

// passwordReaders show that a command takes a password as its input.
var passwordReaders = []string{
	"sudo -S", "--password-stdin", "--with-token", "--passphrase-fd", "--stdin", "chpasswd", "kinit", "vault login",
}

// pipedPassword reads what echo, which ends at an offset, hands to a program that takes a password as its input.
func pipedPassword(text string, echoEnd int) (Match, bool) {
	argument := argumentAt(text, nextOperand(text, echoEnd))
	rest := text[argument.End:min(argument.End+farthestFlag, len(text))]
	reader, isPiped := strings.CutPrefix(strings.TrimLeft(rest, ` "'\`), "|")
	reader, _, _ = strings.Cut(reader, "\n")
	if !isPiped || !words.HasAnyPart(reader, passwordReaders...) {
		return Match{}, false
	}
	return asPassword(text, argument)
}

// hereStringPassword reads what follows <<< in the command of a program that starts at an offset.
func hereStringPassword(text string, start int) (Match, bool) {
	reader, _, found := strings.Cut(restOfCommand(text, start), "<<<")
	if !found || !words.HasAnyPart(reader, passwordReaders...) {
		return Match{}, false
	}
	return asPassword(text, argumentAt(text, nextArgument(text, start+len(reader)+len("<<<"))))
}

// oraclePassword reads the password in user/password@database, which follows a program that ends at an offset.
func oraclePassword(text string, programEnd int) (Match, bool) {
	at := nextOperand(text, programEnd)
	if words.HasAnyPrefix(text[at:], "/", "@") { // as in /nolog, or a script
		return Match{}, false
	}
	login, found := passwordFlag{separator: "/", joined: true}.passwordFrom(text, at)
	login.End = login.Start + strings.IndexByte(text[login.Start:login.End]+"@", '@')
	return login, found && login.End > login.Start
}

// remoteDesktopPassword reads what follows /p: in the command of a program that ends at an offset.
func remoteDesktopPassword(text string, programEnd int) (Match, bool) {
	before, _, found := strings.Cut(restOfCommand(text, programEnd), "/p:")
	if !found {
		return Match{}, false
	}
	return asPassword(text, argumentAt(text, programEnd+len(before)+len("/p:")))
}

// htpasswdPassword reads the last argument, which with -b is the password.
func htpasswdPassword(text string, programEnd int) (Match, bool) {
	command := strings.TrimRight(restOfCommand(text, programEnd), " ")
	arguments := strings.Fields(command)
	isBatch := slices.ContainsFunc(arguments, func(word string) bool {
		return word[0] == '-' && strings.Contains(word, "b")
	})
	const fewest = 3 // the flag, a user and the password
	if !isBatch || len(arguments) < fewest {
		return Match{}, false
	}
	end := programEnd + len(command)
	return asPassword(text, Match{Start: end - len(arguments[len(arguments)-1]), End: end})
}

// restOfCommand returns the text from an offset to where its command or its string ends.
func restOfCommand(text string, from int) string {
	rest := text[from:min(from+farthestFlag, len(text))]
	if end := strings.IndexAny(rest, "\"|;&>\r\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}
