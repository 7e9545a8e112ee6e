package rules

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"example.com/plainview/internal/base/configfile"
)

// fileVersion is the newest format of rule file that Parse reads.
const fileVersion = 1

// Parse reads a rule file: TOML with a [[rule]] table for each Rule, as
// textfile.Read returns it. An error names the line at fault.
func Parse(data []byte) ([]Rule, error) {
	data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	var file struct {
		Version int    `toml:"version"`
		Rules   []Rule `toml:"rule"`
	}
	err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&file)
	if file.Version > fileVersion {
		return nil, fmt.Errorf("the file has version %d, and this plainview reads up to %d", file.Version, fileVersion)
	}
	if err != nil {
		return nil, withLine(err)
	}
	for i, rule := range file.Rules {
		if _, err := rule.compile(); err != nil {
			return nil, fmt.Errorf("line %d: %w", lineOfRule(data, i), err)
		}
	}
	return file.Rules, nil
}

func withLine(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("line %d: unknown key %q", line, strings.Join(first.Key(), "."))
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("line %d: %s", line, configfile.RewordTOML(syntax))
	}
	return err
}

// lineOfRule returns the line of the nth table header, or 1 for inline tables.
func lineOfRule(data []byte, n int) int {
	headers := regexp.MustCompile(`(?m)^[ \t]*\[\[`).FindAllIndex(data, n+1)
	if len(headers) <= n {
		return 1
	}
	return 1 + bytes.Count(data[:headers[n][0]], []byte("\n"))
}
