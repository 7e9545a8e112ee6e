package rawjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"testing"
)

func TestTheRestStaysAsWritten(t *testing.T) {
	o := Members([]byte(`{"z":12345678901234567890,"a":{"b":{"c":1}},"y":1,"y":"\u00e9"}`))
	if err := errors.Join(o.SetAt([]string{"a", "b", "c"}, nil), o.SetAt([]string{"n", "m"}, Encode("<"))); err != nil {
		t.Fatal(err)
	}
	if got := string(o.JSON()); got != `{"z":12345678901234567890,"y":"\u00e9","n":{"m":"<"}}` {
		t.Errorf("got %s", got)
	}
	if o.SetAt([]string{"z", "a"}, Encode(1)) == nil {
		t.Error("a number was overwritten")
	}
}

func FuzzObject(f *testing.F) {
	f.Add(`{"b":1e999,"a":{"\u00e9":[null]},"b":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		o := Members([]byte(text))
		if len(o) == 0 {
			return
		}
		var got, want map[string]json.RawMessage
		if errors.Join(json.Unmarshal(o.JSON(), &got), json.Unmarshal([]byte(text), &want)) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s became %s", text, o.JSON())
		}
	})
}

func TestStrings(t *testing.T) {
	data := []byte(`{"a": [{"b":"x\"\\"}, "y", {}], "n": 1.0, "c":{"d":"\u00e9"}, "e":"z"}`)
	all := Strings(data)
	var values []string
	for i, s := range all {
		if !s.IsKey {
			values = append(values, s.Path+s.Text)
		}
		if s.Text == "y" {
			all[i].Text = "\n"
		}
	}
	if want := []string{`a/b/x"\`, "a/y", "c/d/é", "e/z"}; !reflect.DeepEqual(values, want) {
		t.Errorf("got %q", values)
	}
	if got := string(Replace(data, all)); got != `{"a": [{"b":"x\"\\"}, "\n", {}], "n": 1.0, "c":{"d":"\u00e9"}, "e":"z"}` {
		t.Errorf("got %s", got)
	}
}

// The standard decoder must find just the strings that were put in.
func FuzzStrings(f *testing.F) {
	f.Add(`[{"a":["}",{"b":"\\"}],"c":1e999},"\ud800",[]]`)
	f.Fuzz(func(t *testing.T, text string) {
		if !json.Valid([]byte(text)) {
			return
		}
		all := Strings([]byte(text))
		for i := range all {
			all[i].Text = "seen"
		}
		decoder := json.NewDecoder(bytes.NewReader(Replace([]byte(text), all)))
		decoder.UseNumber()
		for count := 0; ; {
			token, err := decoder.Token()
			if s, isString := token.(string); isString {
				if count++; s != "seen" {
					t.Fatalf("%s: missed %q", text, s)
				}
			} else if err != nil {
				if !errors.Is(err, io.EOF) || count != len(all) {
					t.Fatalf("%s: %d of %d strings, %v", text, count, len(all), err)
				}
				return
			}
		}
	})
}
