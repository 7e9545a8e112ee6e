package decode

import (
	"strings"
	"sync"
)

// A code writes bytes as symbols of a few bits each.
type code struct {
	bits   int    // in a symbol
	group  int    // symbols that make a whole number of bytes
	noise  string // what is written between symbols, and looks like one
	values sieve  // from symbols to their values
}

// Base64's last two symbols are left out. They differ between its variants, they
// double as separators, and the only ASCII that needs them is ">", "?" and "~".
var codes = sync.OnceValue(func() []*code {
	return []*code{
		newCode(6, 4, "", upper+lower+digits),
		newCode(5, 8, "", upper+"234567", lower+"234567"),
		newCode(4, 2, "0x", "0123456789ABCDEF", "0123456789abcdef"),
	}
})

func newCode(bits, group int, noise string, alphabets ...string) *code {
	c := &code{bits: bits, group: group, noise: noise}
	for _, alphabet := range alphabets {
		for value := range len(alphabet) {
			c.values.add(alphabet[value], byte(value))
		}
	}
	return c
}

// minRun is the shortest decoded text that is kept. Noise seldom stays printable
// for so long, which is what keeps stacked decoding cheap.
const minRun = 12

// decode returns the printable runs that text's symbols spell, one to a line. It
// tries every alignment, since nothing says where an encoded part begins.
func (c *code) decode(text string) string {
	if c.noise != "" {
		text = strings.ReplaceAll(text, c.noise, "")
	}
	symbols := c.values.apply(text)
	var out []byte
	for skip := range min(c.group, len(symbols)) {
		out = c.appendRuns(out, symbols[skip:])
	}
	return string(out)
}

// appendRuns probes one byte in every minRun, which no run can slip between.
func (c *code) appendRuns(out, symbols []byte) []byte {
	size := len(symbols) * c.bits / 8
	for probe := minRun - 1; probe < size; probe += minRun {
		if !printable(c.byteAt(symbols, probe)) {
			continue
		}
		start, end := probe, probe+1
		for start > 0 && printable(c.byteAt(symbols, start-1)) {
			start--
		}
		for end < size && printable(c.byteAt(symbols, end)) {
			end++
		}
		if end-start >= minRun {
			for i := start; i < end; i++ {
				out = append(out, c.byteAt(symbols, i))
			}
			out = append(out, '\n')
		}
		probe = end
	}
	return out
}

func (c *code) byteAt(symbols []byte, i int) byte {
	next, have := uint32(i*8)/uint32(c.bits), -int(uint32(i*8)%uint32(c.bits))
	var held uint
	for ; have < 8; have += c.bits {
		held = held<<c.bits | uint(symbols[next])
		next++
	}
	return byte(held >> (have - 8))
}

func printable(c byte) bool { return c >= ' ' && c <= '~' || c == '\n' || c == '\r' || c == '\t' }
