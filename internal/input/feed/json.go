package feed

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/document"
)

// jsonFeed follows https://www.jsonfeed.org/version/1.1/.
type jsonFeed struct {
	Version     string
	Title       string
	Description string
	HomePageURL string `json:"home_page_url"`
	NextURL     string `json:"next_url"`
	jsonAuthors
	Items []json.RawMessage
}

type jsonItem struct {
	Title, Summary, URL string
	ExternalURL         string `json:"external_url"`
	ContentHTML         string `json:"content_html"`
	ContentText         string `json:"content_text"`
	DatePublished       string `json:"date_published"`
	DateModified        string `json:"date_modified"`
	Tags                []string
	jsonAuthors
	Attachments []struct {
		URL      string
		MimeType string `json:"mime_type"`
	}
}

type jsonAuthors struct {
	Author  struct{ Name string } // of version 1.0
	Authors []struct{ Name string }
}

func (a jsonAuthors) names() []string {
	names := withName(nil, a.Author.Name)
	for _, author := range a.Authors {
		names = withName(names, author.Name)
	}
	return names
}

var versionMember = lazy.Regexp(`"version"\s*:\s*"https?:\\?/\\?/(www\.)?jsonfeed\.org`)

// ReadJSON reads a JSON Feed. isFeed is false for other JSON.
func ReadJSON(ctx context.Context, raw document.Raw) (parsed document.Parsed, isFeed bool, err error) {
	isDeclared := raw.MediaType == "application/feed+json"
	if !isDeclared && !strings.Contains(raw.Text, "jsonfeed.org") {
		return parsed, false, nil
	}
	var source jsonFeed
	if !decode([]byte(raw.Text), &source) {
		if isDeclared || versionMember().MatchString(raw.Text) {
			return parsed, true, errors.New("the feed is not valid JSON")
		}
		return parsed, false, nil
	}
	if !strings.Contains(source.Version, "jsonfeed.org") && (!isDeclared || source.Items == nil) {
		return parsed, false, nil
	}
	if len(source.Items) > limit.Blocks {
		return parsed, true, limit.Exceeded("feed entries", limit.Blocks)
	}
	f := &feed{
		head:   entry{title: rich{text: source.Title}, summary: rich{text: source.Description}, address: source.HomePageURL, authors: source.names()},
		paging: []link{{pagingLabels["next"], source.NextURL}},
	}
	for _, encoded := range source.Items {
		var item jsonItem
		if decode(encoded, &item) {
			f.entries = append(f.entries, item.entry())
		}
	}
	parsed, err = f.parsed(ctx)
	return parsed, true, err
}

// decode reports whether data is JSON. A member of the wrong type is left empty, and costs no other.
func decode(data []byte, into any) bool {
	err := json.Unmarshal(data, into)
	_, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || isWrongType
}

func (item *jsonItem) entry() entry {
	e := entry{
		title: rich{text: item.Title}, address: item.URL, published: item.DatePublished, updated: item.DateModified,
		authors: item.names(), tags: item.Tags, links: []link{{"Related", item.ExternalURL}},
		content: rich{text: cmp.Or(item.ContentText, item.Summary), form: lines},
	}
	if item.ContentHTML != "" {
		e.content = rich{text: item.ContentHTML, form: markup}
	}
	for _, a := range item.Attachments {
		e.links = append(e.links, attachment(a.MimeType, a.URL))
	}
	return e
}
