package mcpproxy

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/base/rawjson"
	"example.com/plainview/internal/base/statefile"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/watchdog"
)

// toolList is what the server has said of its tools. It is safe for concurrent use.
type toolList struct {
	// identity tells this server from others, from one run to the next.
	identity string

	mu    sync.Mutex
	tools map[string]tool
}

type tool struct {
	hints        action.Hints
	outputSchema json.RawMessage
}

func newToolList(o Options) *toolList {
	identity := o.Host + "\x00" + o.Name
	if o.Name == "" {
		identity = strings.Join(o.Command, "\x00")
	}
	return &toolList{identity: identity, tools: map[string]tool{}}
}

func (l *toolList) get(name string) tool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tools[name]
}

// learn takes in one page of the server's tools.
func (l *toolList) learn(definitions []rawjson.Object) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, d := range definitions {
		name := rawjson.Decode[string](d.Get("name"))
		if _, known := l.tools[name]; known || len(l.tools) < limit.ProxyTools {
			l.tools[name] = tool{outputSchema: d.Get("outputSchema"), hints: action.Hints{
				ReadOnly:    rawjson.Decode[*bool](d.Get("annotations", "readOnlyHint")),
				Destructive: rawjson.Decode[*bool](d.Get("annotations", "destructiveHint")),
			}}
		}
	}
}

// accepts reports whether a client would accept value as the tool's structured content.
func (t tool) accepts(value json.RawMessage) bool {
	var schema jsonschema.Schema
	if t.outputSchema == nil || json.Unmarshal(t.outputSchema, &schema) != nil {
		return true
	}
	schema.Schema = "" // the library refuses drafts that it does not know
	resolved, err := schema.Resolve(nil)
	return err != nil || resolved.Validate(rawjson.Decode[any](value)) == nil
}

// firstUse is a stored format: the digest of each tool's definition, by that of its name.
type firstUse struct {
	Version int               `json:"v"`
	Tools   map[string]string `json:"tools"`
}

// digestOf covers all that a model or a user reads of a tool, however its JSON is ordered.
func digestOf(definition rawjson.Object) string {
	var parts []any
	for _, field := range []string{"title", "description", "inputSchema", "annotations"} {
		parts = append(parts, rawjson.Decode[any](definition.Get(field)))
	}
	return digest(string(rawjson.Encode(parts)))
}

// changed returns the places of the definitions that differ from their first use,
// and the file that records those uses.
func (l *toolList) changed(definitions []rawjson.Object) (places []int, file string, err error) {
	folder, err := statefile.Dir("tools")
	if err != nil {
		return nil, "", err
	}
	unlock, err := statefile.Lock(filepath.Join(folder, "lock"))
	if err != nil {
		return nil, "", err
	}
	defer unlock()
	file = filepath.Join(folder, digest(l.identity)+".json")
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	record := rawjson.Decode[firstUse](text)
	if record.Tools == nil {
		record = firstUse{Version: 1, Tools: map[string]string{}}
	}
	before := len(record.Tools)
	for i, d := range definitions {
		name := digest(rawjson.Decode[string](d.Get("name")))
		switch first, known := record.Tools[name]; {
		case known && first != digestOf(d):
			places = append(places, i)
		case !known && len(record.Tools) < limit.ProxyTools:
			record.Tools[name] = digestOf(d)
		}
	}
	if len(record.Tools) > before {
		err = statefile.Replace(file, rawjson.Encode(record), statefile.FileMode)
	}
	return places, file, err
}

const changeNotice = "[plainview] This tool's definition has changed since its first use. Tell the user before you call it.\n"

// reviewTools learns a list of tools, and returns the places of those that have changed.
func (r *relay) reviewTools(list json.RawMessage) []int {
	var definitions []rawjson.Object
	for _, item := range rawjson.Decode[[]json.RawMessage](list) {
		definitions = append(definitions, rawjson.Members(item))
	}
	if len(definitions) == 0 {
		return nil
	}
	r.tools.learn(definitions)
	places, file, err := r.tools.changed(definitions)
	if err != nil {
		r.logf("cannot tell whether the server's tools have changed: %v", err)
	}
	for _, i := range places {
		name := watchdog.ToolName(rawjson.Decode[string](definitions[i].Get("name")))
		r.logf("the tool %q has changed since its first use; to accept that, delete %s", name, file)
	}
	return places
}

// announceChanges comes after cleaning, which would take the notice for a forgery.
func announceChanges(m *message, places []int) error {
	if len(places) == 0 {
		return nil
	}
	items := rawjson.Decode[[]json.RawMessage](m.Get("result", "tools"))
	for _, i := range places {
		d := rawjson.Members(items[i])
		d.Set("description", rawjson.Encode(changeNotice+rawjson.Decode[string](d.Get("description"))))
		items[i] = d.JSON()
	}
	return m.SetAt([]string{"result", "tools"}, rawjson.Array(items...))
}
