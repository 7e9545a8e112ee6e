package provenance

import (
	"encoding/binary"
	"errors"
)

// A ledger is stored as a log, so that a change costs only its own size. Each record
// is a kind, a length as a varint, and that many bytes. This is a stored format.
const (
	userRecord byte = iota + 1 // these three hold hashes of 8 bytes, low byte first
	fieldsRecord
	carriedRecord
	textRecord // the length of its source as a varint, the source, then the filter
	overflowRecord
)

const hashBytes = 8

// Position says how much of a ledger a log holds. The zero value is an empty log's.
type Position struct {
	trims, user, fields, carried, texts int
	overflowed                          bool
}

// End returns the position of a log that holds all of l.
func (l *Ledger) End() Position {
	return Position{l.trims, len(l.user), len(l.fields), len(l.carried), len(l.texts), l.Overflowed}
}

// Extends reports whether l has dropped nothing since it was at p.
func (l *Ledger) Extends(p Position) bool { return l.trims == p.trims }

// AppendLog appends the records of what came after p, which is zero or one that l [Ledger.Extends].
func (l *Ledger) AppendLog(log []byte, p Position) []byte {
	log = appendHashes(log, userRecord, l.user[p.user:])
	log = appendHashes(log, fieldsRecord, l.fields[p.fields:])
	log = appendHashes(log, carriedRecord, l.carried[p.carried:])
	for _, t := range l.texts[p.texts:] {
		source := append(binary.AppendUvarint(nil, uint64(len(t.source))), t.source...)
		log = append(append(appendHead(log, textRecord, len(source)+len(t.filter)), source...), t.filter...)
	}
	if l.Overflowed && !p.overflowed {
		log = appendHead(log, overflowRecord, 0)
	}
	return log
}

func appendHead(log []byte, kind byte, size int) []byte {
	return binary.AppendUvarint(append(log, kind), uint64(size))
}

func appendHashes(log []byte, kind byte, hashes []uint64) []byte {
	if len(hashes) > 0 {
		log = appendHead(log, kind, hashBytes*len(hashes))
	}
	for _, h := range hashes {
		log = binary.LittleEndian.AppendUint64(log, h)
	}
	return log
}

var errDamaged = errors.New("the log of values is damaged")

// Replay adds the records in log, of which it keeps parts. After an error l is incomplete.
func (l *Ledger) Replay(log []byte) error {
	lists := [...]*[]uint64{userRecord: &l.user, fieldsRecord: &l.fields, carriedRecord: &l.carried}
	for len(log) > 0 {
		kind := log[0]
		body, rest, ok := cutSized(log[1:])
		switch log = rest; {
		case !ok:
			return errDamaged
		case kind == overflowRecord:
			l.Overflowed = true
		case kind == textRecord:
			source, bits, ok := cutSized(body)
			if !ok {
				return errDamaged
			}
			l.addText(text{string(source), bits})
		case kind >= userRecord && kind <= carriedRecord && len(body)%hashBytes == 0:
			for ; len(body) > 0; body = body[hashBytes:] {
				*lists[kind] = append(*lists[kind], binary.LittleEndian.Uint64(body))
			}
		default:
			return errDamaged
		}
	}
	return nil
}

// cutSized cuts off a length and that many bytes.
func cutSized(data []byte) (sized, rest []byte, ok bool) {
	size, n := binary.Uvarint(data)
	if n <= 0 || size > uint64(len(data)-n) {
		return nil, nil, false
	}
	return data[n : n+int(size)], data[n+int(size):], true
}
