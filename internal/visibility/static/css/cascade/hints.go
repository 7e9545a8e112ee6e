package cascade

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// presentationalHints returns the declarations that n's attributes stand for.
func (s *Styler) presentationalHints(n *html.Node) *block {
	// The parser leaves no NUL in attributes, so it can separate names and values,
	// and keep this key apart from those of style attributes.
	s.hints = s.hints[:0]
	for i := range n.Attr {
		name, value := hint(n, &n.Attr[i])
		if name == "direction" && css.EqualFold(value, "auto") {
			value = s.matcher.Direction(n)
		}
		if value != "" {
			s.hints = append(append(append(append(s.hints, 0), name...), 0), value...)
		}
	}
	if s.matcher.Quirks && n.DataAtom == atom.Table && len(s.ancestors) > 1 {
		c := s.ancestors[1].style.Color // such a table takes the body's colour, not its parent's
		s.hints = fmt.Appendf(s.hints, "\x00color\x00color(srgb %g %g %g / %g)", c.R, c.G, c.B, c.A)
	}
	if len(s.hints) == 0 {
		return emptyBlock
	}
	b := s.attributes[string(s.hints)]
	if b == nil {
		key := string(s.hints)
		b = &block{sheet: "attribute", attribute: true, hash: rand.Uint64()}
		for parts := strings.Split(key, "\x00")[1:]; len(parts) >= 2; parts = parts[2:] {
			if !strings.Contains(parts[1], "!") {
				b.add(parts[0], parts[1], s.budget)
			}
		}
		s.attributes[key] = b
	}
	return b
}

func hint(n *html.Node, a *html.Attribute) (property, value string) {
	switch n.Namespace {
	case "":
		return htmlHint(n, a)
	case "svg":
		switch a.Key {
		case "display", "visibility", "opacity", "fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width",
			"font-size", "color", "clip-path", "mask", "filter", "text-anchor", "letter-spacing", "overflow", "transform-origin",
			"stop-color", "stop-opacity", "flood-color", "flood-opacity",
			"mask-type", "paint-order", "direction", "writing-mode", "font-family", "font-size-adjust", "word-spacing":
			return a.Key, a.Val
		case "width", "height":
			if n.DataAtom == atom.Svg {
				return a.Key, a.Val
			}
		}
	case "math":
		switch a.Key {
		case "mathcolor":
			return "color", a.Val
		case "mathbackground":
			return "background-color", a.Val
		case "mathsize":
			return "font-size", a.Val
		case "scriptlevel":
			if level := strings.TrimSpace(a.Val); strings.HasPrefix(level, "+") || strings.HasPrefix(level, "-") {
				return "math-depth", "add(" + level + ")"
			}
			return "math-depth", a.Val
		}
	}
	return "", ""
}

// htmlHint follows https://html.spec.whatwg.org/multipage/rendering.html
func htmlHint(n *html.Node, a *html.Attribute) (property, value string) {
	switch tag := n.DataAtom; a.Key {
	case "hidden":
		if css.EqualFold(a.Val, "until-found") {
			return "content-visibility", "hidden"
		}
		return "display", "none"
	case "dir":
		return "direction", a.Val
	case "clear":
		if tag == atom.Br && !css.EqualFold(a.Val, "none") {
			return "clear", "both"
		}
	case "nowrap":
		if tag == atom.Td || tag == atom.Th {
			return "white-space", "nowrap"
		}
	case "width", "height":
		if hasSizeAttributes(tag) {
			return a.Key, legacyDimension(a.Val)
		}
	case "bgcolor":
		if hasBackgroundAttributes(tag) {
			return "background-color", legacyColor(a.Val)
		}
	case "background":
		if hasBackgroundAttributes(tag) && a.Val != "" {
			return "background-image", `url("` + strings.NewReplacer(`"`, "%22", `\`, "/", "\n", "").Replace(a.Val) + `")`
		}
	case "color", "text":
		if tag == atom.Font && a.Key == "color" || tag == atom.Body && a.Key == "text" {
			return "color", legacyColor(a.Val)
		}
	case "link":
		if tag == atom.Body {
			return "--body-link", legacyColor(a.Val) // read by the browser's sheet
		}
	case "size":
		if tag == atom.Font {
			return "font-size", legacyFontSize(a.Val)
		}
	}
	return "", ""
}

func hasSizeAttributes(tag atom.Atom) bool {
	switch tag {
	case atom.Img, atom.Video, atom.Canvas, atom.Iframe, atom.Embed, atom.Object, atom.Table, atom.Td, atom.Th, atom.Marquee:
		return true
	default:
		return false
	}
}

func hasBackgroundAttributes(tag atom.Atom) bool {
	switch tag {
	case atom.Body, atom.Table, atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr, atom.Td, atom.Th, atom.Marquee:
		return true
	default:
		return false
	}
}

// cutDigits splits text after its leading digits.
func cutDigits(text string) (digits, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	return text[:len(text)-len(rest)], rest
}

func legacyDimension(text string) string {
	digits, rest := cutDigits(strings.TrimSpace(text))
	if strings.HasSuffix(rest, "%") {
		return digits + "%"
	}
	return digits
}

func legacyFontSize(text string) string {
	text = strings.TrimSpace(text)
	digits, _ := cutDigits(strings.TrimLeft(text, "+-"))
	size, err := strconv.Atoi(digits)
	switch {
	case err != nil:
		return ""
	case text[0] == '+':
		size += 3
	case text[0] == '-':
		size = 3 - size
	}
	return [...]string{"x-small", "small", "medium", "large", "x-large", "xx-large", "xxx-large"}[max(1, min(size, 7))-1]
}

// legacyColor makes a colour of almost any text:
// https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#rules-for-parsing-a-legacy-colour-value
func legacyColor(text string) string {
	text = css.Lower(strings.TrimSpace(text))
	if text == "" || text == "transparent" {
		return ""
	}
	_, isName := cssvalue.NamedColor(text)
	if _, isHex := cssvalue.HexColor(text[1:]); isName || isHex && len(text) == 4 && text[0] == '#' {
		return text
	}
	digits := strings.Map(func(r rune) rune {
		if strings.ContainsRune("0123456789abcdef", r) {
			return r
		}
		return '0'
	}, strings.TrimPrefix(text[:min(len(text), 128)], "#"))
	size := max(1, (len(digits)+2)/3)
	digits += "000"
	start := max(0, size-8)
	for size-start > 2 && digits[start] == '0' && digits[size+start] == '0' && digits[2*size+start] == '0' {
		start++
	}
	end := min(start+2, size)
	return fmt.Sprintf("#%02s%02s%02s", digits[start:end], digits[size+start:size+end], digits[2*size+start:2*size+end])
}
