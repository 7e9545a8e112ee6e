package snapshot

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mazznoer/csscolorparser"
)

type property int

const (
	display property = iota
	visibilityProperty
	contentVisibility
	opacity
	position
	positionAnchor
	overlay
	left
	top
	width
	height
	marginLeft
	marginRight
	paddingLeft
	paddingRight
	textIndent
	overflowX
	overflowY
	overflowClipMargin
	contain
	containerType
	willChange
	clip
	clipPath
	maskImage
	filter
	backdropFilter
	mixBlendMode
	transform
	translate
	rotate
	scale
	perspective
	transformStyle
	offsetPath
	zoom
	animationTimeline
	fontSize
	fontFamily
	fillColor
	strokeWidth
	textShadow
	decorationLine
	decorationThickness
	lineClamp
	columnCount
	columnWidth
	borderImage
	backgroundColor
	backgroundImage
	backgroundClip
	backgroundSize
	borderWidth
	boxShadow
	outlineStyle
	outlineWidth
	whiteSpaceCollapse
	textSecurity
	direction
	writingMode
	textWrapMode
	verticalAlign
	userSelect
	listStyleType
	propertyCount
)

// Properties lists the computed values that a [Snapshot] must carry, in order.
func Properties() []string {
	return []string{
		display: "display", visibilityProperty: "visibility", contentVisibility: "content-visibility", opacity: "opacity",
		position: "position", overlay: "overlay", left: "left", top: "top", width: "width", height: "height",
		marginLeft: "margin-left", marginRight: "margin-right", paddingLeft: "padding-left", paddingRight: "padding-right",
		textIndent: "text-indent", overflowX: "overflow-x", overflowY: "overflow-y",
		overflowClipMargin: "overflow-clip-margin", contain: "contain", containerType: "container-type", willChange: "will-change",
		clip: "clip", clipPath: "clip-path", maskImage: "mask-image",
		filter: "filter", backdropFilter: "backdrop-filter", mixBlendMode: "mix-blend-mode",
		transform: "transform", translate: "translate", rotate: "rotate", scale: "scale", zoom: "zoom",
		positionAnchor: "position-anchor", perspective: "perspective", transformStyle: "transform-style", offsetPath: "offset-path",
		animationTimeline: "animation-timeline", fontSize: "font-size", fontFamily: "font-family",
		fillColor: "-webkit-text-fill-color", strokeWidth: "-webkit-text-stroke-width", textShadow: "text-shadow",
		decorationLine: "text-decoration-line", decorationThickness: "text-decoration-thickness",
		lineClamp: "-webkit-line-clamp", columnCount: "column-count", columnWidth: "column-width", borderImage: "border-image-source",
		backgroundColor: "background-color", backgroundImage: "background-image", backgroundClip: "background-clip",
		backgroundSize: "background-size", borderWidth: "border-width", boxShadow: "box-shadow", outlineStyle: "outline-style", outlineWidth: "outline-width",
		whiteSpaceCollapse: "white-space-collapse", textSecurity: "-webkit-text-security",
		direction: "direction", writingMode: "writing-mode",
		textWrapMode: "text-wrap-mode", verticalAlign: "vertical-align", userSelect: "user-select", listStyleType: "list-style-type",
	}
}

// style holds computed values by property. It is nil where they are unknown.
type style []string

func (s style) get(p property) string {
	if s == nil {
		return ""
	}
	return s[p]
}

// has reports whether any of the properties is set to have an effect.
func (s style) has(properties ...property) bool {
	for _, p := range properties {
		switch s.get(p) {
		case "", "none", "auto", "normal", "0px":
		default:
			return true
		}
	}
	return false
}

// mentions reports whether a property's value contains any of the words.
func (s style) mentions(p property, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s.get(p), word) })
}

// number returns a number or a length in pixels, and otherwise the fallback.
func (s style) number(p property, fallback float64) float64 {
	if v, err := strconv.ParseFloat(strings.TrimSuffix(s.get(p), "px"), 64); err == nil {
		return v
	}
	return fallback
}

// lengths returns every length in pixels in a value.
func (s style) lengths(p property) []float64 {
	var found []float64
	for field := range strings.FieldsFuncSeq(s.get(p), func(r rune) bool { return strings.ContainsRune(" ,()", r) }) {
		if digits, ok := strings.CutSuffix(field, "px"); ok {
			v, _ := strconv.ParseFloat(digits, 64)
			found = append(found, v)
		}
	}
	return found
}

// verticalTransform returns by what factor a box of some height is scaled, and how far it is moved down.
func (s style) verticalTransform(height float64) (factor, moved float64) {
	term := func(terms []string, i int, fallback float64) float64 {
		if i < 0 || i >= len(terms) {
			return fallback
		}
		digits, isShare := strings.CutSuffix(strings.TrimSuffix(terms[i], "px"), "%")
		v, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			return fallback
		} else if isShare {
			return v * height / 100
		}
		return v
	}
	scales := strings.Fields(s.get(scale))
	factor, moved = term(scales, min(1, len(scales)-1), 1), term(strings.Fields(s.get(translate)), 1, 0)
	if terms := strings.Split(strings.TrimSuffix(s.get(transform), ")"), ", "); len(terms) == 6 { // matrix(a, b, c, d, e, f)
		return factor * term(terms, 3, 1), moved + factor*term(terms, 5, 0)
	}
	return factor, moved
}

// reach bounds how far from its box a shadow or an outline is painted.
func (s style) reach(p property) float64 {
	sum := 0.0
	for _, v := range s.lengths(p) {
		sum += math.Abs(v)
	}
	return sum
}

// colour is red, green, blue and alpha, from 0 to 1. They are NaN when unknown,
// which fails every comparison.
type colour [4]float64

func unknownColour() colour { return colour{math.NaN(), math.NaN(), math.NaN(), math.NaN()} }

func (s style) colour(p property) colour {
	value := s.get(p)
	if value == "" || value == "rgba(0, 0, 0, 0)" {
		return colour{}
	}
	c, err := csscolorparser.Parse(value)
	if err != nil {
		return unknownColour()
	}
	return colour{c.R, c.G, c.B, c.A}
}

// over paints c on an opaque background.
func (c colour) over(background colour) colour {
	if c[3] == 1 {
		return c
	}
	for i := range 3 {
		background[i] += (c[i] - background[i]) * c[3]
	}
	return background
}

// contrast is how much painting c changes a channel of the background at most.
func (c colour) contrast(background colour) float64 {
	painted := c.over(background)
	return max(math.Abs(painted[0]-background[0]), math.Abs(painted[1]-background[1]), math.Abs(painted[2]-background[2]))
}
