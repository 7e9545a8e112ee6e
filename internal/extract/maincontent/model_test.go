package maincontent

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
)

// randomLayout makes blocks, and boxes that nest in any way.
func randomLayout(r *rand.Rand) *layout {
	texts := []string{"", "Home", "$4.99", "Größe: 12", strings.Repeat("A sentence, and more. ", 12)}
	classes := []string{"", "sidebar", "post-body", "note", "footnotes", "card 7", "navBar", "caption"}
	var (
		blocks []page.Block
		linked []int
		boxes  []Box
		add    func(depth int)
	)
	add = func(depth int) {
		if depth == 0 || r.IntN(4) == 0 {
			b := page.Block{Text: texts[r.IntN(len(texts))]}
			if r.IntN(5) == 0 {
				b.Kind, b.Level = page.Heading, 1+r.IntN(3)
			}
			blocks, linked = append(blocks, b), append(linked, r.IntN(2)*len(b.Text))
			return
		}
		start := len(blocks)
		for range 1 + r.IntN(4) {
			add(depth - 1)
		}
		boxes = append(boxes, Box{Tag: atom.Div, Class: classes[r.IntN(len(classes))], Start: start, End: len(blocks)})
	}
	for range 3 {
		add(4)
	}
	return newLayout(Page{Blocks: blocks, Linked: linked, Boxes: boxes})
}

func TestTreeFindsTheSmallestBoxAround(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		l := randomLayout(r)
		tree := l.buildTree()
		firstAround := func(from, start, end int) int32 {
			return int32(from + slices.IndexFunc(l.boxes[from:], func(b Box) bool { return b.Start <= start && end <= b.End }))
		}
		for i := range l.blocks {
			if want := firstAround(0, i, i+1); tree.inner[i] != want {
				t.Fatalf("block %d is in box %d, want %d", i, tree.inner[i], want)
			}
		}
		for i, b := range l.boxes[:len(l.boxes)-1] {
			if want := firstAround(i+1, b.Start, b.End); tree.nodes[i].parent != want {
				t.Fatalf("box %d is in box %d, want %d", i, tree.nodes[i].parent, want)
			}
		}
	}
}

func TestAnyLayoutGetsProbabilitiesAndSomeContent(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		f := randomLayout(r).measure()
		if got := len(f.row(new([rowSize]float32), 0, new([topicSize]float32))); got != rowSize {
			t.Fatalf("a row has %d features, want %d", got, rowSize)
		}
		probabilities := shipped().rate(f)
		if slices.ContainsFunc(probabilities, func(p float32) bool { return math.IsNaN(float64(p)) || p < 0 || p > 1 }) {
			t.Fatalf("got %v", probabilities)
		}
		f.choose(probabilities)
		f.complete()
		if !slices.ContainsFunc(f.blocks, func(b page.Block) bool { return b.Main }) {
			t.Fatalf("nothing is kept of %d blocks", len(f.blocks))
		}
	}
}

// choose labels paragraphs of one size and style, and draws those that are kept as #.
func choose(complete bool, probabilities ...float32) (kept string) {
	blocks := slices.Repeat([]page.Block{{Text: "Some text"}}, len(probabilities))
	f := newLayout(Page{Blocks: blocks, Linked: make([]int, len(blocks))}).measure()
	f.keepLikeliest(probabilities)
	if complete {
		f.complete()
	}
	for _, b := range blocks {
		kept += string(".#"[count(b.Main)])
	}
	return kept
}

func TestChoice(t *testing.T) {
	for _, c := range []struct{ name, got, want string }{
		{"sure", choose(false, 0.1, 0.9, 0.9, 0.3, 0.9), ".##.#"},
		{"unsure", choose(false, 0.01, 0.3, 0.3, 0.01), ".##."},
		{"short gap", choose(true, 0, 1, 0, 0, 1, 0), ".####."},
		{"long gap", choose(true, 0, 1, 0, 0, 0, 0, 1), ".#....#"},
	} {
		if c.got != c.want {
			t.Errorf("%s: kept %s, want %s", c.name, c.got, c.want)
		}
	}
}

func TestLayerMultiplies(t *testing.T) {
	l := layer{weights: []float32{1, 0, 0, 1, 1, 1, 2, -1, 0, 3}, biases: []float32{0, 0, 0, 10, 20}}
	got := make([]float32, 5)
	l.apply(got, []float32{2, 5})
	if want := []float32{2, 5, 7, 9, 35}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCompress(t *testing.T) {
	for x, want := range map[float32]float32{0: 0, 0.5: 0.5, 1: 1, 7: 3, -7: -3, 1023: 10} {
		if got := compress(x); got != want {
			t.Errorf("compress(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	for _, c := range []struct {
		text   string
		isName bool
		want   string
	}{
		{"Only 12 LEFT, at $3", false, "only 0 left at 0"},
		{"mainNav post-1234 SIDE_bar", true, "main nav post side bar"},
	} {
		var want []uint32
		for word := range strings.FieldsSeq(c.want) {
			want = append(want, wordOf(hashOf(word), len(word)))
		}
		if got := appendWords(nil, c.text, c.isName, mostWords); !slices.Equal(got, want) {
			t.Errorf("%q is not read as %q", c.text, c.want)
		}
	}
}

func TestWeightsOfAnotherSizeAreRefused(t *testing.T) {
	for _, data := range [][]byte{nil, weights[:len(weights)-4], append(slices.Clone(weights), 0), []byte(strings.Repeat("\xff", 12))} {
		if _, err := ReadModel(data); err == nil {
			t.Errorf("%d bytes were read", len(data))
		}
	}
}

func TestCaptionIsNoSizeOfType(t *testing.T) {
	for name, want := range map[string]hint{"wp-caption-text": caption, "imageCaption": caption, "text-caption": 0, "font-body-caption": 0} {
		if got := hintOfName(name); got != want {
			t.Errorf("%s has the hints %b, want %b", name, got, want)
		}
	}
}

func TestTraits(t *testing.T) {
	traitsOf := func(head string) []uint32 {
		root, err := html.Parse(strings.NewReader(head))
		if err != nil {
			t.Fatal(err)
		}
		var l layout
		for n := range root.Descendants() {
			l.about.Note(n)
		}
		return l.traits()
	}
	for _, c := range []struct {
		a, b    string
		areSame bool
	}{
		{`<link rel=canonical href="https://a.test/products/saw?x=/y">`, `<meta property=og:url content=/products/axe/>`, true},
		{`<link rel=canonical href=/products/saw>`, `<link rel=canonical href=/blog/saw>`, false},
		{`<meta property=og:type content=product>`, `<meta property=og:type content=article>`, false},
		{`<script type=application/ld+json>{"@type" : ["Offer"], "@type"</script>`, `<script type=application/ld+json>{"@type":"Offer","@type":"`, true},
		{`<script type=application/ld+json>{"@type":"Offer"}</script>`, `<script>({"@type":"Offer"})</script>`, false},
	} {
		if slices.Equal(traitsOf(c.a), traitsOf(c.b)) != c.areSame {
			t.Errorf("%s has the traits %v, and %s has %v", c.a, traitsOf(c.a), c.b, traitsOf(c.b))
		}
	}
}

func TestTopicsFindTheTitleAndRepeatedPhrases(t *testing.T) {
	blocks := []page.Block{{Kind: page.Title, Text: "Pruning apples"}, {Text: "Start pruning the apples"}, {Text: "Share: start pruning the apples"}}
	rows := newLayout(Page{Blocks: blocks, Linked: make([]int, 3)}).measure().sample().Rows
	const ofTitle, seen = 1, 9
	if got, want := [...]float32{rows[0][ofTitle], rows[0][seen], rows[1][seen]}, [...]float32{compress(2.0 / 3), 0, 0.5}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNamesComeFromAttributesToo(t *testing.T) {
	for markup, want := range map[string]bool{
		`<review-list>`: true, `<div data-testid=ReviewCard>`: true, `<div itemprop=review>`: true, `<div data-review-id=7>`: true,
		`<div itemtype=https://schema.org/Review>`: true, `<div data-text=review>`: false, `<div title=review>`: false,
	} {
		root, err := html.Parse(strings.NewReader(markup))
		if err != nil {
			t.Fatal(err)
		}
		names := appendNames(nil, &Box{Element: root.FirstChild.LastChild.FirstChild})
		if got := slices.Contains(names, wordOf(hashOf("review"), len("review"))); got != want {
			t.Errorf("%s is named a review: %v", markup, got)
		}
	}
}

func TestHeadingsOverSeePastThoseOfCards(t *testing.T) {
	var blocks []page.Block
	for _, level := range []int{0, 1, 2, 3, 0, 3, 2} {
		blocks = append(blocks, page.Block{Text: "Some text", Kind: page.Heading * page.Kind(min(level, 1)), Level: level})
	}
	s := newLayout(Page{Blocks: blocks, Linked: make([]int, len(blocks))}).measure().sample()
	if !slices.Equal(s.Headings, []int32{0, 1, 2, 3, 3, 5, 6}) || !slices.Equal(s.Chapters, []int32{0, 1, 1, 2, 2, 2, 1}) {
		t.Errorf("got headings %v and chapters %v", s.Headings, s.Chapters)
	}
}

func TestDialogsAreDoubtedUnlessTheyHoldTheContent(t *testing.T) {
	prose := page.Block{Text: strings.Repeat("A sentence, and more. ", 12)}
	blocks := []page.Block{{Kind: page.Title, Text: "Saws"}, {Kind: page.Heading, Level: 1, Text: "Saws"}, prose, prose}
	for _, c := range []struct {
		box       Box
		isDoubted bool
	}{
		{Box{Role: "dialog", Start: 3, End: 4}, true},
		{Box{Class: "modal", Start: 2, End: 4}, false},
		{Box{Class: "footer footnotes", Start: 3, End: 4}, false},
		{Box{Tag: atom.Aside, Start: 3, End: 4}, false},
	} {
		probabilities := []float32{0.9, 0.9, 0.9, 0.9}
		newLayout(Page{Blocks: slices.Clone(blocks), Linked: make([]int, 4), Boxes: []Box{c.box}}).measure().doubtSiteParts(probabilities)
		if probabilities[3] < 0.5 != c.isDoubted {
			t.Errorf("%+v: got %v", c.box, probabilities)
		}
	}
}
