package pdfium

import (
	"encoding/binary"
	"io/fs"
	"math"
	"slices"
	"sync"
	"testing/fstest"
	"unicode/utf16"
)

// A PDF may leave its Chinese, Japanese or Korean font to the viewer, and PDFium
// has none. It gets a TrueType font that draws a box for every character, which is
// enough to see whether text would be covered, clipped or too pale.
//
// The box of each ASCII character has a width of its own, so that the character
// that a file claims can still be compared with the one that it draws.

// Lengths are thousandths of an em.
const (
	firstASCII, lastASCII = '!', '~'
	narrowest, widthStep  = 250, 2
	boxLeft, boxHeight    = 40, 720
)

// StandInFor returns the ASCII character for which the stand-in font has a box of a width in ems.
func StandInFor(width float64) rune {
	return firstASCII + rune(math.Round((1000*width-narrowest)/widthStep))
}

var standInFont = sync.OnceValue(func() []byte {
	const ascii, narrow, wide = lastASCII - firstASCII + 1, lastASCII - firstASCII + 2, lastASCII - firstASCII + 3
	var glyphs, metrics []byte
	offsets := pack(uint32(0), uint32(0)) // glyph 0 is empty
	metrics = pack(uint16(500), int16(0))
	var groups [][3]uint32 // first character, last character, glyph
	for glyph := 1; glyph <= wide; glyph++ {
		width, advance := narrowest+(glyph-1)*widthStep, 500
		if glyph == wide {
			width, advance = 840, 1000
		}
		glyphs = append(glyphs, boxGlyph(int16(width))...)
		offsets, metrics = append(offsets, pack(uint32(len(glyphs)))...), append(metrics, pack(uint16(advance), int16(boxLeft))...)
		if c := uint32(firstASCII + glyph - 1); glyph <= ascii {
			groups = append(groups, [3]uint32{c, c, uint32(glyph)})
		}
	}
	groups = append(groups, [3]uint32{0xa1, 0x2fff, narrow}, [3]uint32{0x3001, 0xff60, wide}, [3]uint32{0xff61, 0xffdf, narrow}, [3]uint32{0xffe0, 0x3ffff, wide})

	const name, codePages = "Stand-in", 0b1111 << 17 // Japanese, Simplified Chinese, Korean, Traditional Chinese
	return sfnt([]fontTable{
		{"OS/2", pack(uint16(1), uint16(1000), uint16(400), [72]byte{}, uint32(codePages), uint32(0))},
		{"cmap", pack([]uint16{0, 1, 3, 10}, uint32(12), []uint16{13, 0}, []uint32{uint32(16 + 12*len(groups)), 0, uint32(len(groups))}, groups)},
		{"glyf", glyphs},
		{"head", pack([]uint32{1 << 16, 1 << 16, 0, 0x5f0f3cf5}, []uint16{0, 1000}, [16]byte{}, []int16{0, 0, 1000, boxHeight, 0, 8, 2, 1, 0})},
		{"hhea", pack(uint32(1<<16), []int16{880, -120, 0, 1000, 0, 0, 1000, 1}, [14]byte{}, uint16(wide+1))},
		{"hmtx", metrics},
		{"loca", offsets},
		{"maxp", pack(uint32(1<<16), []uint16{wide + 1, 8, 2, 0, 0, 1}, [16]byte{})},
		{"name", pack([]uint16{0, 2, 30, 1, 0, 0, 1, uint16(len(name)), 0, 3, 1, 0x409, 1, uint16(2 * len(name)), uint16(len(name))}, []byte(name), utf16.Encode([]rune(name)))},
	})
})

// boxGlyph returns the outline of a hollow box. Each point is a step from the last.
func boxGlyph(width int16) []byte {
	const stroke, onCurve = 80, 1
	return pack(
		[]int16{2, boxLeft, 0, boxLeft + width, boxHeight, 3, 7, 0},
		slices.Repeat([]byte{onCurve}, 8),
		[]int16{boxLeft, 0, width, 0, stroke - width, width - 2*stroke, 0, 2*stroke - width},
		[]int16{0, boxHeight, 0, -boxHeight, stroke, 0, boxHeight - 2*stroke, 0},
	)
}

type fontTable struct {
	tag     string
	content []byte
}

// sfnt joins tables, which are sorted by tag, to a font file. FreeType reads no checksums.
func sfnt(tables []fontTable) []byte {
	directory := pack(uint32(1<<16), []uint16{uint16(len(tables)), 0, 0, 0})
	var contents []byte
	for _, t := range tables {
		directory = append(directory, pack([]byte(t.tag), []uint32{0, uint32(12 + 16*len(tables) + len(contents)), uint32(len(t.content))})...)
		contents = append(append(contents, t.content...), make([]byte, -len(t.content)&3)...)
	}
	return append(directory, contents...)
}

func pack(values ...any) []byte {
	var packed []byte
	for _, v := range values {
		packed, _ = binary.Append(packed, binary.BigEndian, v) // it fails only for a type without a size
	}
	return packed
}

// fontFolder is all the files that PDFium sees. They are in memory.
func fontFolder() fs.FS {
	return fstest.MapFS{"usr/share/fonts/stand-in.ttf": {Data: standInFont()}}
}
