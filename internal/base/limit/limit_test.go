package limit

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Each constant must have a row of its own in the users' table.
func TestDocumented(t *testing.T) {
	doc, err := os.ReadFile("../../../docs/limits.md")
	if err != nil {
		t.Fatal(err)
	}
	var rows []int64
	for _, cell := range regexp.MustCompile(`(?m)^\|[^|]*\| ([\d,]+)( [KM]B)? \|`).FindAllStringSubmatch(string(doc), -1) {
		n, err := strconv.ParseInt(strings.ReplaceAll(cell[1], ",", ""), 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, n<<map[string]int{" KB": 10, " MB": 20}[cell[2]])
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
		if i := slices.Index(rows, value); i >= 0 {
			rows = slices.Delete(rows, i, i+1)
		} else {
			t.Errorf("docs/limits.md has no row for %s = %d", spec.Names[0], value)
		}
		return false
	}
	for _, name := range []string{"limit.go", "formats.go"} {
		file, err := parser.ParseFile(files, name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, takeRow)
	}
	if got := fmt.Sprint(rows); got != "[10000000 100000000]" { // --max-bytes and --max-document-bytes, which are settings
		t.Errorf("rows without a constant: %s", got)
	}
}
