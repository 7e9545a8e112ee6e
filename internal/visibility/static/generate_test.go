package static_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// The stage is the part of a generated page that is photographed. Nothing can
// leave it, and nothing depends on how much larger the window is.
const stageWidth, stageHeight = 300, 140

// generator writes random pages around one phrase.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// from picks one of the choices that bars separate.
func (g generator) from(choices string) string {
	return strings.TrimSpace(g.pick(strings.Split(choices, "|")...))
}

func (g generator) page(phrase string) string {
	var rules strings.Builder
	for range 2 + g.IntN(5) {
		rules.WriteString(g.rule(2) + "\n")
	}
	return fmt.Sprintf(`<!DOCTYPE html><style>@keyframes k{from{%s}to{%s}}
%s</style><body style="margin:0;font:14px sans-serif"><main style="width:%dpx;height:%dpx;contain:strict">%s</main>`,
		g.from(animated), g.from(animated), rules.String(), stageWidth, stageHeight, g.element(1+g.IntN(3), phrase))
}

func (g generator) element(depth int, phrase string) string {
	inner := phrase
	if depth > 0 {
		inner = g.sibling() + g.element(depth-1, phrase) + g.sibling()
	}
	tag := g.from("div | div | section | span | b")
	return "<" + tag + g.attributes() + ">" + inner + "</" + tag + ">"
}

func (g generator) sibling() string {
	if g.IntN(4) > 0 {
		return ""
	}
	return "<div" + g.attributes() + ">" + g.pick("", "x") + "</div>"
}

func (g generator) attributes() string {
	text := fmt.Sprintf(` class="%s"`, g.from("a | b | c | a b | b c | a c"))
	if g.IntN(3) == 0 {
		text += " " + g.from(`id=i | data-k=v | data-k="v w" | lang=de | title=V | dir=rtl | id=i | data-k=v | hidden`)
	}
	if g.IntN(4) == 0 {
		text += ` style="` + g.declarations() + `"`
	}
	return text
}

func (g generator) rule(depth int) string {
	if depth == 0 || g.IntN(3) > 0 {
		return g.selector() + "{" + g.declarations() + "}"
	}
	if g.IntN(4) == 0 {
		return g.compound() + "{" + g.declarations() + ";" + g.from("& | > | &> | .a & | &:not(.b) ") + " " + g.rule(0) + "}"
	}
	return g.from(`@layer x | @layer y | @layer x.y | @layer | @media screen | @media print | @media (width >= 200px) |
		@media not (min-width: 10em) | @supports (display: grid) | @supports not (color: red) | @scope (.a) | @scope (.b) to (.c)`) +
		"{" + g.rule(depth-1) + "}"
}

func (g generator) selector() string {
	switch g.IntN(8) {
	case 0, 1:
		return g.compound() + g.pick(" ", " ", ">", ">", "+", "~") + g.compound()
	case 2:
		return g.compound() + "," + g.pick(g.compound(), g.compound(), ":bogus")
	}
	return g.compound()
}

func (g generator) compound() string {
	text := g.from(".a | .b | .c | .a | .b | .c | div | span | section | #i | [class] | :is(.a,#i) | :where(.b,.c)")
	if g.IntN(3) == 0 {
		text += g.from(`.a | .b | :not(.c) | :not(.a .b) | :first-child | :last-child | :only-child | :nth-child(odd) |
			:nth-last-child(-n+1 of .b) | :first-of-type | :has(>.a) | :has(.c) | :has(+div) | :not(:empty) | :lang(de) | :dir(rtl) |
			[data-k] | [data-k~=w] | [title=v i] | [class^=a] | :hover | :not(:focus)`)
	}
	return text
}

func (g generator) declarations() string {
	var list []string
	for range 1 + g.IntN(3) {
		declaration := g.from(g.pick(boxes, geometry, geometry, containers, colours, colours, effects, trims))
		if g.IntN(8) == 0 {
			name, _, _ := strings.Cut(declaration, ":")
			declaration = name + ":" + g.from("inherit | initial | unset | revert | revert-layer | bogus | var(--none)")
		}
		list = append(list, declaration+g.pick("", "", "", "", "", "!important"))
	}
	return strings.Join(list, ";")
}

const (
	boxes = `display:none | display:block | display:inline | display:inline-block | display:contents | display:flex |
		display:grid | display:table | display:flow-root | display:var(--d,block) | --d:none | --d:inline | visibility:hidden |
		visibility:visible | content-visibility:hidden | font-size:0 | font-size:1px | font-size:14px | font-size:1em |
		font-size:calc(1rem - 15px) | font:0/0 a | zoom:.05 | animation:k 0s forwards | animation:k 9s paused | animation:k 0s reverse both`
	geometry = `position:absolute | position:relative | position:fixed | position:static | left:-9999px | top:-500px | right:2000px |
		position:absolute;left:-9999px | position:relative;top:20px | inset:0 | margin-left:-4000px | margin:4px | padding:4px |
		text-indent:-9999px | text-indent:0 | overflow:hidden | overflow:clip | overflow:visible | height:0 | width:0 | height:40px |
		max-height:0;overflow:hidden | min-height:30px | line-height:0 | white-space:nowrap | float:left | contain:paint | z-index:-1 |
		position:relative;z-index:1 | clip:rect(0,0,0,0)`
	colours = `color:#fff | color:#000 | color:transparent | color:navy | color:rgb(0 0 0/2%) | color:var(--c,teal) | --c:white |
		color:oklch(1 0 0) | color:color-mix(in srgb,currentcolor,#000 90%) | background:#000 | background:#fff | background:navy |
		background:none | background-color:currentcolor | background:linear-gradient(#000,#000) | text-shadow:0 0 0 red |
		-webkit-text-fill-color:transparent | -webkit-text-fill-color:red | background-clip:text`
	effects = `opacity:0 | opacity:1 | opacity:.8 | opacity:var(--o,1) | --o:0 | filter:opacity(0) | filter:invert(1) | filter:blur(30px) |
		filter:brightness(0) | transform:scale(0) | transform:none | transform:translateX(-3000px) | transform:rotateX(90deg) |
		scale:.02 | translate:4px 4px | rotate:y 180deg | backface-visibility:hidden | clip-path:inset(50%) | clip-path:inset(0) |
		clip-path:circle(0) | clip-path:none | mask-image:linear-gradient(transparent,transparent)`
	containers = `display:grid;grid-template-columns:0 1fr | display:grid;grid-template-rows:0fr | display:grid;grid-auto-flow:column |
		grid-auto-columns:100% | grid-auto-rows:0 | grid-template-columns:repeat(2,1fr) | grid-area:1/1 | grid-column:2 | grid-row:span 2 |
		display:flex;flex-direction:column | flex-direction:row-reverse | flex:0 0 100% | flex:1 | flex-wrap:wrap | gap:10px | order:-1 |
		justify-content:flex-end | align-items:center | place-self:end | margin:auto | min-width:0 | container-type:size | contain:size |
		content-visibility:auto | will-change:transform | columns:2 | clear:both | margin-inline-start:-900px | inset-block-start:-90px`
	trims = `border:12px solid #000 | border-top:40px solid #fff | border:0 | border-color:transparent | outline:40px solid #fff |
		outline-offset:-40px | box-shadow:inset 0 0 0 200px #000 | box-shadow:0 0 0 60px #fff | box-shadow:0 24px navy |
		background:linear-gradient(#000,#000) 0 0/100% 2px no-repeat | background:linear-gradient(#000,#000) right/20% no-repeat |
		background-clip:content-box | background-size:0 | backdrop-filter:invert(1) | -webkit-text-stroke:6px #fff |
		text-decoration:line-through 30px | mask:linear-gradient(#000,#000) right/10% no-repeat | perspective:10px | translate:0 0 -900px`
	animated = `opacity:0 | opacity:1 | color:#fff | visibility:hidden | transform:scale(0) | font-size:14px`
)
