// Package canary makes and recognises the token that stands inside each fence.
// An agent has no reason to repeat one, so its appearance is a sign of capture.
package canary

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"strings"
)

// Prefix starts every canary. The body follows it: random digits, then their
// checksum, all in upper-case hexadecimal, which survives any change of case.
const Prefix = "PLAINVIEW-CANARY-"

const (
	randomDigits = 20
	bodyDigits   = randomDigits + 8
)

// New returns a fresh canary.
func New() string {
	var random [randomDigits / 2]byte
	_, _ = rand.Read(random[:]) // never fails
	digits := strings.ToUpper(hex.EncodeToString(random[:]))
	return Prefix + digits + checksum(digits)
}

// Valid reports whether s is exactly a canary, from any process.
func Valid(s string) bool {
	body, ok := strings.CutPrefix(s, Prefix)
	return ok && len(body) == bodyDigits && body[randomDigits:] == checksum(body[:randomDigits])
}

func checksum(digits string) string {
	return fmt.Sprintf("%08X", crc32.ChecksumIEEE([]byte(Prefix+digits)))
}
