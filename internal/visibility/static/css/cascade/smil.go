package cascade

import (
	"cmp"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// svgAnimations returns the values that <set> and <animate> children leave on n, or nil.
func (s *Styler) svgAnimations(n *html.Node) (b *block) {
	for child := n.FirstChild; child != nil && s.budget.Spend(css.StepsPerNode); child = child.NextSibling {
		if child.Type != html.ElementNode || child.Data != "set" && child.Data != "animate" {
			continue
		}
		for _, a := range child.Attr {
			s.budget.Spend(stepsPerDeclaration + len(a.Val))
		}
		name, _ := selector.Attribute(child, "attributeName")
		if value := restingValue(child); value != "" {
			if b == nil {
				b = &block{sheet: "<" + child.Data + ">", attribute: true, readsElement: true}
			}
			b.add(name, value, s.budget)
		}
	}
	return b
}

// restingValue returns the value at which an animation comes to rest by itself, or "".
func restingValue(animation *html.Node) string {
	get := func(name string) string {
		value, _ := selector.Attribute(animation, name)
		return strings.TrimSpace(value)
	}
	begin, isTimed := seconds(cmp.Or(get("begin"), "0"))
	duration, ends := seconds(get("dur"))
	stays := get("fill") == "freeze" && get("repeatCount") != "indefinite" && ends ||
		animation.Data == "set" && get("end") == "" && (!ends || duration > 6*settleTime)
	if !isTimed || !stays || get("href") != "" || begin > settleTime || animation.Data == "animate" && begin+duration > settleTime {
		return ""
	}
	values := strings.TrimSuffix(get("values"), ";")
	return cmp.Or(values[strings.LastIndexByte(values, ';')+1:], get("to"))
}

func seconds(clock string) (float64, bool) {
	digits, milli := strings.CutSuffix(clock, "ms")
	v, err := strconv.ParseFloat(strings.TrimSuffix(digits, "s"), 64)
	if milli {
		v /= 1000
	}
	return v, err == nil
}
