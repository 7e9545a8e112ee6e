// Pages runs the gate's own extraction for the main-content trainer. Each line of its
// input names a gzipped HTML file, and each line of its output answers one: with the
// page's blocks and what the model reads of them or, if the line also names weights,
// with the main content that those weights give. It has no network.
package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"log"
	"os"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/extract/maincontent"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/output/markdown"
	"example.com/plainview/internal/visibility/static"
)

type request struct{ File, Weights string }

type answer struct {
	Blocks []string // the text of those in the sample
	Sample *maincontent.Sample
	Text   string
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for in.More() {
		var r request
		if err := in.Decode(&r); err != nil {
			log.Fatal(err)
		}
		a, err := serve(context.Background(), r)
		if err != nil {
			log.Fatalf("%s: %v", r.File, err)
		}
		if err := out.Encode(a); err != nil {
			log.Fatal(err)
		}
	}
}

func serve(ctx context.Context, r request) (*answer, error) {
	a := &answer{}
	if r.Weights == "" {
		_, err := read(ctx, r.File, a.describe)
		return a, err
	}
	weights, err := os.ReadFile(r.Weights)
	if err != nil {
		return nil, err
	}
	model, err := maincontent.ReadModel(weights)
	if err != nil {
		return nil, err
	}
	p, err := read(ctx, r.File, model.Label)
	if err != nil {
		return nil, err
	}
	a.Text = markdown.Page(p, nil, markdown.Options{Text: true, MainOnly: true}).Text
	return a, nil
}

func (a *answer) describe(p maincontent.Page) {
	if a.Sample = maincontent.SampleOf(p); a.Sample != nil {
		for _, i := range a.Sample.Blocks {
			a.Blocks = append(a.Blocks, p.Blocks[i].Text)
		}
	}
}

func read(ctx context.Context, file string, label func(maincontent.Page)) (*page.Page, error) {
	packed, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	markup, err := io.ReadAll(unpacker)
	if err != nil {
		return nil, err
	}
	doc, err := style(ctx, string(bytes.ToValidUTF8(markup, []byte("\uFFFD"))))
	if err != nil {
		return nil, err
	}
	return extract.Page(ctx, doc, extract.Options{Restyle: style, Label: label})
}

var engine = static.NewEngine()

func style(ctx context.Context, markup string) (*view.Document, error) {
	root, err := dom.Parse(ctx, markup)
	if err != nil {
		return nil, err
	}
	return engine.Compute(ctx, root, static.Options{})
}
