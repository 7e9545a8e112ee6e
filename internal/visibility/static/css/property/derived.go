package property

// FontPx returns the size at which letters are drawn, before any transform.
func (i *Inherited) FontPx() float64 {
	const usualAspect = 0.5
	if i.FontAspect >= 0 {
		return i.FontSize * i.Zoom * i.FontAspect / usualAspect
	}
	return i.FontSize * i.Zoom * i.FaceScale
}

// LinePx returns the height of a line.
func (i *Inherited) LinePx() float64 {
	return (float64(i.LineHeight.Factor)*i.FontSize + float64(i.LineHeight.Px)) * i.Zoom
}

// IsTransformed reports whether any of the transform properties is set.
func (s *Style) IsTransformed() bool {
	return s.Transform != nil || s.Translate != nil || s.Scale != nil || s.Rotate != nil || s.Motion.Path != nil
}

// HasBackground reports whether the box paints anything behind its content.
func (s *Style) HasBackground() bool {
	return s.Background.Color.A > 0 || len(s.Background.Tiles) > 0 || s.Background.BorderFill != nil
}

// HasEffects reports whether the box changes the colours of its content.
func (s *Style) HasEffects() bool {
	return s.Opacity < 1 || s.Filter != nil || s.Blend != "" || len(s.Mask.Tiles) > 0
}

// IsDisplaced reports whether a box in the flow may overlap its neighbours.
func (s *Style) IsDisplaced() bool {
	for side, margin := range &s.Margin {
		if inset := s.Inset[side]; margin.Px < 0 || margin.Share < 0 || s.Position == Relative && (inset.Px != 0 || inset.Share != 0) {
			return true
		}
	}
	return s.Grid.Place[Y][0] != GridLine{} || s.ZIndex.Level < 0
}

// derive fills in the values that follow from several properties.
func (s *Style) derive() {
	// If one axis scrolls or could, so can the other.
	for axis, other := range [...]Overflow{s.Overflow[Y], s.Overflow[X]} {
		if other >= Hidden && s.Overflow[axis] == Shown {
			s.Overflow[axis] = Scrolls
		}
	}
	s.Contain, s.Background.Color = s.containment(), s.Background.tint.Resolve(s.Color)
	s.Background.assemble()
	s.Mask.assemble()
	if s.Mask.Tiles == nil {
		s.Mask.Tiles = s.maskFill
	}
	// What is painted as one picture has no depth.
	s.Preserves3D = s.Preserves3D && !s.HasEffects() && s.Overflow == [2]Overflow{} && s.ClipPath.Shape == nil && !s.Isolates
	s.Plain = s.isPlain()
}

// Footprint returns about how many bytes the lists of s take that can be far longer than their source.
func (s *Style) Footprint() int {
	const bytesPerTile, bytesPerTrack = 400, 80
	size := bytesPerTile * (len(s.Background.Tiles) + len(s.Mask.Tiles))
	for _, tracks := range [...]*Tracks{s.Grid.Template[X], s.Grid.Template[Y], s.Grid.Auto[X], s.Grid.Auto[Y]} {
		if tracks != nil {
			size += bytesPerTrack * len(tracks.List)
		}
	}
	if s.Grid.Areas != nil {
		size += bytesPerTrack * len(*s.Grid.Areas)
	}
	return size
}

func (s *Style) isPlain() bool {
	paints := s.HasBackground() || s.HasEffects() || s.BackdropFilter != nil || s.Content != nil || s.HasWideDecorations()
	moves := s.Position != Static || s.Float != NoFloat || s.IsTransformed() || s.IsDisplaced() || s.HidesBackface || s.Perspective > 0
	clips := s.Overflow != [2]Overflow{} || s.ClipPath.Shape != nil || s.Contain != Containment{} || s.Isolates || s.Promised.Stacks || s.Preserves3D
	return s.Display != None && !paints && !moves && !clips
}
