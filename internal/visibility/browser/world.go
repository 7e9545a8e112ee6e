package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"example.com/plainview/internal/visibility/browser/cdp"
)

// world is a script of ours in an isolated world, as the object that it evaluates to.
// It shares the page's DOM, but none of the objects and prototypes that the
// page's scripts can change.
type world struct {
	ctx       context.Context
	session   cdp.Session
	contextID int
	objectID  string
	held      map[int]bool
}

type evaluation struct {
	Result struct {
		ObjectID string
		Value    json.RawMessage
	}
	ExceptionDetails *struct{}
}

func newWorld(ctx context.Context, s cdp.Session, frameID, script string) (*world, error) {
	var made struct{ ExecutionContextID int }
	if err := s.Call(ctx, "Page.createIsolatedWorld", cdp.Params{"frameId": frameID}, &made); err != nil {
		return nil, err
	}
	var got evaluation
	if err := s.Call(ctx, "Runtime.evaluate", cdp.Params{"expression": script, "contextId": made.ExecutionContextID}, &got); err != nil {
		return nil, err
	}
	return &world{ctx: ctx, session: s, contextID: made.ExecutionContextID, objectID: got.Result.ObjectID, held: map[int]bool{}}, nil
}

// call runs a function of the script with arguments that JSON can carry.
func (w *world) call(name string, result any, args ...any) error {
	arguments := make([]cdp.Params, len(args))
	for i, arg := range args {
		arguments[i] = cdp.Params{"value": arg}
	}
	return w.callWithin(w.ctx, name, result, arguments)
}

func (w *world) callWithin(ctx context.Context, name string, result any, arguments []cdp.Params) error {
	var got evaluation
	err := w.session.Call(ctx, "Runtime.callFunctionOn", cdp.Params{
		"objectId":            w.objectID,
		"functionDeclaration": "function (...args) { return this." + name + "(...args) }",
		"arguments":           append([]cdp.Params{}, arguments...),
		"returnByValue":       true,
		// No promise settles in a frozen page, so only this one is awaited.
		"awaitPromise": name == "nextFrame",
	}, &got)
	switch {
	case err != nil:
		return err
	case got.ExceptionDetails != nil:
		return fmt.Errorf("reading the rendered page failed in %s", name)
	case result == nil:
		return nil
	}
	return json.Unmarshal(got.Result.Value, result)
}

// hold lets the script refer to nodes by their ids in a snapshot. This reaches
// into closed shadow roots too. Nodes that cannot be reached are left out.
func (w *world) hold(ids []int) error {
	var fresh []int
	for _, id := range ids {
		if !w.held[id] {
			w.held[id] = true
			fresh = append(fresh, id)
		}
	}
	for batch := range slices.Chunk(fresh, 1000) {
		arguments := make([]cdp.Params, 1+len(batch))
		arguments[0] = cdp.Params{"value": batch}
		var group errgroup.Group
		for i, id := range batch {
			group.Go(func() (err error) {
				arguments[1+i], err = w.resolve(id)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		if err := w.callWithin(w.ctx, "hold", nil, arguments); err != nil {
			return err
		}
	}
	return nil
}

// resolve returns a node as the argument of a call.
func (w *world) resolve(id int) (cdp.Params, error) {
	var got struct{ Object struct{ ObjectID string } }
	err := w.session.Call(w.ctx, "DOM.resolveNode", cdp.Params{"backendNodeId": id, "executionContextId": w.contextID}, &got)
	if cdp.Refused(err) || err == nil && got.Object.ObjectID == "" {
		return cdp.Params{"value": nil}, nil
	}
	return cdp.Params{"objectId": got.Object.ObjectID}, err
}
