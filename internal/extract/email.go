package extract

import (
	"encoding/hex"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/view"
)

// obfuscatedAddress is what Cloudflare takes for an e-mail address, which pkg@1.2.3 and user@host are too.
var obfuscatedAddress = lazy.Regexp(`^[\w.+%'/-]{1,64}@[\w.-]{1,64}$`)

// decodeAddress undoes Cloudflare's obfuscation: hexadecimal bytes, each XORed with the first.
// It returns "" for anything but an address.
func decodeAddress(encoded string) string {
	bytes, err := hex.DecodeString(encoded)
	if err != nil || len(bytes) < 2 {
		return ""
	}
	key, address := bytes[0], bytes[1:]
	for i := range address {
		address[i] ^= key
	}
	if !obfuscatedAddress().Match(address) {
		return ""
	}
	return string(address)
}

// protectedAddress reads the address that Cloudflare's script puts in place of
// "[email protected]", and reports whether n stands for one.
func (w *walker) protectedAddress(n *view.Node, a *attributes, s *scope) bool {
	if !strings.Contains(a.class, "__cf_email__") || !w.pageScripts().decodesAddresses {
		return false
	}
	address, placeholder := decodeAddress(attr(n, "data-cfemail")), n.FirstChild
	if address == "" || placeholder == nil || placeholder != n.LastChild || !isText(placeholder) || !strings.HasPrefix(placeholder.Source.Data, "[email") {
		return false
	}
	w.text(address, placeholder, s)
	return true
}

// unprotected returns the target that Cloudflare's script gives a link.
func (w *walker) unprotected(href string) string {
	if _, encoded, found := strings.Cut(href, "/cdn-cgi/l/email-protection#"); found && w.pageScripts().decodesAddresses {
		if address := decodeAddress(encoded); address != "" {
			return "mailto:" + address
		}
	}
	return href
}
