package settings

import (
	"cmp"
	"context"
	"errors"

	"example.com/plainview"
	"example.com/plainview/chromium"
)

// Gate is a gate together with the browser that was made for it.
type Gate struct {
	*plainview.Gate
	browser *chromium.Browser
}

// GateConfig returns the Config that s means, but for the browser, which [Settings.Open] adds.
func (s Settings) GateConfig() (plainview.Config, error) {
	c := s.Config
	if c.MaxChars < 0 || c.PageBlock < 0 {
		return c, errors.New("max-chars and page-block must not be negative")
	}
	if c.GuardThreshold == 0 { // which the gate would take for its default
		return c, errors.New("guard-threshold must be above 0 and at most 1")
	}
	c.MaxChars, c.PageBlock = cmp.Or(c.MaxChars, plainview.Unlimited), cmp.Or(c.PageBlock, plainview.Unlimited)
	c.OnCompile = announceCompile
	return c, nil
}

// Open makes the gate that s describes.
func (s Settings) Open(ctx context.Context) (*Gate, error) {
	config, err := s.GateConfig()
	if err != nil {
		return nil, err
	}
	g := &Gate{}
	if s.Renders() {
		if g.browser, err = chromium.New(s.Chromium); err != nil {
			return nil, err
		}
		config.Browser = g.browser
	}
	// The browser starts with its first page, so an error here leaves nothing to close.
	if g.Gate, err = plainview.NewContext(ctx, config); err != nil {
		return nil, err
	}
	return g, nil
}

// Close closes the gate and its browser.
func (g *Gate) Close() error {
	err := g.Gate.Close()
	if g.browser != nil {
		err = errors.Join(err, g.browser.Close())
	}
	return err
}

// Renders reports whether any page may need a browser.
func (s Settings) Renders() bool {
	for _, host := range s.Hosts {
		if isOn(host.Render) {
			return true
		}
	}
	return isOn(s.Render)
}

func isOn(r plainview.Render) bool { return r != "" && r != plainview.RenderOff }
