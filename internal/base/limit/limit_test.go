package limit

import (
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// Each constant must have a row in the users' table, which names it in a comment.
// The name stands with the description, so numbers cannot change places unnoticed.
func TestDocumented(t *testing.T) {
	doc, err := os.ReadFile("../../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int64{}
	for _, cell := range regexp.MustCompile(`(?m)^\|[^|]*\| ([\d,]+)( [KM]B)? \| (?:<!-- (\w+) -->)?(.*)`).FindAllStringSubmatch(string(doc), -1) {
		n, err := strconv.ParseInt(strings.ReplaceAll(cell[1], ",", ""), 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		if isSetting := strings.Contains(cell[4], "(`--max-"); !isSetting {
			rows[cell[3]] = n << map[string]int{" KB": 10, " MB": 20}[cell[2]]
		}
	}

	files := token.NewFileSet()
	takeRow := func(n ast.Node) bool {
		spec, ok := n.(*ast.ValueSpec)
		if !ok {
			return true
		}
		result, err := types.Eval(files, nil, token.NoPos, types.ExprString(spec.Values[0]))
		if err != nil {
			t.Fatal(err)
		}
		value, _ := constant.Int64Val(result.Value)
		name := spec.Names[0].Name
		if rows[name] != value {
			t.Errorf("docs/limits.md gives %s as %d, not %d", name, rows[name], value)
		}
		delete(rows, name)
		return false
	}
	for _, name := range []string{"limit.go", "formats.go"} {
		file, err := parser.ParseFile(files, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, takeRow)
	}
	if len(rows) > 0 {
		t.Errorf("rows without a constant: %v", rows)
	}
}
