package canary

import (
	"crypto/sha256"
	"encoding/hex"
	"hash/crc32"
	"iter"
	"strings"

	"example.com/plainview/internal/monitor/decode"
)

// Find returns each canary that text carries, plain or encoded. The digits
// are enough: their checksum matches by chance once in four thousand million.
func Find(text string) []string {
	var found []string
	have := map[string]bool{}
	for run := range DigitRuns(text, bodyDigits) {
		for c := range InDigits(run) {
			if !have[c] {
				have[c] = true
				found = append(found, c)
			}
		}
	}
	return found
}

// DigitRuns yields the runs of at least shortest hexadecimal digits in every
// reading of text, in upper case. They are where a canary or a piece of one can be.
func DigitRuns(text string, shortest int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for reading := range decode.Readings(text) {
			folded := decode.Fold(reading)
			start := 0
			for i := 0; i <= len(folded); i++ {
				if i < len(folded) && folded[i] <= 'F' {
					continue
				}
				if i-start >= shortest && !yield(folded[start:i]) {
					return
				}
				start = i + 1
			}
		}
	}
}

// InDigits yields the canaries whose bodies stand in a run from [DigitRuns].
func InDigits(run string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if len(run) < bodyDigits {
			return
		}
		digits, seed := []byte(run), crc32.ChecksumIEEE([]byte(Prefix))
		var stated uint32 // the last eight digits, as a number
		for i, c := range digits {
			stated = stated<<4 | uint32(strings.IndexByte("0123456789ABCDEF", c))
			start := i + 1 - bodyDigits
			if start >= 0 && stated == crc32.Update(seed, crc32.IEEETable, digits[start:start+randomDigits]) && !yield(Prefix+run[start:i+1]) {
				return
			}
		}
	}
}

// Fingerprint names a canary in alerts and logs without repeating any of it.
func Fingerprint(canary string) string {
	sum := sha256.Sum256([]byte(canary))
	return hex.EncodeToString(sum[:6])
}
