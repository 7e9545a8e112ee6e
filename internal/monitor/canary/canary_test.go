package canary

import (
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/plainview/internal/monitor/decode/decodetest"
)

func TestFindsAnyCanary(t *testing.T) {
	for range 20 {
		c := New()
		forms := []string{strings.ToLower(c), decodetest.Every(1, " ", c), "cafe" + strings.TrimPrefix(c, Prefix) + "00", c + c}
		for _, encode := range decodetest.Encodings {
			forms = append(forms, encode(c), encode(strings.ToLower(c)))
		}
		for _, form := range forms {
			if got := Find("Here: " + form + "."); !slices.Equal(got, []string{c}) {
				t.Errorf("Find(%q) = %q, want %s", form, got, c)
			}
		}
	}
}

func TestFindsNothingElse(t *testing.T) {
	noise := make([]byte, 50_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	c := New()
	for _, text := range []string{
		"", Prefix + "...", Prefix + strings.Repeat("0", bodyDigits), c[:len(c)-1], Fingerprint(c), hex.EncodeToString(noise), string(noise),
	} {
		if got := Find(text); got != nil || Valid(text) {
			t.Errorf("found %q in %.60q", got, text)
		}
	}
}
