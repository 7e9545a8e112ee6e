// Package crawl holds what a crawl must keep track of: the pages to come, the
// site's robots.txt, each host's pace, and what was left out. The gate reads the pages.
package crawl

import (
	"hash/maphash"
	"path"
	"strings"
	"sync"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/network/policy"
)

// SameSite reports whether two URLs have one host and port. A leading "www."
// makes no difference, and nor does http against https on their usual ports.
func SameSite(a, b *policy.URL) bool {
	usual := func(u *policy.URL) bool { return u.Port() == 80 || u.Port() == 443 }
	return siteName(a) == siteName(b) && (a.Port() == b.Port() || usual(a) && usual(b))
}

func siteName(u *policy.URL) string { return strings.TrimPrefix(u.Host().String(), "www.") }

// pathAndQuery is what tells the pages of one site apart.
func pathAndQuery(u *policy.URL) string {
	_, rest, _ := strings.Cut(u.String(), "://")
	return rest[strings.IndexByte(rest, '/'):]
}

// Link is a page to come.
type Link struct {
	URL   string
	Depth int // in links from the start
	key   uint64
}

// Frontier hands out one site's pages breadth first, in the order of their
// links, each once. Its memory is bounded. Only [Frontier.WasRead] may be called
// concurrently with the other methods.
type Frontier struct {
	start    *policy.URL
	maxDepth int
	report   *Report

	queue      []Link
	queueBytes int
	seed       maphash.Seed
	known      map[uint64]bool
	contents   map[uint64]bool
	read       sync.Map // of the keys of known
}

// NewFrontier returns the frontier after start. It keeps report's counts of links.
func NewFrontier(start *policy.URL, maxDepth int, report *Report) *Frontier {
	f := &Frontier{start: start, maxDepth: maxDepth, report: report, seed: maphash.MakeSeed(), contents: map[uint64]bool{}}
	f.known = map[uint64]bool{f.key(start): true}
	return f
}

func (f *Frontier) key(u *policy.URL) uint64 { return maphash.String(f.seed, pathAndQuery(u)) }

// Add notes a link that was found at the given depth.
func (f *Frontier) Add(link string, foundAt int) {
	if !strings.Contains(link, siteName(f.start)) { // far cheaper than parsing
		return
	}
	if len(f.known) >= limit.CrawlLinks || f.queueBytes >= limit.CrawlLinkBytes {
		f.report.Overflowed = true
		return
	}
	u, err := policy.Parse(link)
	if err != nil || !SameSite(f.start, u) || f.known[f.key(u)] {
		return
	}
	f.known[f.key(u)] = true
	switch {
	case namesDownload(u):
		f.report.skip(Download)
	case foundAt >= f.maxDepth:
		f.report.TooDeep++
	default:
		f.queue = append(f.queue, Link{u.String(), foundAt + 1, f.key(u)})
		f.queueBytes += len(u.String())
		f.report.Waiting = len(f.queue)
	}
}

// Next returns the link whose turn it is.
func (f *Frontier) Next() (Link, bool) {
	for len(f.queue) > 0 {
		link := f.queue[0]
		f.queue, f.queueBytes = f.queue[1:], f.queueBytes-len(link.URL)
		f.report.Waiting = len(f.queue)
		if _, redirectedTo := f.read.Load(link.key); !redirectedTo {
			return link, true
		}
	}
	return Link{}, false
}

// MarkRead notes a URL that gave a page, be it a link or where one redirected to.
func (f *Frontier) MarkRead(u *policy.URL) {
	f.known[f.key(u)] = true
	f.read.Store(f.key(u), true)
}

// WasRead reports whether u was marked.
func (f *Frontier) WasRead(u *policy.URL) bool {
	_, ok := f.read.Load(f.key(u))
	return ok
}

// IsNew notes the forms of a page's content, and reports whether all are new.
func (f *Frontier) IsNew(forms ...string) bool {
	isNew := true
	for _, form := range forms {
		key := maphash.String(f.seed, form)
		isNew = isNew && !f.contents[key]
		f.contents[key] = true
	}
	return isNew
}

// downloads are extensions that are not worth a request. Others are found out by asking.
const downloads = " .7z .apk .avi .avif .bmp .bz2 .deb .dmg .doc .docx .epub .exe .flac .gif .gz .ico .iso .jar .jpeg .jpg" +
	" .mkv .mov .mp3 .mp4 .msi .odt .ogg .pdf .png .ppt .pptx .rar .rpm .svg .tar .tgz .tif .tiff .ttf .wasm .wav .webm" +
	" .webp .whl .woff .woff2 .xls .xlsx .xz .zip .zst "

func namesDownload(u *policy.URL) bool {
	extension := strings.ToLower(path.Ext(u.Request().EscapedPath()))
	return strings.Contains(downloads, " "+extension+" ")
}
