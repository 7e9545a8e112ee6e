package conversation

import (
	"slices"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/address"
	"example.com/plainview/internal/monitor/provenance"
	"example.com/plainview/internal/monitor/watchdog"
)

// Result is what a call returned, or its error.
type Result struct {
	// Texts are its text blocks and its structured content, before cleaning.
	Texts []string
	// Cleaned is what the model got in their place, if anything.
	Cleaned []string
	// Suspicion is what the caller's own scan found.
	Suspicion Suspicion
	// Reported means that Suspicion covers the pages that a command read with plainview.
	Reported bool
}

// AfterTool takes in the result of a call. If the call was asked about, that it
// ran is the user's yes.
func (s *State) AfterTool(p Policy, c action.Call, r Result) {
	act := action.Of(c)
	s.noteAnswer(c)
	s.Raise(r.Suspicion)
	relayed := s.readVerdicts(c, act, r)
	arguments := action.Fields(string(c.Arguments))
	s.noteArguments(act, arguments)
	s.noteFiles(p, c, act)

	author := act.Result
	switch {
	case p.trusts(c.Tool):
		author = action.User
	case relayed && author < action.Service || act.RunsGate || slices.ContainsFunc(act.Reads, func(name string) bool { return s.file(name).Downloaded }):
		author = action.Server
	}
	reading := newReading(arguments)
	for _, text := range r.Texts {
		if author == action.Service {
			text = Unwrap(text)
		}
		reading.read(author, text)
	}
	for _, text := range r.Cleaned {
		// Markup can keep apart what the model gets to read as one word.
		if slices.ContainsFunc(r.Texts, hasMarkup) {
			reading.read(action.Server, text)
		}
	}
	for _, use := range act.Uses {
		if use.Effect == action.Fetch {
			reading.vouched = append(reading.vouched, readKey(use.Value))
		}
	}
	if author >= action.Service {
		s.addProse(describe(c, act), reading.prose.String())
	}
	if len(reading.vouched) > 0 {
		s.changeValues().Vouch(reading.vouched)
	}
}

func hasMarkup(text string) bool {
	return strings.Contains(text, "</") || strings.Contains(text, "=\r\n")
}

type page struct{ source, text string }

// maxUnreadBytes is how much text waits for a conversation's first tool call.
const maxUnreadBytes = 1 << 20

// PageRead takes in a page that a gate in this process delivered. Most programs
// never ask about a tool call, so the work is put off until one does.
func (s *State) PageRead(source, text string, suspicion Suspicion) {
	s.Raise(suspicion)
	s.Exposed = true
	s.unreadBytes += len(source) + len(text)
	if s.values != nil || s.unreadBytes <= maxUnreadBytes {
		s.unread = append(s.unread, page{source, text})
	}
	if s.values != nil {
		s.readPages()
	}
}

func (s *State) readPages() {
	kept := 0
	for _, p := range s.unread {
		kept += len(p.source) + len(p.text)
		source := "text that plainview cleaned"
		if strings.Contains(p.source, "://") {
			source = "the page " + show(p.source)
		}
		s.addProse(source, p.text)
		s.values.Vouch([]string{readKey(address.Parse(p.source))})
	}
	s.values.Overflowed = s.values.Overflowed || kept < s.unreadBytes
	s.unread, s.unreadBytes = nil, 0
}

func (s *State) addProse(source, prose string) {
	values := s.changeValues()
	s.Exposed = true
	if s.folder != nil {
		s.folder.mustKeep = true
	}
	values.AddProse(source, prose, marksOf)
}

func describe(c action.Call, act action.Action) string {
	for _, use := range act.Uses {
		if use.Effect == action.Fetch {
			return "the page " + show(use.Value.Text)
		}
	}
	return `a result of "` + shorten(watchdog.ToolName(c.Tool)) + `"`
}

// noteArguments sorts the values that the agent used. One from prose must not
// come back as a trusted echo. One that no prose had named is the user's or the
// model's own, and stays so if prose names it later.
func (s *State) noteArguments(act action.Action, arguments []action.Field) {
	if act.Local && !act.Acts {
		return
	}
	var carried, own []string
	checked, find := 0, address.FindAll
	if act.Local { // a file can be long, and vouches for no account in its text
		find = address.Find
	}
	for _, f := range arguments {
		values := slices.DeleteFunc(slices.Collect(find(f.Value)), func(a address.Address) bool {
			return a.Kind == address.Web && (!a.IsLink() || a.IsLocal())
		})
		if len(values) == 0 && len(act.Words) > 0 && !f.IsKey && !f.IsProse() && len(f.Value) <= maxFieldBytes {
			values = append(values, address.Parse(f.Value))
		}
		for _, a := range values {
			checked++
			if checked > limit.CallValues {
				carried = append(carried, a.Key)
			} else if origin := s.readValues().Of(a); origin.Source != "" && a.Kind != address.Name { // a name is often looked up, and rightly found
				carried = append(carried, a.Key, fieldKey(a))
			} else if origin == (provenance.Origin{}) && !act.Local && s.levelOf(HoldNormal) == normal {
				own = append(own, a.Key, provenance.SiteKey(a))
			}
		}
	}
	if len(carried)+len(own) > 0 {
		s.changeValues().Carry(carried)
		s.changeValues().Vouch(own)
	}
}

// noteFiles remembers what running a file would be held for.
func (s *State) noteFiles(p Policy, c action.Call, act action.Action) {
	note := func(name string, downloaded bool, uses []action.Use) {
		f := File{Name: provenance.Hash(name), Downloaded: downloaded}
		if s.Exposed && p.Hold != HoldOff {
			holds := s.holdUses(p, c, act, uses)
			f.IfRun = holds[:min(len(holds), maxReasons)]
		}
		if downloaded || len(f.IfRun) > 0 {
			s.Files = slices.DeleteFunc(s.Files, func(old File) bool { return old.Name == f.Name })
			s.Files = append(s.Files[max(0, len(s.Files)+1-limit.WatchedFiles):], f)
		}
	}
	for name, url := range act.Saves {
		note(name, true, []action.Use{{Effect: action.Run, Value: address.Parse(url)}})
	}
	for name, uses := range act.Scripts {
		note(name, false, uses)
	}
}
