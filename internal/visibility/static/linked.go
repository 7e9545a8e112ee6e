package static

import (
	"context"
	"net/http"
	"strings"
	"time"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// picturePatience is brief, since a picture that is not known only leaves its text as seen.
const picturePatience = time.Second

// linkedPictures looks at the start of the pictures that a page's text depends on.
// One that is missing or blank hides the text.
type linkedPictures struct {
	*pictures
	loader  resource.Loader
	base    string
	fetched map[cssvalue.Link]cssvalue.Image

	referrerPolicy resource.ReferrerPolicy
}

// fetch returns a picture as transparent if the server says that there is none.
func (p *linkedPictures) fetch(ctx context.Context, link cssvalue.Link) cssvalue.Image {
	picture, known := p.fetched[link]
	if known {
		return picture
	}
	picture = cssvalue.Image{Unknown: true}
	if len(p.fetched) == limit.Pictures || isDataURL(link.Address) {
		return picture
	}
	if c, plain := p.request(ctx, link); plain {
		picture = cssvalue.Image{Colors: []cssvalue.Color{c}}
	}
	if p.fetched == nil {
		p.fetched = map[cssvalue.Link]cssvalue.Image{}
	}
	p.fetched[link] = picture
	return picture
}

func (p *linkedPictures) request(ctx context.Context, link cssvalue.Link) (c cssvalue.Color, plain bool) {
	base, referrer := p.base, ""
	if strings.HasPrefix(link.Sheet, "http") {
		base, referrer = link.Sheet, link.Sheet
	}
	url, err := whatwg.ParseRef(base, link.Address)
	if err != nil {
		return c, true
	}
	ctx, cancel := context.WithTimeout(ctx, picturePatience)
	defer cancel()
	response, err := p.loader.Load(ctx, resource.Request{Kind: resource.Picture, URL: url.Href(true), Referrer: referrer, ReferrerPolicy: p.referrerPolicy})
	switch {
	case err != nil:
		return c, false
	case response.Status == http.StatusNotFound || response.Status == http.StatusGone:
		return c, true
	case response.Status != http.StatusOK || len(response.Body) >= limit.PictureBytes:
		return c, false
	}
	return p.onlyColor(response)
}
