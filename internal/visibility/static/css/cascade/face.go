package cascade

import (
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
)

// face is an @font-face rule that shrinks its letters. Fonts are never fetched, so each is taken to load.
type face struct {
	family string
	scale  float64
}

func (p *sheetParser) addFace(item *css.Item) {
	if !strings.Contains(item.Block, "%") {
		return
	}
	f := face{scale: 1}
	var descriptor css.Item
	for parser := css.NewParser(item.Block, css.Declarations); parser.Next(&descriptor); {
		switch descriptor.Name {
		case "font-family":
			f.family = property.FamilyName(p.budget.Tokenize(descriptor.Text))
		case "size-adjust":
			if value := p.budget.Tokenize(descriptor.Text); len(value) == 1 && value[0].Kind == css.Percentage && value[0].Num >= 0 {
				f.scale = value[0].Num / 100
			}
		}
	}
	// Pages adjust their fallback fonts by a few percent, which decides nothing.
	if f.scale < 0.5 {
		p.faces = append(p.faces, f)
	}
}
