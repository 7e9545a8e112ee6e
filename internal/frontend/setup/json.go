package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"

	"example.com/plainview/internal/base/rawjson"
)

// jsonDocument keeps a file's indentation and line ends.
type jsonDocument struct {
	root   rawjson.Object
	before []byte
}

func parseJSON(text []byte) (document, error) {
	root, err := rawjson.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%w (it must be plain JSON, without comments)", err)
	}
	return &jsonDocument{root, text}, nil
}

func (d *jsonDocument) get(path ...string) json.RawMessage { return d.root.Get(path...) }

func (d *jsonDocument) set(value json.RawMessage, path ...string) error {
	return d.root.SetAt(path, value)
}

func (d *jsonDocument) text() ([]byte, error) {
	if len(d.root) == 0 {
		return nil, nil
	}
	var out bytes.Buffer
	if err := json.Indent(&out, append(d.root.JSON(), '\n'), "", indentOf(d.before)); err != nil {
		return nil, err
	}
	if bytes.Contains(d.before, []byte("\r\n")) {
		return bytes.ReplaceAll(out.Bytes(), []byte("\n"), []byte("\r\n")), nil
	}
	return out.Bytes(), nil
}

func indentOf(text []byte) string {
	_, second, _ := bytes.Cut(text, []byte("\n"))
	return cmp.Or(string(second[:len(second)-len(bytes.TrimLeft(second, " \t"))]), "  ")
}
