package cssvalue

import (
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
)

// Shape reads a basic shape, or a reference to a <clipPath>.
func (c *Context) Shape(t *css.Token) (*Shape, bool) {
	if address, ok := t.Address(); ok {
		_, id, _ := strings.Cut(address, "#")
		return &Shape{Fragment: id}, true
	}
	switch {
	case t.Kind != css.Function:
		return nil, false
	case t.Text == "inset" || t.Text == "rect" || t.Text == "xywh":
		return c.rectangle(t.Text, before(t.Args, "round"))
	case t.Text == "circle" || t.Text == "ellipse":
		return c.ellipse(t.Text == "circle", t.Args)
	case t.Text == "polygon":
		return c.polygon(css.Split(t.Args))
	case t.Text == "path" && len(t.Args) > 0 && t.Args[len(t.Args)-1].Kind == css.String:
		data := t.Args[len(t.Args)-1].Text
		if len(data) <= longestPath && !enclosesArea(data) {
			return EmptyShape(), true
		}
		bounds, _ := PathBounds(data)
		return bounds, true
	case t.Text == "shape":
		return c.outline(css.Split(t.Args)), true
	}
	return nil, false
}

// outline reads a shape() of straight lines. Any other has no bounds.
func (c *Context) outline(commands [][]css.Token) *Shape {
	s, pen := &Shape{polygon: true}, Point{}
	for _, command := range commands {
		if css.Keyword(command) == "close" {
			continue
		}
		if len(command) > 0 && (command[0].Keyword() == "nonzero" || command[0].Keyword() == "evenodd") {
			command = command[1:]
		}
		if len(command) < 3 {
			return &Shape{}
		}
		moved, args := []*Length{&pen.X, &pen.Y}, command[2:]
		switch command[0].Keyword() {
		case "from":
			args = command[1:]
		case "hline":
			moved = moved[:1]
		case "vline":
			moved = moved[1:]
		}
		if len(args) != len(moved) {
			return &Shape{}
		}
		for i, coordinate := range moved {
			l, ok := c.Length(&args[i])
			if !ok {
				return &Shape{}
			}
			if command[1].Keyword() == "by" {
				l = l.plus(*coordinate)
			}
			*coordinate = l
		}
		s.corners = append(s.corners, pen)
	}
	return s
}

func (l Length) plus(m Length) Length {
	return Length{Px: l.Px + m.Px, Share: l.Share + m.Share, Kind: Definite}
}

func before(tokens []css.Token, keyword string) []css.Token {
	for i := range tokens {
		if tokens[i].Keyword() == keyword {
			return tokens[:i]
		}
	}
	return tokens
}

// SideIndex returns which of count values a side takes, from top clockwise.
func SideIndex(side, count int) int {
	for side >= count {
		side = max(side-2, 0)
	}
	return side
}

func fromFarEdge(l Length) Length { return Length{Px: -l.Px, Share: 1 - l.Share, Kind: Definite} }

func (c *Context) rectangle(function string, args []css.Token) (*Shape, bool) {
	if len(args) == 0 || len(args) > 4 || function != "inset" && len(args) != 4 {
		return nil, false
	}
	var v [4]Length
	for side := range v {
		t := &args[SideIndex(side, len(args))]
		var ok bool
		v[side], ok = c.Length(t)
		if !ok {
			if function != "rect" || t.Keyword() != "auto" {
				return nil, false
			}
			v[side] = [...]Length{Percent(0), Percent(100), Percent(100), Percent(0)}[side]
		}
	}
	switch function {
	case "inset":
		return Rectangle(Point{v[3], v[0]}, Point{fromFarEdge(v[1]), fromFarEdge(v[2])}), true
	case "rect":
		return Rectangle(Point{v[3], v[0]}, Point{v[1], v[2]}), true
	}
	return Rectangle(Point{v[0], v[1]}, Point{v[0].plus(v[2]), v[1].plus(v[3])}), true
}

// ClipRect reads the rect() of the clip property, whose commas are optional.
func (c *Context) ClipRect(t *css.Token) (*Shape, bool) {
	args := slices.DeleteFunc(slices.Clone(t.Args), func(t css.Token) bool { return t.IsDelim(',') })
	hasPercent := slices.ContainsFunc(args, func(t css.Token) bool { return t.Kind == css.Percentage })
	if !t.IsFunction("rect") || hasPercent || len(t.Args) != 4 && len(t.Args) != 7 {
		return nil, false
	}
	return c.rectangle("rect", args)
}

func (c *Context) ellipse(circle bool, args []css.Token) (*Shape, bool) {
	radii, centre, ok := before(args, "at"), Point{Percent(50), Percent(50)}, true
	if len(radii) < len(args) {
		centre, ok = c.Position(args[len(radii)+1:])
	}
	if circle && len(radii) > 1 || !circle && len(radii) != 0 && len(radii) != 2 {
		return nil, false
	}
	var r [2]Length
	for i := 0; ok && i < len(radii); i++ {
		switch radii[i].Keyword() {
		case "closest-side":
		case "farthest-side":
			r[i].Kind = FitContent
		default:
			r[i], ok = c.Length(&radii[i])
			ok = ok && !IsNegative(&radii[i])
		}
	}
	return &Shape{corners: []Point{centre, {r[0], r[1]}}, round: true, circle: circle}, ok
}

func (c *Context) polygon(parts [][]css.Token) (*Shape, bool) {
	rule := css.Keyword(parts[0])
	if rule == "evenodd" || rule == "nonzero" {
		parts = parts[1:]
	}
	s := &Shape{polygon: true, evenOdd: rule == "evenodd"}
	for _, part := range parts {
		if len(part) != 2 {
			return nil, false
		}
		x, okX := c.Length(&part[0])
		y, okY := c.Length(&part[1])
		if !okX || !okY {
			return nil, false
		}
		s.corners = append(s.corners, Point{x, y})
	}
	return s, len(parts) > 0
}

// Position reads a position, such as "top", "10px 50%" or "right 1em top 0".
func (c *Context) Position(tokens []css.Token) (Point, bool) {
	p := Point{Percent(50), Percent(50)}
	for i := 0; i < len(tokens); i++ {
		keyword, axis := tokens[i].Keyword(), &p.X
		if keyword == "top" || keyword == "bottom" || keyword == "" && i > 0 {
			axis = &p.Y
		}
		offset, ok := Pixels(0), true
		switch keyword {
		case "center":
			continue
		case "left", "top", "right", "bottom":
			if len(tokens) > 2 && i+1 < len(tokens) && tokens[i+1].Kind != css.Ident {
				i++
				offset, ok = c.Length(&tokens[i])
			}
		default:
			offset, ok = c.Length(&tokens[i])
		}
		if !ok {
			return p, false
		}
		*axis = offset
		if keyword == "right" || keyword == "bottom" {
			*axis = fromFarEdge(offset)
		}
	}
	return p, len(tokens) > 0 && len(tokens) <= 4
}
