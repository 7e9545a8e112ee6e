package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// Sizes of a page's text, in bytes.
const (
	empty       = 200  // a word or a sentence, such as "Loading…"
	nearlyEmpty = 1500 // a site's header and footer
)

// shownBytes returns the length of the text passed so far, without the title.
func (w *walker) shownBytes() int {
	total := 0
	for i := range w.blocks {
		if w.blocks[i].Kind != page.Title {
			total += len(w.blocks[i].Text)
		}
	}
	return total
}

func (w *walker) notices() []page.Notice {
	var notices []page.Notice
	shown := w.shownBytes()
	if w.isMostlyHidden() {
		notices = append(notices, page.MostlyHidden)
	}
	if w.annotated {
		notices = append(notices, page.AnnotationsOmitted)
	}
	if w.isSignIn() {
		return append(notices, page.SignIn)
	}
	if shown >= nearlyEmpty {
		return notices
	}
	var words strings.Builder
	for i := range w.blocks {
		words.WriteString(strings.ToLower(w.blocks[i].Text) + "\n")
	}
	switch {
	case w.isBotWall(words.String()):
		notices = append(notices, page.BotWall)
	case w.needsScripts(shown, words.String()):
		notices = append(notices, page.NeedsJavaScript)
	case w.framed:
		notices = append(notices, page.FramesOmitted)
	}
	return notices
}

// shortestProse is the length of a line that counts as prose. Menus and dialogs
// hide many shorter ones on pages that lose nothing.
const shortestProse = 60

// isMostlyHidden compares withheld with passed prose, on the whole page and
// within its main content.
func (w *walker) isMostlyHidden() bool {
	var hidden, hiddenProse, hiddenInMain, shownProse, shownInMain int
	for i := range w.passages {
		p := &w.passages[i]
		if !mayBeMissed(p) {
			continue
		}
		prose := proseIn(p.Text)
		hidden, hiddenProse = hidden+len(p.Text), hiddenProse+prose
		if w.followsContent(p) && w.blocks[p.Before-1].Main {
			hiddenInMain += prose
		}
	}
	for i := range w.blocks {
		if b := &w.blocks[i]; len(b.Text) >= shortestProse && b.Kind != page.Title {
			shownProse += len(b.Text)
			if b.Main {
				shownInMain += len(b.Text)
			}
		}
	}
	switch shown := w.shownBytes(); {
	case shown == 0 && hidden > 0 && len(w.noscripts) == 0:
		return true
	case shown < empty && hidden > empty && hidden > 4*shown:
		return true
	case hiddenInMain > 2*empty && 2*hiddenInMain > 3*shownInMain, w.isCutShort():
		return true
	default:
		return hiddenProse > 2*empty && hiddenProse > 2*shownProse && hidden > shown
	}
}

// isCutShort reports whether the main text breaks off after its start and goes on
// unseen, as behind a paywall. Teasers after it may outweigh what is withheld.
func (w *walker) isCutShort() bool {
	shown, counted, inProse := 0, 0, false
	for i := range w.passages {
		p := &w.passages[i]
		for ; counted < p.Before; counted++ {
			b := &w.blocks[counted]
			if inProse = b.Main && b.Kind == page.Paragraph && len(b.Text) >= shortestProse; inProse {
				shown += len(b.Text)
			}
		}
		if inProse && len(p.Text) > nearlyEmpty && w.followsContent(p) && mayBeMissed(p) && proseIn(p.Text) > max(nearlyEmpty, 2*shown) {
			return true
		}
	}
	return false
}

// noticesNeedMain reports whether enough prose is withheld for isMostlyHidden to depend on where the main content is.
func (w *walker) noticesNeedMain() bool {
	prose := 0
	for i := range w.passages {
		if p := &w.passages[i]; w.followsContent(p) && mayBeMissed(p) {
			prose += proseIn(p.Text)
		}
	}
	return prose > 2*empty
}

// followsContent reports whether the block before p is neither the title nor in the navigation or a footer.
func (w *walker) followsContent(p *page.Passage) bool {
	return p.Before > 0 && w.blocks[p.Before-1].Region == page.Content && w.blocks[p.Before-1].Kind != page.Title
}

// mayBeMissed is false for withheld text that is never a page's content.
func mayBeMissed(p *page.Passage) bool {
	return p.Cause.Reason != page.Attribute && p.Cause != *unchosen && !isConsentDialog(p.Text)
}

func proseIn(text string) (bytes int) {
	for line := range strings.Lines(text) {
		if len(line) >= shortestProse {
			bytes += len(line)
		}
	}
	return bytes
}

func isConsentDialog(text string) bool {
	start := text[:min(len(text), 2*empty)]
	return containsAny(start, "ookies", "Privacy", "onsent") && strings.Count(text, "ookie") > 2
}

func (w *walker) needsScripts(shown int, words string) bool {
	if w.doc.Scripted {
		return false
	}
	for _, n := range w.noscripts {
		words += strings.ToLower(n.words[:min(len(n.words), nearlyEmpty)])
		if len(words) > 4*nearlyEmpty {
			break
		}
	}
	asks := containsAny(words, "enable javascript", "javascript is required", "requires javascript", "javascript is disabled",
		"javascript enabled", "turn on javascript", "javascript to run", "enable js")
	switch {
	case w.scripts == 0:
		return false
	case asks || shown == 0 || w.hasEmptyMount():
		return true
	}
	return shown < empty && (containsAny(words, "loading", "javascript") || w.scripts > 4)
}

// hasEmptyMount reports whether the element that an app would fill is empty.
func (w *walker) hasEmptyMount() bool {
	for n := w.doc.Root; n != nil; n = following(n, w.doc.Root, !isIgnored(n)) {
		switch id := attr(n, "id"); {
		case id == "root", id == "app", id == "__next", id == "__nuxt", id == "___gatsby", id == "svelte",
			!isText(n) && n.Source.Data == "app-root", tagOf(n) == atom.Main:
			return findNear(n, hasWords) == nil && !isLarge(n)
		}
	}
	return false
}

// isBotWall recognises the challenges of the common bot-blocking services, on a
// page that says little else.
func (w *walker) isBotWall(words string) bool {
	if containsAny(words, "verify you are human", "verify you are a human", "verifying you are human", "verify that you are human",
		"checking your browser", "checking if the site connection is secure", "attention required! | cloudflare",
		"enable javascript and cookies to continue", "are you a robot", "you're not a robot", "you’re not a robot",
		"you are not a robot", "you're not a bot", "unusual traffic from your", "pardon our interruption",
		"request unsuccessful. incapsula", "press & hold to confirm", "complete the security check", "you have been blocked") ||
		strings.HasPrefix(words, "just a moment...") ||
		strings.HasPrefix(words, "access denied") && strings.Contains(words, "reference #") {
		return true
	}
	for n := w.doc.Root; n != nil && len(words) < empty; n = following(n, w.doc.Root, !isIgnored(n)) {
		if isChallenge(n) {
			return true
		}
	}
	return false
}

func isChallenge(n *view.Node) bool {
	return containsAny(attr(n, "src"), "captcha-delivery.com", "/_Incapsula_Resource", ".awswaf.com/") ||
		containsAny(attr(n, "id"), "px-captcha", "challenge-form", "cf-challenge", "challenge-running")
}
