package browser

import (
	"context"
	"errors"
	"time"

	"example.com/plainview/internal/browser/cdp"
	"example.com/plainview/internal/limit"
)

const (
	// quietTime is how long scripts get after the last answer, for short timers.
	quietTime = 400 * time.Millisecond
	// chatterTime bounds the wait on a loaded page that never stops asking.
	chatterTime = 4 * time.Second
	// frameTime bounds the wait for a frame, since a sandboxed page reports none.
	frameTime = 500 * time.Millisecond
	pollTime  = 10 * time.Millisecond
)

// settle loads the page, follows it where it navigates, lets it come to rest
// and freezes it.
func (t *tab) settle() (*world, error) {
	var navigated struct{ ErrorText string }
	if err := t.session.Call(t.ctx, "Page.navigate", cdp.Params{"url": t.traffic.startURL()}, &navigated); err != nil {
		return nil, err
	}
	if navigated.ErrorText != "" {
		return nil, errErrorPage
	}
	for range limit.Redirects + 1 {
		if err := t.awaitQuiet(0); err != nil {
			return nil, err
		}
		_, before := t.progress()
		w, err := t.rest()
		if loading, after := t.progress(); t.ctx.Err() == nil && (after != before || loading && err != nil) {
			continue // another document has taken this one's place
		}
		if err != nil {
			return nil, err
		}
		return w, t.freeze(w)
	}
	return nil, limit.Exceeded("redirects", limit.Redirects)
}

// rest does what a patient reader does: waits, scrolls through the page, and
// waits for what that sets off.
func (t *tab) rest() (*world, error) {
	w, err := newWorld(t.ctx, t.session, t.frameID)
	if err != nil {
		return nil, err
	}
	var active bool
	if err := w.call("isActive", &active); err != nil || !active {
		return w, err
	}
	if err := t.awaitScripts(w); err != nil {
		return nil, err
	}
	var stops int
	if err := w.call("planTour", &stops); err != nil || stops == 0 {
		return w, err
	}
	for stop := range stops {
		if err := errors.Join(w.call("visit", nil, stop), t.awaitFrame(w)); err != nil {
			return nil, err
		}
	}
	return w, t.awaitScripts(w)
}

// awaitScripts gives timers their time, and then the handlers that wait for
// animations to end.
func (t *tab) awaitScripts(w *world) error {
	if err := t.awaitQuiet(quietTime); err != nil {
		return err
	}
	return errors.Join(w.call("finishAnimations", nil), t.awaitFrame(w))
}

func (t *tab) awaitFrame(w *world) error {
	ctx, cancel := context.WithTimeout(t.ctx, frameTime)
	defer cancel()
	if err := w.callWithin(ctx, "nextFrame", nil, nil); ctx.Err() == nil {
		return err
	}
	return context.Cause(t.ctx)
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
		} else if waited := time.Since(loadedAt); waited > chatterTime ||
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

// freeze stops the page from changing while it is read. Disabling scripts stops
// callbacks but not promises, so the page is also held in the debugger, where it
// still paints and our own calls still run.
func (t *tab) freeze(w *world) error {
	t.traffic.update(func(t *tally) { t.sealed = true })
	if err := t.session.Call(t.ctx, "Debugger.enable", nil, nil); err != nil {
		return err
	}
	failed := make(chan error, 1)
	t.handlers.Go(func() { failed <- w.call("pause", nil) })
	select {
	case <-t.paused:
	case err := <-failed:
		return errors.Join(errors.New("the page could not be frozen"), err)
	}
	return t.session.Run(t.ctx,
		cdp.Command{Method: "Emulation.setScriptExecutionDisabled", Params: cdp.Params{"value": true}},
		cdp.Command{Method: "Animation.setPlaybackRate", Params: cdp.Params{"playbackRate": 0}},
	)
}
