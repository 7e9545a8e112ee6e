package input

import (
	"bytes"
	"context"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/input/convert"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/mediatype"
)

func readText(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	p, err := extract.Plain(ctx, raw.Text, extract.Text)
	return document.Parsed{Page: p}, err
}

func readJSON(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	p, err := extract.Plain(ctx, raw.Text, extract.JSON)
	return document.Parsed{Page: p}, err
}

func readMarkdown(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	markup, err := convert.Markdown(ctx, raw.Text)
	if err != nil {
		return document.Parsed{}, err
	}
	tree, err := dom.Parse(ctx, markup)
	return document.Parsed{Tree: tree}, err
}

func startsLikeXML(head document.Raw) bool {
	return bytes.HasPrefix(mediatype.TextStart(head.Body), []byte("<?xml"))
}

func readXML(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	markup, isFeed, err := convert.Feed(ctx, raw.Text)
	if err != nil {
		return document.Parsed{}, err
	}
	if isFeed {
		tree, err := dom.Parse(ctx, markup)
		return document.Parsed{Tree: tree}, err
	}
	p, err := extract.Plain(ctx, raw.Text, extract.XML)
	return document.Parsed{Page: p}, err
}
