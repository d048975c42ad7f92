package secrets

import (
	"slices"
	"strings"
)

// This file finds the passwords that programs take after a short flag, as in mysql -pSECRET.

// passwordFlag is how some programs take a password.
type passwordFlag struct {
	programs []string
	flags    []string
	// joined is set if the password follows the flag with no space. After a space it is something else.
	joined bool
	// separator, if set, stands between a user's name and the password.
	separator string
}

var passwordFlags = []passwordFlag{
	{
		programs: strings.Fields("mysql mysqldump mysqladmin mysqlsh mariadb mariadb-dump 7z 7za rar"),
		flags:    []string{"-p"},
		joined:   true,
	},
	{
		programs: strings.Fields("sshpass mongo mongosh mongodump mongorestore cqlsh cypher-shell login"),
		flags:    []string{"-p"},
	},
	{programs: []string{"redis-cli", "valkey-cli"}, flags: []string{"-a", "--pass"}},
	{programs: []string{"sqlcmd", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool"}, flags: []string{"-P"}},
	{programs: []string{"ldapsearch", "ldapmodify", "ldapadd"}, flags: []string{"-w"}},
	{programs: []string{"curl"}, flags: []string{"-u", "--user", "-U", "--proxy-user"}, separator: ":"},
	{programs: []string{"http", "https", "xh"}, flags: []string{"-a"}, separator: ":"},
	{programs: []string{"smbclient"}, flags: []string{"-U", "--user"}, separator: "%"},
	{programs: []string{"openssl"}, flags: []string{"-pass", "-passin", "-passout"}, separator: "pass:"},
}

// farthestFlag is how far after its program a flag is looked for.
const farthestFlag = 256

// passwordAtFlag reads the password that a flag brings, if the program before it takes one so.
func passwordAtFlag(text string, start, end int) (Match, bool) {
	word := text[start:end]
	for _, form := range passwordFlags {
		at := slices.IndexFunc(form.flags, func(flag string) bool {
			return word == flag || len(flag) == len("-p") && strings.HasPrefix(word, flag)
		})
		if at >= 0 && followsProgram(text[max(start-farthestFlag, 0):start], form.programs) {
			return form.passwordFrom(text, start+len(form.flags[at]))
		}
	}
	return Match{}, false
}

// followsProgram reports whether the command that a text ends in names one of the programs.
func followsProgram(before string, programs []string) bool {
	command := before[strings.LastIndexAny(before, ";|&[]{}")+1:]
	command = command[strings.LastIndex(command, `":`)+1:] // a key is a command of its own
	// A list of arguments may go on over lines, each of which then ends in a comma.
	for line := strings.LastIndexByte(command, '\n'); line >= 0; line = strings.LastIndexByte(command[:line], '\n') {
		if !strings.HasSuffix(strings.TrimSpace(command[:line]), ",") {
			command = command[line:]
			break
		}
	}
	words := strings.FieldsFunc(command, func(r rune) bool { return r > 'z' || !isWordByte(byte(r)) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(programs, word) })
}

func (f passwordFlag) passwordFrom(text string, at int) (Match, bool) {
	rest := text[at:min(at+farthestValue, len(text))]
	switch {
	case f.joined:
	case strings.HasPrefix(rest, `",`): // the next of a list of arguments
		rest = strings.TrimLeft(rest[len(`",`):], " \t\r\n")
	default:
		rest = strings.TrimLeft(rest, " =")
	}
	stops := " \t\r\n\"'"
	if unquoted := strings.TrimLeft(rest, `"'\`); unquoted != rest {
		if strings.HasPrefix(rest, `"`) && (unquoted == "" || strings.ContainsAny(unquoted[:1], ":,] \r\n")) {
			return Match{}, false // that quote ends the command
		}
		stops = "\r\n\"'"
		rest = unquoted
	}
	start := min(at+farthestValue, len(text)) - len(rest)
	end := len(text)
	if length := strings.IndexAny(text[start:], stops); length >= 0 {
		end = start + len(strings.TrimSuffix(text[start:start+length], `\`))
	}
	if f.separator != "" {
		_, password, found := strings.Cut(text[start:end], f.separator)
		if !found {
			return Match{}, false
		}
		start = end - len(password)
	}
	password := text[start:end]
	if strings.Trim(password, "*?") == "" || strings.HasPrefix(password, "-") || isReference(password) {
		return Match{}, false
	}
	return Match{Start: start, End: end, Sure: isRealSecret("password", password)}, true
}
