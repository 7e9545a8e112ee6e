package plainview

import (
	"context"
	"errors"
	"fmt"

	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/network/fetch"
)

// checkStylesheets returns the error for a page whose hidden text a missing sheet may
// leave in sight. Where there is none, the page gets a notice.
func (g *Gate) checkStylesheets(failures []view.SheetFailure, host HostConfig) error {
	for _, failure := range failures {
		if _, isRefused := errors.AsType[*refusal.Error](failure.Err); failure.Own && !isRefused && !host.AllowMissingStylesheets {
			kind, cause := causeOf(failure)
			return &fetch.Failure{
				Kind: kind, Message: "a stylesheet of the page's own site could not be loaded (" + cause + ")",
				Hint: "without it, hidden text cannot be told from visible text; try again later, or the operator can set " +
					"allow-missing-stylesheets = true for this host in the config file",
			}
		}
	}
	if g.config.Strict && len(failures) > 0 {
		_, cause := causeOf(failures[0])
		return &refusal.Error{
			Reason: "a stylesheet could not be loaded (" + cause + ")",
			Hint:   "--strict refuses a page whose hidden text a missing stylesheet may leave in sight",
		}
	}
	return nil
}

// causeOf words a failure without anything that a server chose.
func causeOf(failure view.SheetFailure) (fetch.Kind, string) {
	if failure.Err == nil {
		return fetch.HTTP, fmt.Sprintf("HTTP %d", failure.Status)
	}
	if refused, ok := errors.AsType[*refusal.Error](failure.Err); ok {
		return fetch.Connection, refused.Reason
	}
	if failed, ok := errors.AsType[*fetch.Failure](failure.Err); ok {
		return failed.Kind, failed.Message
	}
	if errors.Is(failure.Err, context.DeadlineExceeded) {
		return fetch.Timeout, "no answer in time"
	}
	return fetch.Connection, "no answer"
}
