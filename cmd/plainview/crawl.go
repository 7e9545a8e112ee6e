package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/settings"
)

func crawlCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "crawl URL",
		Short:             "Read a page and the pages that it links to on the same site",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var options plainview.CrawlOptions
	cmd.Flags().IntVar(&options.Depth, "depth", 2, "go at most `N` links away from the start")
	cmd.Flags().IntVar(&options.MaxPages, "max-pages", plainview.DefaultCrawlPages, "read at most `N` pages")
	cmd.Flags().BoolVar(&options.Query.Outline, "outline", false, "list each page's headings with their sizes")
	cmd.Flags().IntVar(&options.Query.OutlineDepth, "outline-depth", 0, "list only `N` levels of each page's outline")
	cmd.Flags().BoolVar(&options.Query.NoLinks, "no-links", false, "leave out the targets of links")
	cmd.Flags().StringVar(&options.Query.Find, "find", "", "return only the passages that match these `WORDS`")
	out := bindOutput(cmd)
	flags := bindSettings(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.MaxPages < 1 || options.Depth < 0 {
			return errors.New("max-pages must be at least 1, and depth at least 0")
		}
		return withGate(cmd.Context(), flags, func(gate *plainview.Gate, s settings.Settings) error {
			noteUnusedProxy(s)
			gate.Conversation().UserGave(args[0])
			progress := &crawlProgress{onTerminal: term.IsTerminal(int(os.Stderr.Fd()))}
			defer progress.finish()
			options.Progress = progress.update
			return out.printAll(cmd.Context(), func(yield func(*plainview.Result, error) bool) {
				for result, err := range gate.Crawl(cmd.Context(), args[0], options) {
					if progress.erase(); !yield(result, err) {
						return
					}
				}
			}, 0)
		})
	}
	return cmd
}

// crawlProgress keeps one line up to date on a terminal.
type crawlProgress struct {
	onTerminal bool
	report     plainview.CrawlReport
	width      int // of the line that is showing
}

func (p *crawlProgress) update(report plainview.CrawlReport) {
	if p.report = report; p.onTerminal {
		p.erase()
		p.width, _ = fmt.Fprintf(os.Stderr, "plainview: %d read, %d waiting", report.Pages, report.Waiting)
	}
}

func (p *crawlProgress) erase() {
	if p.width > 0 {
		fmt.Fprintf(os.Stderr, "\r%*s\r", p.width, "")
		p.width = 0
	}
}

// finish tells a program too when something was left out.
func (p *crawlProgress) finish() {
	if p.erase(); p.report.LeftOut() || p.onTerminal && p.report.Pages > 0 {
		fmt.Fprintln(os.Stderr, "[plainview]", p.report)
	}
}
