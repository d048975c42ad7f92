package secrets

import (
	"slices"
	"strings"
)

// This file finds the passwords that programs take with no flag, as in vault login SECRET.

// passwordOperand says that a password follows a word.
type passwordOperand struct {
	// after holds the words of which one must come earlier in the command.
	after []string
	// skip is how many other operands come first, such as a user's name.
	skip int
}

var passwordOperands = map[string]passwordOperand{
	"login":           {after: []string{"vault", "bao"}},
	"unseal":          {after: []string{"vault", "bao"}},
	"add-authtoken":   {after: []string{"ngrok"}},
	"authtoken":       {after: []string{"ngrok"}},
	"unlock":          {after: []string{"bw"}},
	"password":        {after: []string{"mysqladmin", "mariadb-admin"}},
	"requirepass":     {after: []string{"redis-*", "valkey-*"}},
	"--requirepass":   {after: []string{"redis-*", "valkey-*"}},
	"AUTH":            {after: []string{"redis-*", "valkey-*"}},
	"alias":           {after: []string{"mc", "mcli"}, skip: 4}, // set, a name, an address and a user
	"add_user":        {after: []string{"rabbitmqctl"}, skip: 1},
	"change_password": {after: []string{"rabbitmqctl"}, skip: 1},
	"PASSWORD":        {after: []string{"user", "role"}},
	"IDENTIFIED":      {after: []string{"user", "grant"}, skip: 1},
}

// oraclePrograms take a login as user/password@database.
var oraclePrograms = []string{"sqlplus", "sqlldr", "expdp", "impdp"}

// passwordAtOperand reads the password that a word announces, if the program before it takes one so.
func passwordAtOperand(text string, start, end int) (Match, bool) {
	form, isKnown := passwordOperands[text[start:end]]
	if !isKnown || !followsProgram(text[max(start-farthestFlag, 0):start], form.after) {
		return Match{}, false
	}
	at := nextOperand(text, end)
	for range form.skip {
		at = nextOperand(text, argumentAt(text, at).End)
	}
	argument := argumentAt(text, at)
	// Vault takes settings in this place too, and those are found by their names.
	if at == end || slices.Contains(form.after, "vault") && strings.Contains(text[argument.Start:argument.End], "=") {
		return Match{}, false
	}
	return asPassword(text, argument)
}

// nextOperand is nextArgument, and skips some flags.
func nextOperand(text string, wordEnd int) int {
	const mostFlags = 4
	at := nextArgument(text, wordEnd)
	for range mostFlags {
		if flag := argumentAt(text, at); strings.HasPrefix(text[flag.Start:], "-") && flag.End > flag.Start {
			at = nextArgument(text, flag.End)
		}
	}
	return at
}
