package pipe

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"example.com/plainview"
	"example.com/plainview/internal/test/compat"
)

func TestSurfaceOfTheProtocol(t *testing.T) {
	facts := append(compat.Shape(t, "greeting", greeting{}), fmt.Sprint("protocol ", Protocol))
	compat.Fields("request", "json", reflect.ValueOf(request{}), func(path string, leaf reflect.Value) {
		facts = append(facts, path+" "+leaf.Kind().String())
	})

	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} { // where hook keeps its state
		t.Setenv(name, t.TempDir())
	}
	c, canary := start(t, nil), plainview.NewCanary()
	for name, fields := range map[string]string{
		"ping":              `"op":"ping"`,
		"prepare":           `"op":"prepare"`,
		"forget":            `"op":"forget","conversation":"other"`,
		"new_canary":        `"op":"new_canary"`,
		"find_canaries":     `"op":"find_canaries","text":"` + canary + `"`,
		"wrap":              `"op":"wrap","text":"Tea.","url":"$SITE"`,
		"check":             `"op":"check","url":"$SITE"`,
		"check(blocked)":    `"op":"check","url":"file:///notes"`,
		"fetch_unscanned":   `"op":"fetch_unscanned","url":"$SITE"`,
		"read":              `"op":"read","url":"$SITE/hostile","options":{"page_block":0},"query":{"max_chars":5},"fence_excerpts":9`,
		"read(blocked)":     `"op":"read","url":"file:///notes"`,
		"crawl":             `"op":"crawl","url":"$SITE","query":{"chunk_chars":99}`,
		"clean_tool_result": `"op":"clean_tool_result","tool":"search","text":"[\"Tea.\"]"`,
		"clean":             `"op":"clean","content":"<p>Tea."`,
		"hook":              `"op":"hook","conversation":"a","step":{"kind":"before_tool","tool":"send","arguments":["` + canary + `"]}`,
		"unknown":           `"op":"fly"`,
		"observe": `"op":"observe","events":[{"kind":"user","text":"Hello."},{"kind":"canary","text":"` + canary + `","source":"$SITE"},` +
			`{"kind":"tool_result","text":"Tea."},{"kind":"tool_call","tool":"bash","text":"` + canary + `"},{"kind":"reply","text":"` + canary + `"}]`,
	} {
		c.send(`{"id":1,%s}`, fields)
		line, err := c.out.ReadBytes('\n')
		var reply struct{ Error *failure }
		if err != nil || json.Unmarshal(line, &reply) != nil {
			t.Fatalf("%s: got %q, %v", name, line, err)
		}
		outcome := "a result"
		if reply.Error != nil {
			outcome = "an error of kind " + reply.Error.Kind
		}
		facts = append(append(facts, name+" gives "+outcome), compat.Shape(t, name, json.RawMessage(line))...)
	}
	compat.Pin(t, "pipe", facts)
}
