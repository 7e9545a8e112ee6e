package browser

import (
	"context"
	"errors"
	"time"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/visibility/browser/cdp"
)

const (
	// quietTime is how long scripts get after the last answer, for short timers.
	quietTime = 400 * time.Millisecond
	// chatterTime bounds the wait on a loaded page that never stops asking.
	chatterTime = 4 * time.Second
	pollTime    = 10 * time.Millisecond
)

// settle loads the page, follows it where it navigates, and lets it come to rest.
// The tour is nil if there was none to take.
func (t *tab) settle() (*hands, *tour, error) {
	var navigated struct{ ErrorText string }
	if err := t.session.Call(t.ctx, "Page.navigate", cdp.Params{"url": t.traffic.startURL()}, &navigated); err != nil {
		return nil, nil, err
	}
	if navigated.ErrorText != "" {
		return nil, nil, errErrorPage
	}
	for range limit.Redirects + 1 {
		if err := t.awaitQuiet(0); err != nil {
			return nil, nil, err
		}
		_, before := t.progress()
		h, tr, err := t.rest()
		if loading, after := t.progress(); t.ctx.Err() == nil && (after != before || loading && err != nil) {
			continue // another document has taken this one's place
		}
		return h, tr, err
	}
	return nil, nil, limit.Exceeded("redirects", limit.Redirects)
}

// rest does what a patient reader does: waits, scrolls through the page, and
// waits for what that sets off.
func (t *tab) rest() (*hands, *tour, error) {
	h, err := t.newHands()
	if err != nil {
		return nil, nil, err
	}
	var active bool
	if err := h.top.call("isActive", &active); err != nil || !active {
		return h, nil, err
	}
	if err := t.awaitScripts(h); err != nil {
		return nil, nil, err
	}
	tr, err := t.takeTour(h)
	return h, tr, err
}

// awaitScripts gives timers their time, and then the handlers that wait for
// animations to end.
func (t *tab) awaitScripts(h *hands) error {
	if err := t.awaitQuiet(quietTime); err != nil {
		return err
	}
	return errors.Join(h.top.call("finishAnimations", nil), h.awaitFrame())
}

// awaitQuiet waits until the page has loaded and nothing has been asked of the
// network for the given time.
func (t *tab) awaitQuiet(quiet time.Duration) error {
	tick := time.NewTicker(pollTime)
	defer tick.Stop()
	for loadedAt := time.Now(); ; {
		tally := t.traffic.update(nil)
		if loading, commits := t.progress(); loading || commits == 0 {
			loadedAt = time.Now()
		} else if waited := time.Since(loadedAt); waited > chatterTime && (tally.pendingSheets == 0 || !hasTime(t.ctx) || waited > partTime) ||
			tally.pending == 0 && min(waited, time.Since(tally.lastAnswer)) >= quiet {
			return nil
		}
		select {
		case <-tick.C:
		case <-t.proc.conn.Closed():
			return cdp.ErrClosed
		case <-t.ctx.Done():
			return context.Cause(t.ctx)
		}
	}
}

// freeze stops the page from changing while it is read, by holding it in the
// debugger, where it still paints and our own calls still run. Disabling scripts
// would not stop promises, and would change what (scripting) queries match.
func (t *tab) freeze(h *hands) error {
	if err := t.session.Call(t.ctx, "Debugger.enable", nil, nil); err != nil {
		return err
	}
	failed := make(chan error, 1)
	t.handlers.Go(func() { failed <- h.top.call("pause", nil) })
	select {
	case <-t.paused:
	case err := <-failed:
		return errors.Join(errors.New("the page could not be frozen"), err)
	}
	return t.session.Call(t.ctx, "Animation.setPlaybackRate", cdp.Params{"playbackRate": 0}, nil)
}

// thaw lets a frozen page run again, with nothing left erased.
func (t *tab) thaw(h *hands) error {
	err := errors.Join(h.erase(nil, nil), t.session.Run(t.ctx,
		cdp.Command{Method: "Animation.setPlaybackRate", Params: cdp.Params{"playbackRate": 1}},
		cdp.Command{Method: "Debugger.disable"},
	))
	select {
	case <-t.paused: // the page may have paused itself before we did
	default:
	}
	return err
}
