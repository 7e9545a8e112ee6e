package pdfium

import (
	"regexp"
	"strings"
	"sync"
)

// Font is a loaded font. The pages that are open at the same time share one Font
// for it, so a pointer to one can be a key.
type Font struct {
	// Name is in lower case. The file chose it.
	Name string
	// Embedded is false if PDFium draws one of its own fonts instead, or the stand-in.
	Embedded, IsStandIn bool
	// Math is true for a font whose slant is no emphasis.
	Bold, Italic, Mono, Math bool

	handle pointer
	users  int
}

// styleNames matches the names of fonts, since their descriptors are often wrong or missing.
var styleNames = sync.OnceValue(func() (names struct{ bold, italic, mono, math *regexp.Regexp }) {
	names.bold = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi(ital)?$|cm(ss)?bx|cmb\d|sf[bs]x|[-.](bd|b|bi)(it|cn)?$|libertine\w*[OT]BI?$`)
	names.italic = regexp.MustCompile(`(?i)ital|obli|slant|cm(bx)?(ti|sl)|sf(ti|sl|bi)|[-.](bd|bold)?(it|i|bi)$|libertine\w*[OT]B?I$`)
	names.mono = regexp.MustCompile(`(?i)mono($|[^t])|cour|consol|menlo|monaco|typewriter|nimbusmon|cm(sl|i)?tt|sf[si]?tt|[tp]1?xb?tt|code|lettergothic|lucidacons`)
	names.math = regexp.MustCompile(`(?i)math|cmb?(mi|sy|ex)|[tp]x(mi|sy)|mt(mi|sy)|symbol`)
	return names
})

func (d *Document) useFont(handle pointer) *Font {
	const italicFlag, forceBoldFlag = 1 << 6, 1 << 18
	f, known := d.fonts[handle]
	if !known {
		in, names := d.in, styleNames()
		name, flags := fromC(in.callForBytes("FPDFFont_GetBaseFontName", handle)), max(in.int("FPDFFont_GetFlags", handle), 0)
		f = &Font{
			handle:   handle,
			Name:     strings.ToLower(name),
			Math:     names.math.MatchString(name),
			Embedded: in.int("FPDFFont_GetIsEmbedded", handle) == 1,
			Bold:     names.bold.MatchString(name) || flags&forceBoldFlag != 0,
			Italic:   names.italic.MatchString(name) || flags&italicFlag != 0,
			Mono:     names.mono.MatchString(name),
		}
		f.IsStandIn = !f.Embedded && in.bool("FPDFFont_GetFontData", handle, 0, 0, in.slot(0)) && in.uintAt(0) == uint64(len(standInFont()))
		d.fonts[handle] = f
	}
	f.users++
	return f
}

// releaseFont forgets a font with its last user, since PDFium may then reuse its address.
func (d *Document) releaseFont(f *Font) {
	if f.users--; f.users == 0 {
		delete(d.fonts, f.handle)
	}
}

// IsLoaded reports whether an open page still uses the font.
func (f *Font) IsLoaded() bool { return f.users > 0 }
