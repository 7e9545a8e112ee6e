package plainview

import (
	"cmp"
	"errors"

	"example.com/plainview/internal/monitor/audit"
	"example.com/plainview/internal/monitor/canary"
	"example.com/plainview/internal/monitor/leak"
)

// conclude ends every read. It logs the outcome, teaches the conversation what
// was delivered, and returns err in its public form. asked is the caller's URL,
// or "" for content at hand.
//
// A page that cannot be logged is not delivered, or a full disk would make gaps
// in the log that nobody notices.
func (g *Gate) conclude(asked string, result *Result, err error) error {
	if err != nil && asked != "" {
		result.URL = g.secrets.Withhold(result.URL)
	}
	if g.log != nil {
		if logErr := g.log.Write(records(asked, result, err)...); logErr != nil && (err == nil || result.Canary() != "") {
			*result = Result{URL: result.URL, File: result.File, FetchedAt: result.FetchedAt, Findings: []Finding{}, Notices: []string{}}
			err = logErr
		}
	}
	if result.Canary() != "" || len(result.Findings) > 0 {
		g.conversation.remember(result)
	}
	return result.fail(err)
}

// records describes one outcome, and then each rule's findings.
func records(asked string, result *Result, err error) []audit.Record {
	subject := audit.Record{URL: asked, File: result.File}
	if result.Redirects > 0 {
		subject.FinalURL = cmp.Or(result.finalURL, result.URL)
	}
	all := []audit.Record{outcome(subject, result, err)}
	index := map[audit.Record]int{}
	for _, f := range result.Findings {
		r := subject
		r.Event, r.Rule, r.Severity, r.Detector, r.Where = audit.Finding, f.ID, string(f.Severity), f.Detector, f.Where
		if index[r] == 0 {
			index[r] = len(all)
			all = append(all, r)
		}
		all[index[r]].Count++
	}
	return all
}

func outcome(r audit.Record, result *Result, err error) audit.Record {
	r.Status, r.SHA256, r.Removed = result.Status, result.SHA256, result.Removed
	public := publicError(err)
	leaked, isLeak := errors.AsType[*leak.Error](err)
	blocked, isBlocked := errors.AsType[*BlockedError](public)
	switch {
	case isLeak && leaked.Kind == leak.Canary:
		r.Event, r.Reason, r.Fingerprint = audit.Leak, leaked.Error(), leaked.Name
	case isLeak:
		r.Event, r.Reason, r.Secret = audit.Leak, leaked.Error(), leaked.Name
	case isBlocked:
		r.Event, r.Reason = audit.Refusal, blocked.Reason
	case err != nil:
		r.Event, r.Reason = audit.Failure, public.Error()
		if failed, ok := errors.AsType[*FetchError](public); ok {
			r.Status = cmp.Or(failed.Status, r.Status)
		}
		if result.Canary() != "" { // of an error's body
			r.Fingerprint = canary.Fingerprint(result.Canary())
		}
	case r.URL == "":
		r.Event, r.Fingerprint = audit.Clean, canary.Fingerprint(result.Canary())
	default:
		r.Event, r.Fingerprint = audit.Fetch, canary.Fingerprint(result.Canary())
	}
	return r
}
