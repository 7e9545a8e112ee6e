package snapshot

import "strings"

const transparent = "rgba(0, 0, 0, 0)"

// Override is a style to force on an element or on one of its pseudo-elements.
type Override struct {
	Ref
	Pseudo string            `json:"pseudo,omitempty"`
	Style  map[string]string `json:"style"`
}

func (n *node) override(style map[string]string) Override {
	if n.pseudo != "" {
		return Override{Ref: n.parent.ref(), Pseudo: "::" + n.pseudo, Style: style}
	}
	return Override{Ref: n.ref(), Style: style}
}

// Highlightable reports whether a transparent highlight may be used to erase the
// word. It would take a thick decoration along.
func (w *Word) Highlightable() bool {
	return w.node.host() == nil && !w.node.inner && !w.node.hasThickDecoration
}

// Erasers returns the styles that erase what a highlight leaves of the word's
// passage. They leave the color property alone, which borders and backgrounds follow.
func (w *Word) Erasers() []Override {
	n := w.node
	var list []Override
	switch control := n.control(); {
	case n.parent.isSVG() && !n.parent.is("foreignObject"):
		list = append(list, n.parent.override(map[string]string{"visibility": "hidden"}))
	case n.parent.pseudo == "marker":
		list = append(list, n.parent.override(map[string]string{"color": transparent, "-webkit-text-fill-color": transparent}))
	case control != nil:
		list = append(list, control.override(unpainted()))
	case !w.Highlightable():
		list = append(list, n.parent.override(unpainted()))
	}
	if n.styled.style.has(textShadow) && w.line.faint {
		list = append(list, n.styled.override(map[string]string{"text-shadow": "none"}))
	}
	if n.stencil != nil {
		list = append(list, n.stencil.override(n.stencil.style.withoutTextLayers()))
	}
	return list
}

func unpainted() map[string]string {
	return map[string]string{"-webkit-text-fill-color": transparent, "-webkit-text-stroke-color": transparent}
}

// withoutTextLayers returns the styles that take away the backgrounds which are
// clipped to text, and no others.
func (s style) withoutTextLayers() map[string]string {
	clips := strings.Split(s.get(backgroundClip), ", ")
	sizes := strings.Split(s.get(backgroundSize), ", ")
	layers := make([]string, max(len(clips), len(sizes)))
	for i := range layers {
		layers[i] = sizes[i%len(sizes)]
		if clips[i%len(clips)] == "text" {
			layers[i] = "0px 0px"
		}
	}
	change := map[string]string{"background-size": strings.Join(layers, ", ")}
	if clips[len(clips)-1] == "text" { // the colour is clipped as the last layer is
		change["background-color"] = transparent
	}
	return change
}
