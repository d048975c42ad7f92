package source

import (
	"math"
	"strconv"
	"strings"

	"ocvet/internal/lazy"
)

// The unquoted scalars that js-yaml 3 does not read as text.
var (
	yamlInteger = lazy.Regexp(`^[-+]?(0|0b[01_]*[01]|0x[[:xdigit:]_]*[[:xdigit:]]|0[0-7_]*[0-7]|[1-9]([0-9_]*[0-9])?)$`)
	yamlFloat   = lazy.Regexp(`^([-+]?(0|[1-9][0-9_]*)(\.[0-9_]*)?([eE][-+]?[0-9]+)?|\.[0-9_]+([eE][-+]?[0-9]+)?` +
		`|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$`)
	yamlBase60 = lazy.Regexp(`^[-+]?([1-9][0-9_]*(:[0-5]?[0-9])+|[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*)$`)
	yamlDate   = lazy.Regexp(`^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?` +
		`([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$`)
)

// resolvePlain gives an unquoted scalar its type, and its text as JavaScript
// would print it.
func resolvePlain(text string) (Kind, string) {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return Null, "null"
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool, strings.ToLower(text)
	}
	digits := strings.ReplaceAll(text, "_", "")
	switch {
	case !strings.ContainsRune("+-.0123456789", rune(text[0])) || strings.HasSuffix(text, "_"):
		return String, text
	case yamlFloat().MatchString(text) || yamlInteger().MatchString(text):
		return Number, printNumber(numberOf(digits))
	case yamlDate().MatchString(text):
		return Date, text
	case yamlBase60().MatchString(text):
		return Number, printNumber(base60(digits))
	default:
		return String, text
	}
}

func printNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func numberOf(digits string) float64 {
	if integer, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return float64(integer)
	}
	if float, err := strconv.ParseFloat(digits, 64); err == nil {
		return float
	}
	return math.NaN()
}

func base60(digits string) float64 {
	value := 0.0
	for part := range strings.SplitSeq(strings.TrimLeft(digits, "+-"), ":") {
		place, _ := strconv.ParseFloat(part, 64) // the pattern has vouched for it
		value = value*60 + place
	}
	if digits[0] == '-' {
		return -value
	}
	return value
}
