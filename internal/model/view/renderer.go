package view

import (
	"context"

	"example.com/plainview/internal/model/resource"
)

// Renderer shows a page in a browser, hands every request to load, and reports
// what a person would see.
type Renderer interface {
	Render(ctx context.Context, page *resource.Response, load resource.Loader) (*Document, error)
}

// Handle carries a [Renderer] through the public API without showing its types. A
// public type embeds it.
type Handle struct{ inner Renderer }

// NewHandle returns a handle to r.
func NewHandle(r Renderer) Handle { return Handle{r} }

func (h Handle) renderer() Renderer { return h.inner }

// RendererOf returns the renderer of a value that embeds a [Handle], or nil.
func RendererOf(value any) Renderer {
	if h, ok := value.(interface{ renderer() Renderer }); ok {
		return h.renderer()
	}
	return nil
}
