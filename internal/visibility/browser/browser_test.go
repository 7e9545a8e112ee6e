package browser

import (
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/test/testenv"
)

const home = "http://site.test/"

var (
	startCommon sync.Once
	common      *Browser
)

func TestMain(m *testing.M) {
	code := m.Run()
	if common != nil {
		_ = common.Close()
	}
	os.Exit(code)
}

// commonBrowser returns the browser of the tests that don't need their own.
func commonBrowser(t *testing.T) *Browser {
	program := testenv.Program(t, "chromium")
	startCommon.Do(func() { common, _ = New(program) })
	return common
}

func ownBrowser(t *testing.T) *Browser {
	b, err := New(testenv.Program(t, "chromium"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return b
}

var errRefused = errors.New("refused")

// site is a Loader that answers from memory by URL, and refuses all else.
type site struct {
	files map[string]string

	mu    sync.Mutex
	asked []resource.Request
}

func (s *site) Load(_ context.Context, req resource.Request) (*resource.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = append(s.asked, req)
	body, ok := s.files[req.URL]
	if !ok {
		return nil, errRefused
	}
	if target, ok := strings.CutPrefix(body, "redirect "); ok {
		return &resource.Response{Status: http.StatusFound, Header: http.Header{"Location": {target}}}, nil
	}
	header := http.Header{"Content-Type": {mime.TypeByExtension(path.Ext(req.URL))}}
	return &resource.Response{URL: req.URL, Status: http.StatusOK, Header: header, Body: []byte(body)}, nil
}

func (s *site) request(url string) (resource.Request, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, req := range s.asked {
		if req.URL == url {
			return req, true
		}
	}
	return resource.Request{}, false
}

func pageOf(body string) *resource.Response {
	return &resource.Response{URL: home, Body: []byte("<!doctype html>" + body)}
}

func render(t *testing.T, b *Browser, body string, load resource.Loader) *view.Document {
	t.Helper()
	ctx, cancel := context.WithTimeout(view.WantRules(t.Context()), 2*time.Minute)
	defer cancel()
	doc, err := b.Render(ctx, pageOf(body), load)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// texts returns the text nodes below n, leaving out scripts and styles.
func texts(n *view.Node) []*view.Node {
	if n.Source.Type == html.TextNode {
		return []*view.Node{n}
	}
	var found []*view.Node
	for child := n.FirstChild; child != nil && n.Source.Data != "script" && n.Source.Data != "style"; child = child.NextSibling {
		found = append(found, texts(child)...)
	}
	return found
}

func seen(doc *view.Document) string {
	var words []string
	for _, n := range texts(doc.Root) {
		if n.Hidden == nil {
			words = append(words, strings.Fields(n.Source.Data)...)
		}
	}
	return strings.Join(words, " ")
}

func TestRequestsGoThroughTheLoader(t *testing.T) {
	s := &site{files: map[string]string{
		home + "old.css":   "redirect /a.css",
		home + "a.css":     ".note { display: none }",
		home + "data.json": `"fetched"`,
		home + "worker.js": `fetch("data.json").then(r => r.json()).then(text => postMessage(text + " by a worker"))`,
		home + "app.js": `fetch("data.json", {method: "POST", body: "query"}).then(r => r.json()).then(text => one.append(text));
			new Worker("worker.js").onmessage = e => two.append(e.data)`,
		"http://other.test/frame.html": `<script>fetch("from-frame")</script>Another site`,
	}}
	doc := render(t, commonBrowser(t), `<link rel=stylesheet href=old.css><p id=one><p id=two><p class=note>Unseen</p>
		<script src=app.js></script><iframe src=http://other.test/frame.html></iframe><video src=film.mp4 autoplay></video>`, s)

	if got, want := seen(doc), "fetched fetched by a worker"; got != want {
		t.Errorf("saw %q, want %q", got, want)
	}
	if !doc.Scripted || doc.SheetsMissing || doc.URL != "" {
		t.Errorf("document is %+v", doc)
	}
	for url, want := range map[string]bool{home: false, home + "film.mp4": false, home + "favicon.ico": false, "http://other.test/from-frame": true} {
		if _, asked := s.request(url); asked != want {
			t.Errorf("asked for %s: %v, want %v", url, asked, want)
		}
	}
	if req, _ := s.request("http://other.test/frame.html"); req.Kind != resource.Navigation {
		t.Errorf("a frame was asked for as kind %d", req.Kind)
	}
	for _, n := range texts(doc.Root) {
		if n.Source.Data == "Unseen" && (n.Hidden.Rule != ".note { display: none }" || !strings.HasSuffix(n.Hidden.Sheet, ".css")) {
			t.Errorf("blamed %+v", n.Hidden.Cause)
		}
	}
}

func TestImagesKeepToTheirShare(t *testing.T) {
	s, body := &site{files: map[string]string{}}, "Gallery"
	const images = 5 * imagesAtOnce
	for i := range images {
		s.files[fmt.Sprint(home, i, ".png")] = strings.Repeat("x", limit.BrowserImageBytes/4)
		body += fmt.Sprintf("<img src=%d.png>", i)
	}
	if doc := render(t, commonBrowser(t), body, s); seen(doc) != "Gallery" || !doc.SheetsMissing || len(s.asked) > images/2 {
		t.Errorf("saw %q after %d requests, announced: %v", seen(doc), len(s.asked), doc.SheetsMissing)
	}
}

func TestWithoutLoaderOrURL(t *testing.T) {
	page := &resource.Response{Body: []byte(`<link rel=stylesheet href=a.css><p>Café</p><script>onload = () => location = "next"</script>`)}
	doc, err := commonBrowser(t).Render(t.Context(), page, nil)
	if err != nil {
		t.Fatal(err)
	}
	if seen(doc) != "Café" || !doc.SheetsMissing || doc.URL != "" {
		t.Errorf("saw %q in %+v", seen(doc), doc)
	}
}

func TestNavigation(t *testing.T) {
	s := &site{files: map[string]string{
		home + "hop":       "redirect /end.html",
		home + "end.html":  "Arrived",
		home + "loop.html": "<script>location.reload()</script>",
	}}
	b := commonBrowser(t)
	doc := render(t, b, `Leaving<script>setTimeout(() => location = "hop", 50)</script>`, s)
	if seen(doc) != "Arrived" || doc.URL != home+"end.html" {
		t.Errorf("saw %q at %q", seen(doc), doc.URL)
	}
	if _, err := b.Render(t.Context(), pageOf(`<script>location = "http://other.test/"</script>`), s); !errors.Is(err, errRefused) {
		t.Errorf("a refused navigation gave %v", err)
	}
	if _, err := b.Render(t.Context(), pageOf(`<script>location = "loop.html"</script>`), s); !isLimit(err) {
		t.Errorf("endless reloading gave %v", err)
	}
}

func isLimit(err error) bool {
	_, ok := errors.AsType[*limit.Error](err)
	return ok
}

func TestLimits(t *testing.T) {
	for name, script := range map[string]string{
		"depth": fmt.Sprintf(`let e = root; for (let i = 0; i < %d; i++) e = e.appendChild(document.createElement("i"))`, limit.BrowserDepth),
		"nodes": fmt.Sprintf(`root.innerHTML = "<i></i>".repeat(%d)`, limit.BrowserNodes),
	} {
		_, err := commonBrowser(t).Render(t.Context(), pageOf("<div id=root hidden></div><script>"+script+"</script>"), nil)
		if !isLimit(err) {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}

func TestPagesShareNothing(t *testing.T) {
	const body = `<script>document.write("found " + localStorage.length + document.cookie); localStorage.a = 1; document.cookie = "a=1"</script>`
	for range 2 {
		if got := seen(render(t, commonBrowser(t), body, nil)); got != "found 0" {
			t.Errorf("saw %q", got)
		}
	}
}

// signal is a Loader that reports its first request.
type signal chan struct{}

func (s signal) Load(context.Context, resource.Request) (*resource.Response, error) {
	select {
	case s <- struct{}{}:
	default:
	}
	return nil, errRefused
}

// spin starts a page that never yields, and returns once it runs.
func spin(ctx context.Context, b *Browser) <-chan error {
	running, result := make(signal, 1), make(chan error, 1)
	go func() {
		_, err := b.Render(ctx, pageOf(`<img src=running onerror="for (;;);">`), running)
		result <- err
		close(running)
	}()
	<-running
	return result
}

func TestSpinningPageHurtsNoOther(t *testing.T) {
	b := commonBrowser(t)
	ctx, cancel := context.WithCancel(t.Context())
	result := spin(ctx, b)
	proc := b.current
	if got := seen(render(t, b, "Beside", nil)); got != "Beside" {
		t.Errorf("saw %q", got)
	}
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if !proc.alive() {
		t.Error("the whole browser was killed")
	}
}

func TestFind(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := New("no-such-browser"); err == nil || !strings.Contains(err.Error(), "no-such-browser") {
		t.Errorf("got %v", err)
	}
	if found, err := Find(""); found == "" && !errors.Is(err, ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
