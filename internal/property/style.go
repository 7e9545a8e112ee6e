// Package property knows the CSS properties that bear on what is seen: their
// grammar, their initial values and whether they inherit. Every other property is
// dropped unread. A [Builder] applies declarations to make a [Style].
//
// To add a property, give it a field here and one line in the file of its family.
package property

import "example.com/plainview/internal/cssvalue"

// The sides of a box, as indexes.
const (
	Top = iota
	Right
	Bottom
	Left
)

// The axes, as indexes.
const (
	X = iota
	Y
)

// Inherited is the computed values that children take from their parent.
// Styles share one for as long as nothing changes it.
type Inherited struct {
	FontSize float64
	// Zoom is the product of every zoom so far. Lengths include it; FontSize does not.
	Zoom float64
	// FontAspect is font-size-adjust, or negative for none.
	FontAspect    float64
	LineHeight    LineHeight
	LetterSpacing float64
	TextIndent    cssvalue.Length
	TextShadows   *[]cssvalue.Shadow

	Color                cssvalue.Color
	TextFill, TextStroke Paint
	TextStrokeWidth      float64

	// The paints of SVG.
	Fill, Stroke               Paint
	FillOpacity, StrokeOpacity float32
	StrokeWidth                float64
	TextAnchor                 Align

	TextAlign Align
	Spaces    Spaces
	NoWrap    bool
	Visibility
	Masked   bool // letters are drawn as dots, as in a password
	RTL      bool
	Vertical bool
	Dark     bool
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
	// Lowered is how far vertical-align puts an inline box below its line.
	Lowered float32
	// FixedTable is table-layout: fixed.
	FixedTable bool
	// SkipsContent is content-visibility: hidden.
	SkipsContent bool
	Contain      Containment
	Container    Container
	ZIndex       ZIndex
	LineClamp    int32

	Inset, Margin, Padding [4]cssvalue.Length
	Size, MinSize, MaxSize [2]cssvalue.Length
	AspectRatio            float32

	Flex Flex
	Grid Grid
	// Columns tells whether a count of columns, and a width for them, is set.
	Columns [2]bool

	Opacity                float32
	Filter, BackdropFilter *cssvalue.Filter
	Blend                  cssvalue.BlendMode
	Clip, ClipPath         *cssvalue.Shape
	Background             Background
	Mask                   Mask

	Translate, Rotate, Scale, Transform *cssvalue.Transform
	// Origin is the origin of transforms. Its zero value is the default.
	Origin        cssvalue.Point
	HidesBackface bool
	Isolates      bool
	Preserves3D   bool

	Content   *Content
	Animation Animations
	// Fades is true if a change of opacity is a transition.
	Fades bool

	ownZoom float64
}

// Display is the type of an element's box.
type Display uint8

// The types of box.
const (
	Inline Display = iota
	None
	Contents
	InlineBlock
	InlineFlex
	InlineGrid
	InlineTable
	Block // also list items and captions
	FlowRoot
	FlexBox
	GridBox
	Table
	TableRowGroup
	TableRow
	TableCell
	TableColumn // and groups of them, whose content is not rendered
)

// IsInlineLevel reports whether a box of this type sits on a line.
func (d Display) IsInlineLevel() bool { return d == Inline || d >= InlineBlock && d <= InlineTable }

// Blockified returns the type that a floated, positioned, flex or grid item takes.
func (d Display) Blockified() Display {
	switch d {
	case Inline, InlineBlock, TableRowGroup, TableRow, TableCell, TableColumn:
		return FlowRoot
	case InlineFlex:
		return FlexBox
	case InlineGrid:
		return GridBox
	case InlineTable:
		return Table
	default:
		return d
	}
}

// IsFlex reports whether a box of this type is a flex container.
func (d Display) IsFlex() bool { return d == FlexBox || d == InlineFlex }

// IsGrid reports whether a box of this type is a grid container.
func (d Display) IsGrid() bool { return d == GridBox || d == InlineGrid }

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
type Containment struct{ Size, Layout, Paint bool }

// Container is what container queries can ask of a box.
type Container struct {
	Sized bool
	Names *[]string
}

// ZIndex is a place in the painting order.
type ZIndex struct {
	Level int32
	Set   bool // false for auto
}

// Align is where content sits along an axis.
type Align uint8

// The alignments. Stretch is also "normal" and, for text, "start".
const (
	Stretch Align = iota
	Start         // for text: left
	Center
	End // for text: right
	Spread
)

// Flex is the values of flexible layout, for a container and for an item.
type Flex struct {
	Basis               cssvalue.Length
	Grow, Shrink        float32
	Order               int32
	Wraps               bool
	Justify, AlignItems Align
	FlexDirection
}

// FlexDirection is the main axis of a flex container.
type FlexDirection struct{ Column, Reversed bool }

// Grid is the little that is kept of grid layout.
type Grid struct {
	GridColumns
	// NoRows is true if the rows have no height, as in "grid-template-rows: 0fr".
	NoRows bool
	// Cell tells an item's row and column from others. Zero is automatic.
	Cell [2]uint32
}

// GridColumns is what is kept of a grid's columns.
type GridColumns struct {
	// ManyColumns is true if there may be more than one.
	ManyColumns bool
	// NoFirstColumn is true if the first has no width.
	NoFirstColumn bool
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

// Paint is a colour that may follow the color property, or an SVG paint server.
type Paint struct {
	Color   cssvalue.Color
	Current bool
	// Server is the id of a gradient or a pattern. Color is then the fallback.
	Server string
}

// Resolve returns the colour of p, given the value of color.
func (p Paint) Resolve(current cssvalue.Color) cssvalue.Color {
	if p.Current {
		return current
	}
	return p.Color
}

// Background is what a box paints behind its content.
type Background struct {
	Color cssvalue.Color
	Layers
	// InText is true if it is painted only inside letters.
	InText bool
	// Shadow is the colour of a box shadow that is wide enough to hold text.
	Shadow cssvalue.Color
	// BorderFill is a border image that is drawn over the middle too.
	BorderFill []cssvalue.Image
}

// Layers is a stack of images, the top one first.
type Layers struct {
	Images   []cssvalue.Image
	size     Extent // of one tile
	noRepeat bool
}

// Extent returns how much of a box the images fill.
func (l *Layers) Extent() Extent {
	switch {
	case l.size == resized, l.size != Nothing && !l.noRepeat:
		return Whole
	case l.size == sliver:
		return Nothing
	}
	return l.size
}

// FitsBox reports whether a gradient among the images has the size of the box.
func (l *Layers) FitsBox() bool { return l.size == Whole }

// Extent is how much of a box its images fill.
type Extent uint8

// The extents.
const (
	Whole   Extent = iota
	resized        // it fills the box, but has another size
	Partial
	sliver // as an underline is
	Nothing
)

// Mask is the images that a box is seen through.
type Mask struct {
	Layers
	ByLuminance bool
	Composite   Composite
}

// Composite is how a layer of a mask is joined with those below it.
type Composite uint8

// The ways to join layers.
const (
	Add Composite = iota
	Subtract
	Intersect
	Exclude
)

// Content is the value of the content property, unless that is none or normal.
type Content struct {
	Text string
	// Image is true if it is one image, which takes the place of an element's children.
	Image bool
}

// FontPx returns the size at which letters are drawn, before any transform.
func (i *Inherited) FontPx() float64 {
	const usualAspect = 0.5
	if i.FontAspect >= 0 {
		return i.FontSize * i.Zoom * i.FontAspect / usualAspect
	}
	return i.FontSize * i.Zoom
}

// LinePx returns the height of a line.
func (i *Inherited) LinePx() float64 {
	return (float64(i.LineHeight.Factor)*i.FontSize + float64(i.LineHeight.Px)) * i.Zoom
}

// IsTransformed reports whether any of the transform properties is set.
func (s *Style) IsTransformed() bool {
	return s.Transform != nil || s.Translate != nil || s.Scale != nil || s.Rotate != nil
}

// HasBackground reports whether the box paints anything behind its content.
func (s *Style) HasBackground() bool {
	return s.Background.Color.A > 0 || len(s.Background.Images) > 0 || s.Background.Shadow.A > 0 || s.Background.BorderFill != nil
}

// HasEffects reports whether the box changes the colours of its content.
func (s *Style) HasEffects() bool {
	return s.Opacity < 1 || s.Filter != nil || s.Blend != "" || len(s.Mask.Images) > 0
}

// IsDisplaced reports whether a box in the flow may overlap its neighbours.
func (s *Style) IsDisplaced() bool {
	for side, margin := range &s.Margin {
		if inset := s.Inset[side]; margin.Px < 0 || margin.Share < 0 || s.Position == Relative && (inset.Px != 0 || inset.Share != 0) {
			return true
		}
	}
	return s.Grid.Cell[Y] != 0 || s.ZIndex.Level < 0
}

func (s *Style) isPlain() bool {
	paints := s.HasBackground() || s.HasEffects() || s.BackdropFilter != nil || s.Content != nil
	moves := s.Position != Static || s.Float != NoFloat || s.IsTransformed() || s.IsDisplaced() || s.HidesBackface
	clips := s.Overflow != [2]Overflow{} || s.ClipPath != nil || s.SkipsContent || s.Contain != Containment{} || s.Isolates
	return s.Display != None && !paints && !moves && !clips
}

// Initial returns a new style of initial values.
func Initial() *Style {
	zero := cssvalue.Pixels(0)
	return &Style{
		Inherited: &Inherited{
			FontSize: cssvalue.DefaultFontSize, Zoom: 1, FontAspect: -1, LineHeight: normalLineHeight(),
			Color: cssvalue.Gray(0), TextFill: Paint{Current: true}, TextStroke: Paint{Current: true},
			Fill: Paint{Color: cssvalue.Gray(0)}, FillOpacity: 1, StrokeOpacity: 1, StrokeWidth: 1,
		},
		Margin:  [4]cssvalue.Length{zero, zero, zero, zero},
		Flex:    Flex{Shrink: 1},
		Opacity: 1,
		ownZoom: 1,
	}
}

func normalLineHeight() LineHeight { return LineHeight{Factor: 1.15} }
