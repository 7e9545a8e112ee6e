package crawl

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"example.com/plainview/internal/model/refusal"
	"example.com/plainview/internal/network/crawl/robots"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
)

// Site is one crawl's way to a site: it keeps requests on the site, within its
// robots.txt and at its pace. It is safe for concurrent use.
type Site struct {
	Client *fetch.Client
	Pacer  *Pacer
	// Start is the URL that the caller named. Every request counts as led to by
	// it, so that a public site cannot steer a crawl into an operator's exceptions.
	Start     *policy.Target
	UserAgent string
	Timeout   time.Duration // for one robots.txt

	mu    sync.Mutex
	files map[string]robotsFile // by URL; a site has at most a few origins
}

type robotsFile struct {
	rules *robots.Rules
	err   error
}

// Permit returns a [*refusal.Error] unless u may be crawled, or else why its
// robots.txt could not be had, which forbids the whole origin (RFC 9309, 2.3.1.4).
func (s *Site) Permit(ctx context.Context, u *policy.URL) error {
	_, err := s.rulesAllowing(ctx, u)
	return err
}

// Wait is [Site.Permit], and then waits for u's turn.
func (s *Site) Wait(ctx context.Context, u *policy.URL) error {
	rules, err := s.rulesAllowing(ctx, u)
	if err != nil {
		return err
	}
	return s.Pacer.Wait(ctx, u, rules.Delay)
}

// Heed pauses the host if err says that it wants one, and reports whether it did.
func (s *Site) Heed(err error) bool {
	failure, ok := errors.AsType[*fetch.Failure](err)
	if !ok || failure.Status != http.StatusTooManyRequests && (failure.Status != http.StatusServiceUnavailable || failure.RetryAfter == 0) {
		return false
	}
	s.Pacer.Pause(s.Start.URL(), cmp.Or(failure.RetryAfter, DefaultPause))
	return true
}

func (s *Site) rulesAllowing(ctx context.Context, u *policy.URL) (*robots.Rules, error) {
	if !SameSite(s.Start.URL(), u) {
		return nil, &refusal.Error{Reason: LeavesSite, Hint: "fetch the URL to see where it leads, and crawl from there"}
	}
	at, err := u.Resolve(robots.Path)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	file, ok := s.files[at.String()]
	if !ok {
		if file.rules, file.err = s.readRobots(ctx, at); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if s.files == nil {
			s.files = map[string]robotsFile{}
		}
		s.files[at.String()] = file
	}
	if file.err == nil && !file.rules.Allows(pathAndQuery(u)) {
		return nil, &refusal.Error{Reason: Disallowed, Hint: "the site asks crawlers to leave this page alone"}
	}
	return file.rules, file.err
}

func (s *Site) readRobots(ctx context.Context, at *policy.URL) (*robots.Rules, error) {
	if err := s.Pacer.Wait(ctx, at, 0); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	file, err := s.Client.NewSessionFrom(s.Start).Robots(ctx, at)
	if err == nil {
		return robots.Parse(file, s.UserAgent)
	}
	failure, ok := errors.AsType[*fetch.Failure](err)
	switch {
	case !ok || failure.Status == 0 || s.Heed(err):
		return nil, err
	case failure.Status < http.StatusInternalServerError:
		return &robots.Rules{}, nil // there is no file (2.3.1.3)
	}
	return nil, &refusal.Error{Reason: "robots.txt is unreachable", Hint: "the server has a fault, which forbids crawling; try again later"}
}
