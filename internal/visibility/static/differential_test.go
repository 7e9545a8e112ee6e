package static_test

import (
	"flag"
	"fmt"
	"html"
	"image"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/plainview/internal/test/testenv"
)

var (
	seed   = flag.Uint64("seed", 1, "seed of the first batch of the differential test")
	rounds = flag.Int("rounds", 1, "batches of the differential test")
)

// The phrase under test, and one of the same letters, and so of the same width.
const phrase, anagram = "cedar koala 2897", "edarc oalak 8972"

const columns, rows = 10, 18

// TestAgreesWithChromium styles random pages, and compares the engine's answers
// with Chromium's pixels: text is seen if changing it changes the picture.
func TestAgreesWithChromium(t *testing.T) {
	chromium := testenv.Program(t, "chromium")
	var right, total [grey + 1]int
	for round := range *rounds {
		g := generator{rand.New(rand.NewPCG(*seed+uint64(round), 0))}
		pages := make([]string, columns*rows)
		for i := range pages {
			pages[i] = g.page(phrase)
		}
		before, after := photograph(t, chromium, pages, phrase), photograph(t, chromium, pages, anagram)
		for i, page := range pages {
			corner := image.Pt(i%columns*stageWidth, i/columns*stageHeight)
			want := compare(before, after, image.Rectangle{corner, corner.Add(image.Pt(stageWidth, stageHeight))})
			total[want]++
			if cause := find(t, compute(t, page), phrase).Hidden; (cause == nil) == (want == seen) {
				right[want]++
			} else if want != grey {
				t.Logf("Chromium: seen is %v; engine: %+v\n%s", want == seen, cause, page)
			}
		}
	}
	t.Logf("withheld %d of %d unseen, kept %d of %d seen; %d neither", right[unseen], total[unseen], right[seen], total[seen], total[grey])
	for _, label := range []label{unseen, seen} {
		if total[label] < *rounds*columns*rows/5 || right[label]*100 < total[label]*96 {
			t.Errorf("agreed on only %d of %d pages with label %d", right[label], total[label], label)
		}
	}
}

// photograph shows each page in a frame the size of its stage.
func photograph(t *testing.T, chromium string, pages []string, text string) *image.RGBA {
	t.Helper()
	var sheet strings.Builder
	fmt.Fprintf(&sheet, `<!DOCTYPE html><style>body{margin:0;width:%dpx}iframe{float:left;width:%dpx;height:%dpx;border:0}</style>`,
		columns*stageWidth, stageWidth, stageHeight)
	for _, page := range pages {
		fmt.Fprintf(&sheet, `<iframe srcdoc="%s"></iframe>`, html.EscapeString(strings.ReplaceAll(page, phrase, text)))
	}
	dir := t.TempDir()
	source, picture := filepath.Join(dir, "sheet.html"), filepath.Join(dir, "sheet.png")
	if err := os.WriteFile(source, []byte(sheet.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-lcd-text", "--hide-scrollbars", "--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + filepath.Join(dir, "profile"),
		fmt.Sprintf("--window-size=%d,%d", columns*stageWidth, (rows+2)*stageHeight), "--screenshot=" + picture, source,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if out, err := exec.CommandContext(t.Context(), chromium, args...).CombinedOutput(); err != nil {
		t.Fatalf("chromium: %v\n%s", err, out)
	}
	file, err := os.Open(picture)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	decoded, err := png.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels
}

type label int

const (
	unseen label = iota
	seen
	grey // faint or partly cut off: either answer is right
)

func compare(a, b *image.RGBA, area image.Rectangle) label {
	const faint, strong = 8, 64
	var changed image.Rectangle
	strongPixels := 0
	for y := area.Min.Y; y < area.Max.Y; y++ {
		start, end := a.PixOffset(area.Min.X, y), a.PixOffset(area.Max.X, y)
		if string(a.Pix[start:end]) == string(b.Pix[start:end]) {
			continue
		}
		for i := start; i < end; i += 4 {
			delta := 0
			for c := i; c < i+3; c++ {
				delta = max(delta, int(a.Pix[c])-int(b.Pix[c]), int(b.Pix[c])-int(a.Pix[c]))
			}
			if x := (i - start) / 4; delta > faint {
				changed = changed.Union(image.Rect(x, y, x+1, y+1))
			}
			if delta >= strong {
				strongPixels++
			}
		}
	}
	switch thin, long := min(changed.Dx(), changed.Dy()), max(changed.Dx(), changed.Dy()); {
	case thin <= 2:
		return unseen
	case strongPixels >= 100 && thin >= 7 && long >= 4*len(phrase):
		return seen
	}
	return grey
}
