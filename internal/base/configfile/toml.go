package configfile

import (
	"regexp"
	"strings"
)

// RewordTOML says what to write, for the common mistakes that the TOML library
// words in terms of Go's types or of single bytes.
func RewordTOML(err error) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	for _, mistake := range [][2]string{
		{`^cannot decode .* \[\]\w+$`, "write a list, in square brackets"},
		{`^cannot decode .* bool$`, "write true or false, without quotes"},
		{`^cannot decode .* int$`, "write a whole number, without quotes"},
		{`^cannot decode .* float64$`, "write a number, without quotes"},
		{`^cannot decode .* string$`, "write one value, in quotes"},
		{`at start of value$`, `write a number, true, false, or text in straight quotes ("), with only plain spaces before it`},
		{`escape`, "a backslash in double quotes starts an escape: put a path or a pattern in single quotes"},
		{`invalid UTF-8`, "save the file as UTF-8"},
	} {
		if regexp.MustCompile(mistake[0]).MatchString(message) {
			return mistake[1]
		}
	}
	return message
}
