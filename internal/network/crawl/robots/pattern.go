package robots

import (
	"strconv"
	"strings"
)

// pattern is a rule's path, split at each *.
type pattern struct {
	parts    []string
	anchored bool // it ended in $
	length   int  // in octets, which is how specific it is
}

func compile(text string) pattern {
	var p pattern
	text, p.anchored = strings.CutSuffix(text, "$")
	written := strings.Split(text, "*")
	p.length = len(written) - 1
	for i, part := range written {
		if part != "" || i == 0 || i == len(written)-1 {
			p.parts = append(p.parts, normalize(part))
			p.length += len(p.parts[len(p.parts)-1])
		}
	}
	if p.anchored {
		p.length++
	}
	return p
}

// searches reports whether matching may read the whole of a path.
func (p pattern) searches() bool {
	return len(p.parts) > 2 || len(p.parts) == 2 && p.parts[1] != "" && !p.anchored
}

// matches never backtracks: the earliest place for each part leaves the most for the rest.
func (p pattern) matches(path string) bool {
	rest, ok := strings.CutPrefix(path, p.parts[0])
	if !ok {
		return false
	}
	for i, part := range p.parts[1:] {
		if p.anchored && i == len(p.parts)-2 {
			return strings.HasSuffix(rest, part)
		}
		if _, rest, ok = strings.Cut(rest, part); !ok {
			return false
		}
	}
	return !p.anchored || rest == ""
}

// normalize gives the spellings of a path one form, by decoding it.
// Section 2.2.2 has a reserved character in a rule match its encoding in a URL.
func normalize(path string) string {
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		c := path[i]
		if c == '%' && i+2 < len(path) {
			if n, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out.WriteByte(c)
	}
	return out.String()
}
