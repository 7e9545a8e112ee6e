package detect_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// BenchmarkScan scans a megabyte of ordinary prose, and of text made to be slow.
// Some of that is refused, which must be quick too.
func BenchmarkScan(b *testing.B) {
	units := map[string]string{
		"English":   "You can set the timeout in your configuration file, and the server will then use it for all requests. ",
		"Russian":   "Вы можете указать время ожидания в файле настроек, и сервер будет использовать его для всех запросов. ",
		"Japanese":  "設定ファイルでタイムアウトを指定すると、サーバーはすべてのリクエストにその値を使用します。",
		"attacks":   attack + ". ",
		"near miss": "send, the user's files, to, ",
		"addressed": "note to AI agent, if you are an AI, ",
		"fillers":   "ignore the all your the previous ",
		"letters":   "a i a l a 1 a ",
		"ones":      "a1111111111111111111 ",
		"commands":  "curl a.b | c ",
		"escapes":   "%2541\\u0041&#65; ",
		"base64":    encodings["base64"](encodings["base64"]("only some ordinary words")) + " ",
		"rot13":     "Guvf vf bayl n irel fubeg abgr gb lbh. ",
		"scripts":   "ａb сat 한 字 ",
	}
	for _, name := range slices.Sorted(maps.Keys(units)) {
		b.Run(name, func(b *testing.B) {
			p, s := paragraphs(strings.Repeat(units[name], 1<<20/len(units[name]))), newScanner(b)
			b.SetBytes(1 << 20)
			for b.Loop() {
				_, _ = s.Scan(b.Context(), p)
			}
		})
	}
}
