package browser

import (
	"context"
	"errors"
	"time"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/visibility"
	"example.com/plainview/internal/visibility/browser/cdp"
)

const (
	// quietTime is how long scripts get after the last answer, for short timers.
	quietTime = 400 * time.Millisecond
	// longestWait bounds the wait on a loaded page that never stops asking.
	longestWait = 4 * time.Second
	pollTime    = 10 * time.Millisecond
)

// settle loads the page, follows it where it navigates, and lets it come to rest.
// The scroll pass is nil if nothing scrolls.
func (t *tab) settle() (*driver, *scrollPass, error) {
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
		d, pass, err := t.rest()
		if loading, after := t.progress(); t.ctx.Err() == nil && (after != before || loading && err != nil) {
			continue // another document has taken this one's place
		}
		return d, pass, err
	}
	return nil, nil, limit.Exceeded("redirects", limit.Redirects)
}

// rest does what a patient reader does: waits, scrolls through the page, and
// waits for what that sets off.
func (t *tab) rest() (*driver, *scrollPass, error) {
	d, err := t.newDriver()
	if err != nil {
		return nil, nil, err
	}
	var active bool
	if err := d.top.call("isActive", &active); err != nil || !active {
		return d, nil, err
	}
	if err := errors.Join(t.awaitTimers(d), t.awaitScripts(d)); err != nil {
		return nil, nil, err
	}
	pass, err := t.runScrollPass(d)
	return d, pass, err
}

// awaitTimers lets the timers fire that the static engine would follow.
func (t *tab) awaitTimers(d *driver) error {
	var hasTimer bool
	if err := d.top.call("hasHidingTimer", &hasTimer); err != nil || !hasTimer || !hasTime(t.ctx) {
		return err
	}
	select {
	case <-time.After(visibility.LoadingTime - quietTime):
		return nil
	case <-t.ctx.Done():
		return context.Cause(t.ctx)
	}
}

// awaitScripts gives timers their time, and then the handlers that wait for
// animations to end.
func (t *tab) awaitScripts(d *driver) error {
	if err := t.awaitQuiet(quietTime); err != nil {
		return err
	}
	return errors.Join(d.top.call("finishAnimations", nil), d.awaitFrame())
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
		} else if waited := time.Since(loadedAt); waited > longestWait && (tally.pendingSheets == 0 || !hasTime(t.ctx) || waited > partTime) ||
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
func (t *tab) freeze(d *driver) error {
	if err := t.session.Call(t.ctx, "Debugger.enable", nil, nil); err != nil {
		return err
	}
	failed := make(chan error, 1)
	t.handlers.Go(func() { failed <- d.top.call("pause", nil) })
	select {
	case <-t.paused:
	case err := <-failed:
		return errors.Join(errors.New("the page could not be frozen"), err)
	}
	return t.session.Call(t.ctx, "Animation.setPlaybackRate", cdp.Params{"playbackRate": 0}, nil)
}

// thaw lets a frozen page run again, with nothing left erased.
func (t *tab) thaw(d *driver) error {
	err := errors.Join(d.erase(nil, nil), t.session.Run(t.ctx,
		cdp.Command{Method: "Animation.setPlaybackRate", Params: cdp.Params{"playbackRate": 1}},
		cdp.Command{Method: "Debugger.disable"},
	))
	select {
	case <-t.paused: // the page may have paused itself before we did
	default:
	}
	return err
}
