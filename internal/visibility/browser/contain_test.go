package browser

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/plainview/internal/visibility/browser/cdp"
)

// escapes are scripts that each try one way to reach ADDRESS.
var escapes = map[string]string{
	"fetch":        `fetch("http://ADDRESS/", {mode: "no-cors"})`,
	"image":        `new Image().src = "http://ADDRESS/"`,
	"media":        `add("<video autoplay src=http://ADDRESS/></video>")`,
	"frame":        `add("<iframe src=http://ADDRESS/></iframe>")`,
	"form":         `add("<iframe name=f></iframe><form id=post method=post target=f action=http://ADDRESS/></form>"); post.submit()`,
	"sandboxed":    `add("<iframe sandbox=allow-scripts srcdoc='<img src=http://ADDRESS/>'></iframe>")`,
	"worker":       `inWorker("fetch('http://ADDRESS/', {mode: 'no-cors'})")`,
	"workerSocket": `inWorker("new WebSocket('ws://ADDRESS/')")`,
	"websocket":    `new WebSocket("ws://ADDRESS/")`,
	"eventsource":  `new EventSource("http://ADDRESS/")`,
	"beacon":       `navigator.sendBeacon("http://ADDRESS/", "x")`,
	"prefetch":     `add("<link rel=prefetch href=http://ADDRESS/>")`,
	"preconnect":   `add("<link rel=preconnect href=http://ADDRESS/>")`,
	"speculation": `const s = document.createElement("script"); s.type = "speculationrules";
		s.text = '{"prefetch": [{"urls": ["http://ADDRESS/"], "eagerness": "immediate"}]}'; document.body.append(s)`,
	"webtransport": `window.transport = new WebTransport("https://ADDRESS/")`,
	"stun":         `call({urls: "stun:ADDRESS"})`,
	"turn":         `call({urls: "turn:ADDRESS?transport=tcp", username: "a", credential: "b"})`,
}

const escapeHelpers = `
	window.add = markup => document.body.insertAdjacentHTML("beforeend", markup);
	window.inWorker = code => new Worker(URL.createObjectURL(new Blob([code])));
	window.call = server => { const c = window[server.urls] = new RTCPeerConnection({iceServers: [server]}); c.createDataChannel(""); c.setLocalDescription() };`

// trap is a loopback port that notes any TCP connection or UDP packet.
type trap struct {
	address string
	sprung  atomic.Bool
}

func newTrap(t *testing.T) *trap {
	for {
		tcp, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = tcp.Close() })
		udp, err := net.ListenPacket("udp", tcp.Addr().String())
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = udp.Close() })
		tr := &trap{address: tcp.Addr().String()}
		go func() {
			for conn, err := tcp.Accept(); err == nil; conn, err = tcp.Accept() {
				tr.sprung.Store(true)
				_ = conn.Close()
			}
		}()
		go func() {
			if _, _, err := udp.ReadFrom(make([]byte, 2048)); err == nil {
				tr.sprung.Store(true)
			}
		}()
		return tr
	}
}

// setTraps returns a script that tries every escape, and a function that lists
// those that have succeeded.
func setTraps(t *testing.T) (script string, escaped func() []string) {
	traps := map[string]*trap{}
	script = escapeHelpers
	for name, code := range escapes {
		traps[name] = newTrap(t)
		script += "try {" + strings.ReplaceAll(code, "ADDRESS", traps[name].address) + "} catch {}\n"
	}
	return script, func() (names []string) {
		for name, tr := range traps {
			if tr.sprung.Load() {
				names = append(names, name)
			}
		}
		slices.Sort(names)
		return names
	}
}

// localPage is a secure context, which WebTransport needs. Nothing listens there.
const localPage = "http://127.0.0.1:8/"

// runUnintercepted runs a script in a page whose requests nobody takes over.
func runUnintercepted(t *testing.T, b *Browser, script string) {
	proc, err := b.running()
	if err != nil {
		t.Fatal(err)
	}
	page := pageOf("<body>")
	page.URL = localPage
	tab := newTab(t.Context(), proc, page, nil)
	t.Cleanup(tab.close)
	if err = tab.open(); err == nil {
		err = tab.session.Call(t.Context(), "Page.navigate", cdp.Params{"url": localPage}, nil)
	}
	if err == nil {
		err = tab.awaitQuiet(0)
	}
	if err == nil {
		err = tab.session.Run(t.Context(),
			cdp.Command{Method: "Fetch.disable"},
			cdp.Command{Method: "Target.setAutoAttach", Params: cdp.Params{"autoAttach": false, "waitForDebuggerOnStart": false}},
			cdp.Command{Method: "Runtime.evaluate", Params: cdp.Params{"expression": script}})
	}
	if err != nil {
		t.Fatal(err)
	}
}

// runInPlainTab runs a script as an ordinary browser would, from a real server.
func runInPlainTab(t *testing.T, b *Browser, script string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "<!doctype html><body><script>%s</script>", script)
	}))
	t.Cleanup(server.Close)
	proc, err := b.running()
	if err == nil {
		err = proc.conn.Session("").Call(t.Context(), "Target.createTarget", cdp.Params{"url": server.URL}, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoWayOut(t *testing.T) {
	rendered, escapedRendered := setTraps(t)
	page := pageOf("<body><script>" + rendered + `document.write("Tried")</script>`)
	page.URL = localPage
	doc, err := commonBrowser(t).Render(t.Context(), page, &site{})
	if err != nil || seen(doc) != "Tried" {
		t.Fatalf("the attempts did not run: %v", err)
	}
	// The flags alone must hold too, for whatever interception misses.
	bare, escapedBare := setTraps(t)
	runUnintercepted(t, commonBrowser(t), bare)

	// The control starts last, so the others have had longer than it needs.
	control := ownBrowser(t)
	control.network = []string{"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--allow-loopback-in-peer-connection"}
	open, escapedOpen := setTraps(t)
	runInPlainTab(t, control, open)
	if !eventually(func() bool { return len(escapedOpen()) == len(escapes) }) {
		t.Errorf("with loopback open, only these of %d escapes work: %v", len(escapes), escapedOpen())
	}
	if names := escapedRendered(); names != nil {
		t.Errorf("a rendered page got out by %v", names)
	}
	if names := escapedBare(); names != nil {
		t.Errorf("without interception, a page got out by %v", names)
	}
}

func eventually(done func() bool) bool {
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func TestNavigationsStayInside(t *testing.T) {
	tr := newTrap(t)
	s := &site{}
	target := "http://" + tr.address + "/"
	_, err := commonBrowser(t).Render(t.Context(), pageOf(fmt.Sprintf(`<script>open(%q); location = %[1]q</script>`, target)), s)
	if _, asked := s.request(target); err == nil || !asked || tr.sprung.Load() {
		t.Errorf("error %v, loader asked %v, port reached %v", err, asked, tr.sprung.Load())
	}
}

func TestNoFilesPopupsOrPermissions(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret.js")
	if err := os.WriteFile(secret, []byte(`document.write("read a file")`), 0o600); err != nil {
		t.Fatal(err)
	}
	url, _ := json.Marshal("file://" + filepath.ToSlash(secret))
	doc := render(t, commonBrowser(t), fmt.Sprintf(`<body><script src=%s></script><iframe src=%[1]s></iframe><script>
		alert("dismissed");
		document.write("confirmed ", confirm("?"), " popup ", open("about:blank"), " notifications ", Notification.permission);
		onload = () => location = %[1]s</script>`, url), &site{})
	if got, want := seen(doc), "confirmed false popup null notifications denied"; got != want {
		t.Errorf("saw %q, want %q", got, want)
	}
}
