package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/plainview"
	"example.com/plainview/internal/base/parallel"
	"example.com/plainview/internal/frontend/settings"
)

func cleanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "clean [FILE...]",
		Short: "Read files or standard input, with no network",
	}
	source := bindSource(cmd)
	out := bindOutput(cmd)
	query := bindQuery(cmd)
	flags := bindSettings(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if len(files) == 0 {
			files = []string{"-"}
		}
		if slices.ContainsFunc(files, looksLikeURL) {
			return errors.New("clean reads files and has no network: to fetch a URL, leave out the word clean")
		}
		defer tuneCollector()()
		return withGate(cmd.Context(), flags, func(gate *plainview.Gate, s settings.Settings) error {
			results := parallel.Map(cmd.Context(), files, runtime.GOMAXPROCS(0), func(ctx context.Context, file string) (*plainview.Result, error) {
				content, err := readInput(ctx, file, s.LargestInput())
				if err != nil {
					return &plainview.Result{File: file, Error: err.Error(), Findings: []plainview.Finding{}, Notices: []string{}}, err
				}
				source := *source
				source.Name, source.Query = file, *query
				return gate.Clean(ctx, content, source)
			})
			return out.printAll(cmd.Context(), results, len(files))
		})
	}
	return cmd
}

func bindSource(cmd *cobra.Command) *plainview.Source {
	source := &plainview.Source{}
	cmd.Flags().StringVar((*string)(&source.Type), "type", "", "the content is `"+strings.Join(plainview.Types(), "|")+"` (default: by its extension or its start)")
	cmd.Flags().StringVar(&source.Charset, "charset", "", "the content's `ENCODING` (default: what it declares, else UTF-8)")
	cmd.Flags().StringVar(&source.BaseURL, "base-url", "", "make relative links absolute against this `URL`")
	complete(cmd, "type", plainview.Types()...)
	return source
}

// readInput reads a file, or standard input for "-". It stops one byte past
// maxBytes, which is enough for the gate to refuse.
func readInput(ctx context.Context, name string, maxBytes int) ([]byte, error) {
	var content bytes.Buffer
	var in io.ReadCloser
	if name == "-" {
		in = stdin(ctx)
	} else {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		if info, err := file.Stat(); err == nil {
			content.Grow(int(min(info.Size(), int64(maxBytes))) + bytes.MinRead)
		}
		in = file
	}
	defer func() { _ = in.Close() }()
	_, err := content.ReadFrom(io.LimitReader(in, int64(maxBytes)+1))
	return content.Bytes(), err
}
