package urlhistory

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
)

// table is a map that forgets its oldest keys. As text it is the base64 of its
// keys and values, which a hook can load in a millisecond.
type table struct {
	keys   []uint64 // oldest first
	values map[uint64]uint64
}

func (t *table) get(key uint64) (uint64, bool) {
	value, ok := t.values[key]
	return value, ok
}

func (t *table) put(key, value uint64, capacity int) {
	if t.values == nil {
		t.values = map[uint64]uint64{}
	}
	if _, ok := t.values[key]; !ok {
		t.keys = append(t.keys, key)
	}
	t.values[key] = value
	for len(t.keys) > capacity {
		delete(t.values, t.keys[0])
		t.keys = t.keys[1:]
	}
}

func (t *table) count(value uint64) int {
	n := 0
	for _, v := range t.values {
		if v == value {
			n++
		}
	}
	return n
}

const entryBytes = 16

func (t *table) MarshalText() ([]byte, error) {
	data := make([]byte, 0, len(t.keys)*entryBytes)
	for _, key := range t.keys {
		data = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(data, key), t.values[key])
	}
	return base64.StdEncoding.AppendEncode(nil, data), nil
}

func (t *table) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil || len(data)%entryBytes != 0 {
		return errors.New("a table of URLs is damaged")
	}
	size := len(data) / entryBytes
	*t = table{keys: make([]uint64, 0, size), values: make(map[uint64]uint64, size)}
	for ; len(data) > 0; data = data[entryBytes:] {
		t.put(binary.BigEndian.Uint64(data), binary.BigEndian.Uint64(data[entryBytes/2:]), size)
	}
	return nil
}
