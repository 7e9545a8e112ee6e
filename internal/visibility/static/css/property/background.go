package property

import (
	"slices"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// tilePart reads one part of a layer from the start of a value, and returns how many tokens that took.
type tilePart func(b *Builder, into *Tile, value []css.Token) int

// defineBackground defines backgrounds, and masks, which share their grammar.
func (t *table) defineBackground() {
	background, mask := func(s *Style) *Layers { return &s.Background.Layers }, func(s *Style) *Layers { return &s.Mask }
	clip := keywordPart(func(t *Tile) *Area { return &t.Clip },
		keywords[Area]("border-box border stroke-box view-box", "padding-box padding", "content-box content fill-box", "text", "border-area", "no-clip"))
	composite := keywordPart(func(t *Tile) *Composite { return &t.Composite },
		keywords[Composite]("add source-over destination-over plus-lighter", "subtract source-out",
			"intersect source-in destination-in", "exclude xor", "clear", "copy destination-atop", "source-atop", "destination-out"))
	mode := keywordPart(func(t *Tile) *bool { return &t.ByLuminance }, toggle("alpha match-source", "luminance"))
	attachment := keywordPart(func(*Tile) *bool { return new(bool) }, toggle("scroll", "fixed local"))
	blend := keywordPart(func(t *Tile) *cssvalue.BlendMode { return &t.Blend }, readBlendMode)

	t.defineLayers("background", background, clip)
	longhand(t, "background-color", func(s *Style) *Tint { return &s.Background.tint }, one((*Builder).tint))
	longhand(t, "background-blend-mode", func(s *Style) **[]Tile { return &s.Background.blends }, tiles(blend))
	backgroundParts := []tilePart{readImage, readPlacement, readRepeat, attachment, clip, clip}
	t.shorthand("background", "background-color background-image background-size background-position background-repeat background-clip",
		func(b *Builder, into *Style, value []css.Token) bool {
			return b.layers(&into.Background.Layers, &into.Background.tint, value, backgroundParts)
		})

	t.defineLayers("mask", mask, clip)
	longhand(t, "mask-mode", func(s *Style) **[]Tile { return &s.Mask.modes }, tiles(mode))
	longhand(t, "mask-composite", func(s *Style) **[]Tile { return &s.Mask.composites }, tiles(composite))
	maskParts := []tilePart{readImage, readPlacement, readRepeat, clip, clip, mode, composite}
	t.shorthand("mask", "mask-image mask-size mask-position mask-repeat mask-clip mask-mode mask-composite",
		func(b *Builder, into *Style, value []css.Token) bool {
			return b.layers(&into.Mask, nil, value, maskParts)
		})
	longhand(t, "-webkit-mask-box-image", func(s *Style) *[]Tile { return &s.maskFill }, (*Builder).borderFill)
	t.prefixed("background-clip background-size mask mask-image mask-size mask-position mask-repeat mask-clip mask-composite")
	t.byName["-webkit-mask-position-x"], t.byName["-webkit-mask-position-y"] = t.byName["mask-position-x"], t.byName["mask-position-y"]
	delete(t.byName, "mask-position-x")
	delete(t.byName, "mask-position-y")
}

// defineLayers defines the longhands that backgrounds and masks both have.
func (t *table) defineLayers(name string, layers func(*Style) *Layers, clip tilePart) {
	longhand(t, name+"-image", func(s *Style) **[]Tile { return &layers(s).images }, tiles(readImage))
	longhand(t, name+"-size", func(s *Style) **[]Tile { return &layers(s).sizes }, tiles(readSize))
	longhand(t, name+"-repeat", func(s *Style) **[]Tile { return &layers(s).repeats }, tiles(readRepeat))
	longhand(t, name+"-clip", func(s *Style) **[]Tile { return &layers(s).clips }, tiles(clip))
	for axis, suffix := range [...]string{"-position-x", "-position-y"} {
		longhand(t, name+suffix, func(s *Style) **[]Tile { return &layers(s).positions[axis] }, tiles(readOffset))
	}
	positions := tiles(readPosition)
	t.shorthand(name+"-position", name+"-position-x "+name+"-position-y", func(b *Builder, into *Style, value []css.Token) bool {
		list, ok := positions(b, value)
		layers(into).positions = [2]*[]Tile{list, list}
		return ok
	})
}

// tiles reads a longhand, which has one part for each layer.
func tiles(part tilePart) reader[*[]Tile] {
	read := each(func(b *Builder, value []css.Token) (tile Tile, ok bool) {
		ok = len(value) > 0 && part(b, &tile, value) == len(value)
		return tile, ok
	})
	return func(b *Builder, value []css.Token) (*[]Tile, bool) {
		list, ok := read(b, value)
		return &list, ok
	}
}

// layers reads the shorthand of a background, or, without a colour, of a mask.
func (b *Builder) layers(into *Layers, color *Tint, value []css.Token, parts []tilePart) bool {
	if c, ok := b.tint(&value[0]); ok && color != nil && len(value) == 1 {
		*color = c
		return true
	}
	list := new([]Tile)
	for more := true; more; {
		var tokens []css.Token
		tokens, value, more = css.Cut(value, ',')
		unused := slices.Clone(parts)
		if color != nil && !more {
			unused = append(unused, func(b *Builder, _ *Tile, value []css.Token) int {
				c, ok := b.tint(&value[0])
				if ok {
					*color = c
				}
				return countIf(ok, 1)
			})
		}
		tile, ok := b.tile(tokens, unused)
		*list = append(*list, tile)
		if !ok {
			return false
		}
	}
	*into = Layers{images: list, sizes: list, repeats: list, clips: list, modes: list, composites: list, positions: [2]*[]Tile{list, list}}
	return true
}

// tile reads one layer, whose parts come in any order.
func (b *Builder) tile(value []css.Token, unused []tilePart) (tile Tile, ok bool) {
	for ok = len(value) > 0; ok && len(value) > 0; {
		i := slices.IndexFunc(unused, func(part tilePart) bool {
			taken := part(b, &tile, value)
			value = value[taken:]
			return taken > 0
		})
		ok = i >= 0
		if ok {
			unused = slices.Delete(unused, i, i+1)
		}
	}
	return tile, ok
}

func countIf(ok bool, count int) int {
	if ok {
		return count
	}
	return 0
}

func keywordPart[T any](field func(*Tile) *T, read reader[T]) tilePart {
	return func(b *Builder, into *Tile, value []css.Token) int {
		v, ok := read(b, value[:1])
		if ok {
			*field(into) = v
		}
		return countIf(ok, 1)
	}
}

func readImage(b *Builder, into *Tile, value []css.Token) int {
	image, ok := b.values.Image(&value[0])
	if ok {
		into.Image = image
	}
	return countIf(ok, 1)
}

func readRepeat(_ *Builder, into *Tile, value []css.Token) (count int) {
	if first := value[0].Keyword(); first == "repeat-x" || first == "repeat-y" {
		into.Once = [2]bool{first == "repeat-y", first == "repeat-x"}
		return 1
	}
	for ; count < min(2, len(value)); count++ {
		keyword := value[count].Keyword()
		if keyword != "repeat" && keyword != "no-repeat" && keyword != "space" && keyword != "round" {
			break
		}
		into.Once[count], into.Once[Y] = keyword == "no-repeat", keyword == "no-repeat"
	}
	return count
}

func readSize(b *Builder, into *Tile, value []css.Token) (count int) {
	switch value[0].Keyword() {
	case "cover":
		into.Size = [2]cssvalue.Length{{Kind: cssvalue.FitContent}, {Kind: cssvalue.FitContent}}
		return 1
	case "contain":
		return 1
	}
	for ; count < min(2, len(value)); count++ {
		if l, ok := b.nonNegativeLength(&value[count]); ok {
			into.Size[count] = l
		} else if value[count].Keyword() != "auto" {
			break
		}
	}
	return count
}

func readPosition(b *Builder, into *Tile, value []css.Token) int {
	count := slices.IndexFunc(value, func(t css.Token) bool {
		_, isLength := b.values.Length(&t)
		return !isLength && t.Keyword() != "center" && !slices.Contains(sideNames[:], t.Keyword())
	})
	if count < 0 {
		count = len(value)
	}
	p, ok := b.values.Position(value[:count])
	if ok {
		into.Position = [2]cssvalue.Length{p.X, p.Y}
	}
	return countIf(ok, count)
}

// readOffset reads a position along one axis, and gives it to both.
func readOffset(b *Builder, into *Tile, value []css.Token) int {
	if len(value) == 2 { // a side, and a distance from it
		value = append(slices.Clip(value), css.Token{Kind: css.Ident, Text: "center"})
	}
	p, ok := b.values.Position(value)
	if keyword := value[0].Keyword(); keyword == "top" || keyword == "bottom" {
		p.X = p.Y
	}
	into.Position = [2]cssvalue.Length{p.X, p.X}
	return countIf(ok, min(len(value), 2))
}

// readPlacement reads "position [/ size]".
func readPlacement(b *Builder, into *Tile, value []css.Token) int {
	count := readPosition(b, into, value)
	if count > 0 && count+1 < len(value) && value[count].IsDelim('/') {
		size := readSize(b, into, value[count+1:])
		return count + countIf(size > 0, 1+size)
	}
	return count
}
