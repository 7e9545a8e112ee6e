package browser

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/visibility/browser/cdp"
	"example.com/plainview/internal/visibility/browser/snapshot"
)

// contextTimeout is how long a healthy browser may take to make or drop a context.
const contextTimeout = 10 * time.Second

var (
	errCrashed   = errors.New("the page crashed the browser's renderer")
	errErrorPage = errors.New("the browser could not show the page")
)

// tab is one page in a browser context of its own.
type tab struct {
	ctx  context.Context
	fail context.CancelCauseFunc
	proc *process

	contextID string
	frameID   string // of the main frame, which is also the target's id
	session   cdp.Session
	traffic   *traffic

	mu       sync.Mutex
	loading  bool
	commits  int // how many documents the main frame has had
	unlisten []func()
	handlers sync.WaitGroup
	paused   chan struct{}
	sheets   map[string]string // names by id, when rules are wanted
}

func newTab(ctx context.Context, proc *process, page *resource.Response, load resource.Loader) *tab {
	t := &tab{proc: proc, traffic: newTraffic(page, load), loading: true, paused: make(chan struct{}, 1), sheets: map[string]string{}}
	t.ctx, t.fail = context.WithCancelCause(ctx)
	return t
}

// open makes the context and an empty page in it, with interception in place.
func (t *tab) open() error {
	root := t.proc.conn.Session("")
	var made struct{ BrowserContextID, TargetID, SessionID string }
	// Giving up on this answer would leave a context that nobody can drop.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), 3*contextTimeout)
	defer cancel()
	if err := root.Call(ctx, "Target.createBrowserContext", nil, &made); err != nil {
		return errors.Join(err, t.proc.stop())
	}
	t.contextID = made.BrowserContextID
	if err := root.Call(t.ctx, "Browser.setDownloadBehavior", cdp.Params{"behavior": "deny", "browserContextId": t.contextID}, nil); err != nil {
		return err
	}
	if err := root.Call(t.ctx, "Target.createTarget", cdp.Params{"url": "about:blank", "browserContextId": t.contextID}, &made); err != nil {
		return err
	}
	if err := root.Call(t.ctx, "Target.attachToTarget", cdp.Params{"targetId": made.TargetID, "flatten": true}, &made); err != nil {
		return err
	}
	t.frameID, t.session = made.TargetID, t.proc.conn.Session(made.SessionID)
	if err := errors.Join(t.intercept(t.session), t.watchSheets()); err != nil {
		return err
	}
	return t.session.Run(t.ctx,
		cdp.Command{Method: "Page.enable"},
		cdp.Command{Method: "Emulation.setDeviceMetricsOverride", Params: cdp.Params{
			"width": snapshot.Width, "height": snapshot.Height, "screenWidth": snapshot.Width, "screenHeight": snapshot.Height,
			"deviceScaleFactor": 1, "mobile": false,
		}},
		cdp.Command{Method: "Emulation.setEmulatedMedia", Params: cdp.Params{"features": []cdp.Params{
			{"name": "prefers-color-scheme", "value": "light"}, {"name": "prefers-reduced-motion", "value": "no-preference"},
		}}},
		cdp.Command{Method: "Emulation.setFocusEmulationEnabled", Params: cdp.Params{"enabled": true}},
	)
}

// intercept takes over a target's requests, and has the frames and workers that
// it starts wait until theirs are taken over too.
func (t *tab) intercept(s cdp.Session) error {
	t.mu.Lock()
	t.unlisten = append(t.unlisten, s.Listen(func(method string, params json.RawMessage) { t.dispatch(s, method, params) }))
	t.mu.Unlock()
	return errors.Join(
		s.Call(t.ctx, "Fetch.enable", nil, nil),
		s.Call(t.ctx, "Target.setAutoAttach", cdp.Params{"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}, nil),
	)
}

// dispatch handles an event. Whatever needs the browser's answer runs apart.
func (t *tab) dispatch(s cdp.Session, method string, params json.RawMessage) {
	var event struct {
		pausedRequest
		SessionID string
		Frame     struct{ ID, UnreachableURL string }
		Header    sheetHeader
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ctx.Err() != nil || json.Unmarshal(params, &event) != nil {
		return
	}
	switch method {
	case "Fetch.requestPaused":
		t.handlers.Go(func() { t.answer(s, event.pausedRequest) })
	case "Target.attachedToTarget":
		t.handlers.Go(func() {
			child := t.proc.conn.Session(event.SessionID)
			// A dedicated worker refuses, because its requests come through its owner.
			_ = t.intercept(child)
			_ = child.Call(t.ctx, "Runtime.runIfWaitingForDebugger", nil, nil)
		})
	case "Page.javascriptDialogOpening":
		t.handlers.Go(func() { _ = s.Call(t.ctx, "Page.handleJavaScriptDialog", cdp.Params{"accept": false}, nil) })
	case "Page.frameStartedLoading", "Page.frameStoppedLoading":
		if event.FrameID == t.frameID {
			t.loading = method == "Page.frameStartedLoading"
		}
	case "Page.frameNavigated":
		if event.Frame.ID == t.frameID {
			t.commits++
			if event.Frame.UnreachableURL != "" {
				t.fail(errErrorPage)
			}
		}
	case "CSS.styleSheetAdded":
		t.sheets[event.Header.StyleSheetID] = event.Header.name()
	case "Debugger.paused":
		select {
		case t.paused <- struct{}{}:
		default:
		}
	case "Inspector.targetCrashed":
		if s == t.session {
			t.fail(errCrashed)
		}
	}
}

func (t *tab) progress() (loading bool, commits int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.loading, t.commits
}

// close drops the context, which kills its renderers even if a script spins.
// A browser that cannot do that is killed.
func (t *tab) close() {
	t.mu.Lock()
	t.fail(nil)
	t.mu.Unlock()
	t.handlers.Wait()
	for _, stop := range t.unlisten {
		stop()
	}
	if t.contextID == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), contextTimeout)
	defer cancel()
	if t.proc.conn.Session("").Call(ctx, "Target.disposeBrowserContext", cdp.Params{"browserContextId": t.contextID}, nil) != nil {
		_ = t.proc.stop()
	}
}
