package property

import (
	"slices"

	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// Background is what a box paints behind its content.
type Background struct {
	Color cssvalue.Color
	tint  Tint
	Layers
	// BorderFill is a border image that is drawn over the middle too.
	BorderFill []Tile
}

// Layers is a stack of images, of a background or of a mask.
type Layers struct {
	// Tiles are the images, the top one first. There are none if all would be empty.
	Tiles []Tile
	// Clip is that of the bottom layer, and so that of a background's colour.
	Clip Area

	// Each longhand is a list of tiles, in which only its own field counts.
	images, sizes, repeats, clips, modes, composites, blends *[]Tile
	positions                                                [2]*[]Tile
}

// Tile is one image of a stack, and where it goes.
type Tile struct {
	cssvalue.Image
	// Size is Auto for the image's own, and FitContent if it is scaled to cover the box.
	Size     [2]cssvalue.Length
	Position [2]cssvalue.Length
	// Once tells along which axes it does not repeat.
	Once [2]bool
	Clip Area

	Blend       cssvalue.BlendMode
	Composite   Composite
	ByLuminance bool
}

// Area is the part of a box that an image is painted in.
type Area uint8

// The areas.
const (
	BorderBox Area = iota
	PaddingBox
	ContentBox
	Letters
	BorderArea
	Unclipped
	MarginBox
)

// Composite is how a layer of a mask is joined with those below it.
type Composite uint8

// The ways to join layers.
const (
	Add Composite = iota
	Subtract
	Intersect
	Exclude
	// Only -webkit-mask-composite has the rest.
	Clear
	Replace
	Keep
	Erase
)

// Extent is how much of an area something fills.
type Extent uint8

// The extents.
const (
	Nothing Extent = iota
	Partial
	Whole
)

// Extent returns how much of a box a tile fills, as far as that is known without the box's size.
func (t *Tile) Extent() Extent {
	const sliver, farAway = 3, 5000 // as an underline is; beyond any sheet of sprites
	extent := Whole
	for axis, size := range t.Size {
		isFixed, place := size.Kind == cssvalue.Definite && size.Share == 0, t.Position[axis]
		switch {
		case isFixed && size.Px == 0:
			return Nothing
		case !t.Once[axis]:
		case isFixed && size.Px <= sliver, place.Px < -farAway || axis == X && place.Px > farAway:
			return Nothing
		case size.Kind == cssvalue.Definite && size.Share < 1, size.Kind == cssvalue.Auto && t.HasOwnSize, place.Px != 0:
			extent = Partial
		}
	}
	if t.IsNone() || t.Clip == BorderArea {
		return Nothing
	}
	return extent
}

// Span returns where the first copy of a tile starts and ends along an axis of a box,
// and whether that is known.
func (t *Tile) Span(axis int, box float64) (start, end float64, known bool) {
	size := box
	if t.Size[axis].Kind == cssvalue.Definite {
		size = t.Size[axis].Of(box)
	} else if t.HasOwnSize {
		return 0, 0, false
	}
	start = t.Position[axis].Of(box - size)
	return start, start + size, true
}

// DependsOnPlace reports whether what the layers show differs in a known way across the box.
func (l *Layers) DependsOnPlace() bool {
	return slices.ContainsFunc(l.Tiles, func(t Tile) bool { return t.Ramp != nil || !t.HasOwnSize && t.Extent() == Partial })
}

// InLetters reports whether anything is painted only inside letters.
func (l *Layers) InLetters() bool {
	return l.Clip == Letters || slices.ContainsFunc(l.Tiles, func(t Tile) bool { return t.Clip == Letters })
}

// assemble joins the longhands into tiles. Shorter lists repeat to match the images.
func (l *Layers) assemble() {
	l.Tiles, l.Clip = nil, cycle(l.clips, 0, Tile{}).Clip
	if l.images == nil {
		return
	}
	l.Clip = cycle(l.clips, len(*l.images)-1, Tile{}).Clip
	if !slices.ContainsFunc(*l.images, func(t Tile) bool { return !t.IsNone() }) {
		return
	}
	for i, image := range *l.images {
		at := func(list *[]Tile) Tile { return cycle(list, i, Tile{}) }
		l.Tiles = append(l.Tiles, Tile{
			Image: image.Image, Size: at(l.sizes).Size, Once: at(l.repeats).Once, Clip: at(l.clips).Clip,
			Position: [2]cssvalue.Length{at(l.positions[X]).Position[X], at(l.positions[Y]).Position[Y]},
			Blend:    at(l.blends).Blend, Composite: at(l.composites).Composite, ByLuminance: at(l.modes).ByLuminance,
		})
	}
}
