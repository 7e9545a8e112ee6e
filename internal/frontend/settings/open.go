package settings

import (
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

// Open makes the gate that s describes.
func (s Settings) Open(ctx context.Context) (*Gate, error) {
	config, err := s.Config()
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
		if host.Render.on() {
			return true
		}
	}
	return s.Render.on()
}
