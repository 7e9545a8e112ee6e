package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a regular expression on first use, since most runs need few of them.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
