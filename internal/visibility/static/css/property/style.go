// Package property knows the CSS properties that bear on what is seen: their
// grammar, their initial values and whether they inherit. Every other property is
// dropped unread. A [Builder] applies declarations to make a [Style].
//
// To add a property, give it a field here and one line in the file of its family.
package property

import "example.com/plainview/internal/visibility/static/css/cssvalue"

// Inherited is the computed values that children take from their parent.
// Styles share one for as long as nothing changes it.
type Inherited struct {
	FontSize float64
	// Zoom is the product of every zoom so far. Lengths include it; FontSize does not.
	Zoom float64
	// FontAspect is font-size-adjust, or negative for none.
	FontAspect float64
	MathDepth  int32
	Face
	LineHeight                 LineHeight
	LetterSpacing, WordSpacing float64
	TextIndent                 Indent
	TextShadows                *[]cssvalue.Shadow

	Color                cssvalue.Color
	TextFill, TextStroke Tint
	TextStrokeWidth      float64
	// StrokeFirst is true if the outline of letters is painted under their inside.
	StrokeFirst bool
	// Strike is a line that the element or an ancestor draws through its text.
	Strike Line
	ListStyle

	// The paints of SVG.
	Fill, Stroke               Paint
	FillOpacity, StrokeOpacity float32
	StrokeWidth                float64
	TextAnchor                 Align

	TextAlign Align
	Spaces    Spaces
	NoWrap    bool
	Visibility
	WritingMode
	Masked bool // letters are drawn as dots, as in a password
	// Combined is true if vertical text is squeezed into the room of one letter.
	Combined bool
	RTL      bool
	Dark     bool
}

// Face is what is known of font-family.
type Face struct {
	// FaceScale is the size-adjust of the font.
	FaceScale float64
	Monospace bool
}

// ListStyle is the value of list-style-type.
type ListStyle struct {
	// Marker is the text that stands before the items of a list, if it is a string or none.
	Marker *string
	// Numerals is as in [view.Node].
	Numerals byte
}

// VerticalAlign is the value of vertical-align.
type VerticalAlign struct {
	// Lowered is how far a length puts an inline box below its line. It is negative for one above.
	Lowered float32
	// KeywordEms is about how far a keyword does, which never takes the box out of its line.
	KeywordEms float32
}

// Visibility is the value of visibility.
type Visibility struct {
	Invisible bool // hidden or collapse
	Collapsed bool
}

// Style is the computed values of an element. It never changes once built.
type Style struct {
	*Inherited

	// Plain is true if the box only takes its place in the flow: it is displayed,
	// and it paints, moves, clips and contains nothing.
	Plain bool

	Display  Display
	Position Position
	Float    Float
	Clears   bool
	// BorderBox is true if sizes include padding.
	BorderBox bool
	Overflow  [2]Overflow
	// ClipMargin is how far outside the box overflow: clip cuts.
	ClipMargin float32
	VerticalAlign
	// Unselectable is user-select: none.
	Unselectable bool
	// FixedTable is table-layout: fixed.
	FixedTable        bool
	contentVisibility contentVisibility
	contain           Containment
	// Contain is what contain, content-visibility and container-type give together.
	Contain Containment
	// Promised is what will-change brings about ahead of time.
	Promised  Promise
	Container Container
	ZIndex    ZIndex
	LineClamp int32

	Inset, Margin, Padding [4]cssvalue.Length
	Size, MinSize, MaxSize [2]cssvalue.Length
	AspectRatio            float32
	// IntrinsicSize is that of the content of a box with size containment.
	IntrinsicSize [2]float32
	Anchoring     Anchoring

	Flex      Flex
	Alignment Alignment
	Grid      Grid
	Columns   Columns

	Border        [4]Line
	Outline       Line
	OutlineOffset cssvalue.Length
	// Shadows are only the wide ones.
	Shadows    []cssvalue.Shadow
	decoration Line

	Opacity                float32
	Filter, BackdropFilter *cssvalue.Filter
	Blend                  cssvalue.BlendMode
	Clip                   *cssvalue.Shape
	ClipPath               ClipPath
	Background             Background
	Mask                   Layers

	Translate, Rotate, Scale, Transform *cssvalue.Transform
	// Origin is the origin of transforms. Its zero value is the default.
	Origin cssvalue.Point
	// Perspective is the distance from which children are seen, or zero.
	Perspective float32
	// OwnBox is true if the transforms of a graphic refer to its own bounds.
	OwnBox        bool
	Motion        Motion
	HidesBackface bool
	Isolates      bool
	Preserves3D   bool

	// Stop is the colour of a gradient's <stop>, and Flood that of a filter's.
	Stop, Flood               Tint
	StopOpacity, FloodOpacity float32
	// MasksByAlpha is true for a <mask> whose colours do not count.
	MasksByAlpha bool

	Content    *Content
	Animation  Animations
	Transition Transition

	ownZoom  float64
	maskFill []Tile
}

// Position is a positioning scheme.
type Position uint8

// The positioning schemes.
const (
	Static Position = iota
	Relative
	Sticky
	Absolute
	Fixed
)

// Float is the side that a box floats to.
type Float uint8

// The sides to float to.
const (
	NoFloat Float = iota
	FloatLeft
	FloatRight
)

// Overflow is what happens to content that does not fit.
type Overflow uint8

// The treatments of overflow.
const (
	Shown Overflow = iota
	Cut            // clip
	Hidden
	Scrolls
)

// Containment is the kinds of containment that a box has.
type Containment struct {
	Size          [2]bool
	Layout, Paint bool
}

type contentVisibility uint8

const (
	contentShown contentVisibility = iota
	contentOnDemand
	contentHidden
)

// SkipsContent reports whether content-visibility is hidden.
func (s *Style) SkipsContent() bool { return s.contentVisibility == contentHidden }

// Promise is what naming a property in will-change does to a box.
type Promise struct{ Stacks, HoldsFixed bool }

// Container is what container queries can ask of a box.
type Container struct {
	// Sized tells along which axes.
	Sized [2]bool
	Names *[]string
}

// ZIndex is a place in the painting order.
type ZIndex struct {
	Level int32
	Set   bool // false for auto
}

// Spaces is what happens to white space.
type Spaces uint8

// The treatments of white space.
const (
	CollapseSpaces Spaces = iota
	KeepBreaks
	KeepSpaces
)

// LineHeight is a multiple of the font size, plus pixels.
type LineHeight struct{ Factor, Px float32 }

// Tint is a colour that may follow the color property.
type Tint struct {
	Color   cssvalue.Color
	Current bool
}

// Resolve returns the colour of t, given the value of color.
func (t Tint) Resolve(current cssvalue.Color) cssvalue.Color {
	if t.Current {
		return current
	}
	return t.Color
}

// Paint is what SVG fills and strokes with.
type Paint struct {
	Tint
	// Server is the id of a gradient or a pattern. The tint is then the fallback.
	Server string
	// Context is "fill" or "stroke" for the paint of the <use> that shows the element.
	Context string
}

// ClipPath is a shape, or nil, and the area of the box that it is laid out in.
type ClipPath struct {
	Shape *cssvalue.Shape
	Area  Area
}

// Indent is the value of text-indent.
type Indent struct {
	cssvalue.Length
	// EachLine indents the lines after breaks too. Hanging turns round which are indented.
	EachLine, Hanging bool
}

// Content is the value of the content property, unless that is none or normal.
type Content struct {
	Text string
	// Image is true if it is one image, which takes the place of an element's children.
	Image bool
}

// Initial returns a new style of initial values.
func Initial() *Style {
	zero, current := cssvalue.Pixels(0), Tint{Current: true}
	line := Line{Tint: current, width: 3}
	return &Style{
		Inherited: &Inherited{
			FontSize: cssvalue.DefaultFontSize, Zoom: 1, FontAspect: -1, Face: Face{FaceScale: 1}, LineHeight: normalLineHeight(),
			Color: cssvalue.Gray(0), TextFill: current, TextStroke: current,
			Fill: Paint{Tint: Tint{Color: cssvalue.Gray(0)}}, FillOpacity: 1, StrokeOpacity: 1, StrokeWidth: 1,
		},
		Margin:     [4]cssvalue.Length{zero, zero, zero, zero},
		Border:     [4]Line{line, line, line, line},
		Outline:    line,
		decoration: Line{Tint: current},
		Flex:       Flex{Shrink: 1},
		Opacity:    1,
		Stop:       Tint{Color: cssvalue.Gray(0)}, StopOpacity: 1,
		Flood: Tint{Color: cssvalue.Gray(0)}, FloodOpacity: 1,
		ownZoom: 1,
	}
}

func normalLineHeight() LineHeight { return LineHeight{Factor: 1.15} }
