package selector

import (
	"encoding/binary"
	"math/bits"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css"
)

// Key is the hash of a tag, an id, a class or an attribute's name, without case.
// Zero is no key. Equal keys only suggest a match, so collisions are harmless.
type Key uint32

// KeyOf hashes a name. Its kind is '#', '.', '[', or 0 for a tag.
func KeyOf(kind byte, name string) Key {
	const lowerCase, multiplier = 0x2020202020202020, 0x9e3779b97f4a7c15
	hash := uint64(kind) + 1
	for ; len(name) >= 8; name = name[8:] { // a tenth of a page is class names, so go by words
		hash = (bits.RotateLeft64(hash, 29) ^ (binary.LittleEndian.Uint64([]byte(name[:8])) | lowerCase)) * multiplier
	}
	var rest uint64
	for i := range len(name) {
		rest = rest<<8 | uint64(name[i]|0x20)
	}
	return Key((bits.RotateLeft64(hash*multiplier, 29)^rest)*multiplier>>32 | 1)
}

// AppendKeys appends the keys of an element, apart from those of its attributes' names.
func AppendKeys(keys []Key, n *html.Node) []Key {
	keys = append(keys, KeyOf(0, n.Data))
	for i := range n.Attr {
		switch a := &n.Attr[i]; a.Key {
		case "id":
			keys = append(keys, KeyOf('#', a.Val))
		case "class":
			for rest := a.Val; rest != ""; {
				var class string
				class, rest = cutWord(rest)
				if class != "" {
					keys = append(keys, KeyOf('.', class))
				}
			}
		}
	}
	return keys
}

// AppendAttributeKeys appends the keys of the names of an element's attributes.
func AppendAttributeKeys(keys []Key, n *html.Node) []Key {
	for i := range n.Attr {
		keys = append(keys, KeyOf('[', n.Attr[i].Key))
	}
	return keys
}

// Outline is what a glance at a selector's text tells: enough to file it, and to
// rule it out for most elements, without parsing it.
type Outline struct {
	// Subject is a key that the selected element must have, if there is one.
	Subject Key
	// Ancestors are keys that its ancestors must have, ending with zeros.
	Ancestors [3]Key
	// Index is the selector's place in its list.
	Index int32
	// Pseudo and Inner are as in [Selector].
	Pseudo, Inner Pseudo
}

// AppendOutlines appends the outline of each selector in the text of a list,
// except those that can select nothing that matters.
func AppendOutlines(outlines []Outline, text string) []Outline {
	for i, index := 0, int32(0); i < len(text); i, index = i+1, index+1 {
		s := sketcher{text: text}
		i = s.selector(i)
		if !s.useless {
			s.Index = index
			outlines = append(outlines, s.Outline)
		}
	}
	return outlines
}

type sketcher struct {
	Outline
	text    string
	rarity  int // of Subject
	useless bool
}

// How rare each kind of key tends to be.
const (
	tagRarity = iota + 1
	attributeRarity
	classRarity
	idRarity
)

// selector reads up to the next comma, and returns its position.
func (s *sketcher) selector(i int) int {
	var combinator byte
	for i < len(s.text) && s.text[i] != ',' {
		switch c := s.text[i]; {
		case c == '>' || c == '+' || c == '~':
			combinator = c
			i++
		case css.IsSpace(c):
			combinator = max(combinator, ' ')
			i++
		case c == '/':
			i = max(css.SkipComment(s.text, i), i+1)
		default:
			if combinator != 0 {
				s.beginCompound(combinator)
			}
			combinator, i = 0, s.simple(i)
		}
	}
	return i
}

func (s *sketcher) beginCompound(combinator byte) {
	if (combinator == ' ' || combinator == '>') && s.Subject != 0 && s.rarity != attributeRarity {
		s.Ancestors = [...]Key{s.Subject, s.Ancestors[0], s.Ancestors[1]}
	}
	s.Subject, s.rarity = 0, 0
}

func (s *sketcher) offer(kind byte, name string, rarity int) {
	if rarity >= s.rarity {
		s.Subject, s.rarity = KeyOf(kind, name), rarity
	}
}

// simple reads one simple selector, and returns where it ends.
func (s *sketcher) simple(i int) int {
	switch c := s.text[i]; c {
	case '.', '#':
		name, end := css.ReadName(s.text, i+1)
		if rarity := classRarity; name != "" {
			if c == '#' {
				rarity = idRarity
			}
			s.offer(c, name, rarity)
		}
		return end
	case '[':
		name, end := css.ReadName(s.text, i+1)
		if name != "" && end < len(s.text) && (s.text[end] == ']' || s.text[end] == '=' ||
			end+1 < len(s.text) && s.text[end+1] == '=') {
			s.offer(c, name, attributeRarity)
		}
		return css.SkipBlock(s.text, i)
	case '(':
		return css.SkipBlock(s.text, i)
	case ':':
		return s.pseudo(i + 1)
	case '|': // what came before was a namespace
		s.Subject, s.rarity = 0, 0
		return i + 1
	}
	name, end := css.ReadName(s.text, i)
	if name != "" {
		s.offer(0, name, tagRarity)
	}
	return max(end, i+1)
}

func (s *sketcher) pseudo(i int) int {
	element := i < len(s.text) && s.text[i] == ':'
	if element {
		i++
	}
	name, end := css.ReadName(s.text, i)
	name = css.Lower(name)
	switch {
	case element && name == "slotted":
		s.Pseudo = Slotted
	case element && name == "part":
		s.Pseudo = Part
	case (element || isLegacyPseudoElement(name)) && (s.Pseudo == Slotted || s.Pseudo == Part):
		s.Inner = pseudoElementNamed(name)
		s.useless = s.useless || s.Inner >= controlPart
	case element || isLegacyPseudoElement(name):
		s.Pseudo = pseudoElementNamed(name)
		s.useless = s.useless || s.Pseudo >= controlPart
	case name == "root":
		s.offer(0, "html", tagRarity)
	case (name == "is" || name == "where") && end+1 < len(s.text) && s.text[end] == '(':
		s.soleArgument(end + 1)
	case needsInteraction(name):
		s.useless = true
	}
	return end
}

// soleArgument takes the key of :is(.class) and :where(tag), which frameworks write often.
func (s *sketcher) soleArgument(i int) {
	kind, rarity := byte(0), tagRarity
	if s.text[i] == '.' {
		kind, rarity, i = '.', classRarity, i+1
	}
	if name, end := css.ReadName(s.text, i); name != "" && end < len(s.text) && s.text[end] == ')' {
		s.offer(kind, name, rarity)
	}
}

// Filter is a counting Bloom filter of the keys of an element's ancestors.
type Filter struct {
	counts [1 << filterBits]int32
}

const filterBits = 11

func (k Key) slot() Key { return k >> (32 - filterBits) }

// Add counts the keys of an element that is entered.
func (f *Filter) Add(keys []Key) {
	for _, k := range keys {
		f.counts[k.slot()]++
	}
}

// Remove undoes Add.
func (f *Filter) Remove(keys []Key) {
	for _, k := range keys {
		f.counts[k.slot()]--
	}
}

// Admits reports whether the ancestors may have all the keys that o needs.
func (f *Filter) Admits(o *Outline) bool {
	for _, k := range &o.Ancestors {
		if k == 0 {
			break
		}
		if f.counts[k.slot()] == 0 {
			return false
		}
	}
	return true
}
