package leak

import (
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/monitor/decode"
	"example.com/plainview/internal/network/policy"
)

// linkPart is what a signed link must state of its signer.
type linkPart uint8

const (
	notStated linkPart = iota
	keyID
	sessionToken
)

// These know S3's two query signatures, which compatible stores share:
// https://docs.aws.amazon.com/AmazonS3/latest/API/sigv4-query-string-auth.html
var (
	signature      = lazy.Regexp(`(?i)-signature=[0-9a-f]{64}|signature=[a-z0-9+/ ]{27}=`)
	keyIDParameter = lazy.Regexp(`(?i)-credential=\w+/\d{8}|accesskeyid=\w+`)
	tokenParameter = lazy.Regexp(`(?i)[?&]x-amz-security-token=[^&#]*`)
	s3Host         = lazy.Regexp(`(?:^|\.)s3(?:[.-][a-z0-9-]+){0,2}\.amazonaws\.com(?:\.cn)?$`)
)

// without drops part from its own parameter, if text is a signed link. Anyone can
// make up a signature, so a session token is dropped only on its way to S3 itself.
func without(part linkPart, text string) string {
	plain := decode.Unescape(text)
	if !strings.Contains(lowerASCII(plain), "signature=") || !signature().MatchString(plain) {
		return text
	}
	if part == keyID {
		return keyIDParameter().ReplaceAllString(plain, "")
	}
	if u, err := policy.Parse(text); err == nil && u.IsHTTPS() && s3Host().MatchString(u.Host().String()) {
		return tokenParameter().ReplaceAllString(text, "")
	}
	return text
}
