// Command gen writes grammar.txt, by asking a Chromium which values each of its
// properties takes. Run it when the reference browser changes:
//
//	go run ./gen /usr/lib/chromium/chromium > grammar.txt
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// probe prints a line for each set of properties that take the same values alone,
// and last every keyword, since some count only beside others.
const probe = `<!DOCTYPE html><pre></pre><script>
const keywords = %s.sort(), wide = k => CSS.supports("all", k);
const types = {"<color>": "#123456", "<length>": "1px", "<percentage>": "1%%", "<number>": "1.5", "<integer>": "1",
  "<zero>": "0", "<time>": "1s", "<angle>": "1deg", "<string>": "'a'",
  "<url>": "url(a)", "<name>": "zzzz", "<dashed>": "--a"};
const names = new Set();
for (const key in document.body.style) {
  const name = key.replace(/^webkit/, "Webkit").replace(/[A-Z]/g, c => "-" + c.toLowerCase());
  if (CSS.supports(name, "initial")) names.add(name);
}
const groups = new Map();
for (const name of [...names].sort()) {
  const takes = Object.keys(types).filter(t => CSS.supports(name, types[t]));
  const implied = k => takes.includes("<name>") || takes.includes("<color>") && CSS.supports("color", k);
  const values = [...takes, ...keywords.filter(k => !wide(k) && !implied(k) && CSS.supports(name, k))].join(" ");
  groups.set(values, [...groups.get(values) ?? [], name]);
}
const lines = [...groups].map(([values, group]) => group.join(" ") + ": " + values);
document.querySelector("pre").textContent = [...lines, "*: " + keywords.join(" ")].join("\n");
</script>`

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: gen CHROMIUM-EXECUTABLE")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(chromium string) error {
	keywords, err := keywordsIn(chromium)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "grammar")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	page := filepath.Join(dir, "probe.html")
	if err := os.WriteFile(page, fmt.Appendf(nil, probe, keywords), 0o600); err != nil {
		return err
	}
	args := []string{"--headless", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + dir, "--dump-dom", page}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	dump, err := exec.CommandContext(context.Background(), chromium, args...).Output()
	if err != nil {
		return err
	}
	table := regexp.MustCompile(`(?s)<pre>(.+?)</pre>`).FindSubmatch(dump)
	if table == nil {
		return errors.New("the probe wrote no table")
	}
	_, err = fmt.Println(html.UnescapeString(string(table[1])))
	return err
}

// keywordsIn returns, as JSON, the names of values. No interface lists them, but the
// executable holds them as one run of strings, which has colours next to layout.
func keywordsIn(executable string) ([]byte, error) {
	data, err := os.ReadFile(executable)
	if err != nil {
		return nil, err
	}
	isName := func(r rune) bool { return r == 0 || r == '-' || r >= 'a' && r <= 'z' || r >= '0' && r <= '9' }
	for run := range bytes.FieldsFuncSeq(data, func(r rune) bool { return !isName(r) }) {
		if bytes.Contains(run, []byte("\x00lemonchiffon\x00")) && bytes.Contains(run, []byte("\x00space-evenly\x00")) {
			var keywords []string
			for word := range bytes.SplitSeq(run, []byte{0}) {
				if len(word) > 0 && !bytes.HasPrefix(word, []byte("-internal-")) {
					keywords = append(keywords, string(word))
				}
			}
			return json.Marshal(keywords)
		}
	}
	return nil, errors.New("the executable holds no table of keywords")
}
