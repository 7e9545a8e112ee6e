package plainview

import (
	"context"

	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/output/excerpt"
)

// takeAttachments splits the way to a mail's attachment off a selection. A section
// goes on from where the fragment leads, since it names what that result lists.
func takeAttachments(selection excerpt.Query) (excerpt.Query, document.Attachments) {
	var outer, inner document.Attachments
	outer, selection.Fragment = document.CutAttachments(selection.Fragment)
	if inner, selection.Section = document.CutAttachments(selection.Section); inner != "" {
		selection.Fragment = ""
	}
	return selection, outer + inner
}

// withAttachment asks the readers for the whole of the attachment that selection names, if it names one.
func (g *Gate) withAttachment(ctx context.Context, selection excerpt.Query) context.Context {
	_, attachments := takeAttachments(selection)
	return g.withPart(ctx, document.Part{Attachments: attachments})
}
