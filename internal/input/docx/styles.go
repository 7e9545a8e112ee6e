package docx

import (
	"cmp"
	"maps"
	"strings"
)

// properties are the settings of a run, a paragraph, a cell or a table. A key is
// an element's name, after its group's for those that several groups have.
type properties map[string]*node

// propertyKeys has the properties that are used, by group. That bounds what a style hands down.
var propertyKeys = map[string]map[string]string{
	"w:rPr": {
		"w:vanish": "w:vanish", "w:color": "w:color", "w14:textFill": "w14:textFill", "w:highlight": "w:highlight",
		"w:sz": "w:sz", "w:szCs": "w:szCs", "w:w": "w:w", "w:shd": "w:rPr/w:shd", "w:spacing": "w:rPr/w:spacing",
		"w:b": "w:b", "w:i": "w:i", "w:strike": "w:strike", "w:dstrike": "w:dstrike", "w:vertAlign": "w:vertAlign",
		"w:position": "w:position", "w:rFonts": "w:rFonts", "w:rStyle": "w:rStyle",
	},
	"w:pPr": {
		"w:numPr": "w:numPr", "w:outlineLvl": "w:outlineLvl", "w:ind": "w:ind", "w:framePr": "w:framePr",
		"w:shd": "w:pPr/w:shd", "w:spacing": "w:pPr/w:spacing",
	},
	"w:tcPr":  {"w:shd": "w:tcPr/w:shd"},
	"w:tblPr": {"w:shd": "w:tblPr/w:shd", "w:tblStyleRowBandSize": "w:tblStyleRowBandSize", "w:tblStyleColBandSize": "w:tblStyleColBandSize"},
}

var allGroups = []string{"w:rPr", "w:pPr", "w:tcPr", "w:tblPr"}

// propertiesOf gathers the properties in some groups directly within n.
func propertiesOf(n *node, groups ...string) properties {
	var p properties
	for _, group := range groups {
		for setting := range n.child(group).each() {
			if key := propertyKeys[group][setting.name]; key != "" {
				if p == nil {
					p = properties{}
				}
				p[key] = setting
			}
		}
	}
	return p
}

// with returns p as overruled by more. Neither changes.
func (p properties) with(more properties) properties {
	if len(more) == 0 {
		return p
	}
	merged := make(properties, len(p)+len(more))
	maps.Copy(merged, p)
	maps.Copy(merged, more)
	return merged
}

// withStyle is with for a style of another kind. Such a style cannot switch off
// hidden text: w:vanish is a toggle, for which false means no change.
func (p properties) withStyle(more properties) properties {
	merged := p.with(more)
	if p["w:vanish"].isOn() && !merged["w:vanish"].isOn() {
		merged["w:vanish"] = p["w:vanish"]
	}
	return merged
}

// style is a style with all that it inherits.
type style struct {
	name string // in lower case; built-in ones are in English in every language
	properties
	// regions are a table style's properties for its first row, its bands and so on.
	regions map[string]properties
}

type styles struct {
	defaults properties
	sources  map[styleID]*node // an empty id is the default style of its kind
	resolved map[styleID]*style
}

// styleID has the kind too, since Word ignores a style that is applied to another kind of thing.
type styleID struct{ kind, id string }

func newStyles(root *node) *styles {
	s := &styles{sources: map[styleID]*node{}, resolved: map[styleID]*style{}}
	for group := range root.child("w:docDefaults").each() {
		s.defaults = s.defaults.with(propertiesOf(group, allGroups...))
	}
	for n := range root.all("w:style") {
		kind := cmp.Or(n.attribute("w:type"), "paragraph")
		if id := n.attribute("w:styleId"); id != "" {
			s.sources[styleID{kind, id}] = n
		}
		if isTrue(n.attribute("w:default")) {
			s.sources[styleID{kind, ""}] = n
		}
	}
	return s
}

// get returns a style, or the default one of its kind.
func (s *styles) get(kind, id string) *style {
	key := styleID{kind, id}
	if s.sources[key] == nil {
		key.id = ""
	}
	if known := s.resolved[key]; known != nil {
		return known
	}
	source := s.sources[key]
	own := &style{name: strings.ToLower(source.child("w:name").value())}
	s.resolved[key] = own // before its base, which may lead back to it
	base := &style{}
	if baseID := source.child("w:basedOn").value(); baseID != "" {
		base = s.get(kind, baseID)
	}
	own.properties, own.regions = base.with(propertiesOf(source, allGroups...)), base.regions
	if source.child("w:tblStylePr") != nil {
		own.regions = map[string]properties{}
		maps.Copy(own.regions, base.regions)
	}
	for region := range source.all("w:tblStylePr") {
		if name := region.attribute("w:type"); strings.Contains(regionNames, " "+name+" ") && !strings.Contains(name, " ") {
			own.regions[name] = own.regions[name].with(propertiesOf(region, allGroups...))
		}
	}
	return own
}

const regionNames = " wholeTable band1Vert band2Vert band1Horz band2Horz firstCol lastCol firstRow lastRow nwCell neCell swCell seCell "
