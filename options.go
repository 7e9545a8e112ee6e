package plainview

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"
)

// Options replace some of a [Config] for some calls. A nil or zero field keeps the
// Config's value. They can turn detection off, so never let a model choose them.
// None changes where a connection may go.
type Options struct {
	Format       *Format      `json:"format"`
	Images       *Images      `json:"images"`
	KeepDataURIs *bool        `json:"keep_data_uris"`
	Strict       *bool        `json:"strict"`
	OnInjection  *OnInjection `json:"on_injection"`
	PageBlock    *int         `json:"page_block"` // 0 never drops a page
	NoScan       *bool        `json:"no_scan"`
	Guard        *bool        `json:"guard"`
	Judge        *string      `json:"judge"`

	Timeout time.Duration `json:"-"`
	Rules   []Rule        `json:"-"` // added to the Config's
}

// With returns a gate that reads under options. That is cheap: it shares g's
// conversation, connections and detectors, so close only g. A guard or a judge that
// is new is started, which may take long, and runs until g is closed.
func (g *Gate) With(ctx context.Context, options Options) (*Gate, error) {
	view := *g
	view.config = options.over(view.config)
	if err := view.config.validate(); err != nil {
		return nil, err
	}
	var err error
	if view.scanner, err = view.detectors.scanner(ctx, view.config); err != nil {
		return nil, err
	}
	key, err := json.Marshal([]any{options, options.Rules})
	view.variant += string(key)
	return view.Join(g.conversation).gate, err
}

func (o Options) over(c Config) Config {
	replace(&c.Format, o.Format)
	replace(&c.Images, o.Images)
	replace(&c.KeepDataURIs, o.KeepDataURIs)
	replace(&c.Strict, o.Strict)
	replace(&c.OnInjection, o.OnInjection)
	replace(&c.NoScan, o.NoScan)
	replace(&c.Guard, o.Guard)
	replace(&c.Judge, o.Judge)
	c.Timeout = cmp.Or(o.Timeout, c.Timeout)
	c.Rules = slices.Concat(c.Rules, o.Rules)
	if o.PageBlock != nil {
		c.PageBlock = cmp.Or(*o.PageBlock, Unlimited)
	}
	return c.withDefaults()
}

func replace[T any](setting, with *T) {
	if with != nil {
		*setting = *with
	}
}
