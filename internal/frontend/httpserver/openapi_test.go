package httpserver

import (
	"encoding/json"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/mcpserver"
)

type apiResponse struct {
	Ref     string `json:"$ref"`
	Content map[string]struct{ Schema *jsonschema.Schema }
}

type apiFile struct {
	Paths map[string]map[string]struct {
		Security  *[]any
		Responses map[string]apiResponse
	}
	Components struct {
		Responses map[string]apiResponse
		Schemas   map[string]*jsonschema.Schema
	}
}

// readOpenAPI moves the schemas' references to where JSON Schema looks for them.
func readOpenAPI(t *testing.T) (api apiFile) {
	if err := json.Unmarshal([]byte(strings.ReplaceAll(openAPI, "#/components/schemas/", "#/$defs/")), &api); err != nil {
		t.Error(err)
	}
	return api
}

func checkAgainstOpenAPI(t *testing.T, request string, got reply) {
	t.Helper()
	if got.status == http.StatusNotFound || got.status == http.StatusMethodNotAllowed {
		return
	}
	api := readOpenAPI(t)
	method, path, _ := strings.Cut(request, " ")
	response, listed := api.Paths[path][strings.ToLower(method)].Responses[strconv.Itoa(got.status)]
	if response.Ref != "" {
		response, listed = api.Components.Responses[strings.TrimPrefix(response.Ref, "#/components/responses/")]
	}
	contentType, _, _ := strings.Cut(got.header.Get("Content-Type"), ";")
	content, described := response.Content[contentType]
	if !listed || !described && response.Content != nil {
		t.Errorf("%s: openapi.json lacks %d as %s", request, got.status, contentType)
	}
	if content.Schema == nil {
		return
	}
	var value any
	content.Schema.Defs = api.Components.Schemas
	schema, err := content.Schema.Resolve(nil)
	if err == nil {
		err = json.Unmarshal([]byte(got.body), &value)
	}
	if err == nil {
		err = schema.Validate(value)
	}
	if err != nil {
		t.Errorf("%s: %v", request, err)
	}
}

func TestOpenAPIListsEveryRouteAndField(t *testing.T) {
	api, routes := readOpenAPI(t), start(t, Options{}).routes
	if len(api.Paths) != len(routes) {
		t.Errorf("%d paths for %d routes", len(api.Paths), len(routes))
	}
	for path, route := range routes {
		if operation, ok := api.Paths[path][strings.ToLower(route.method)]; !ok || len(api.Paths[path]) != 1 || (operation.Security != nil) != route.public {
			t.Errorf("%s is described wrongly", path)
		}
	}
	for name, value := range map[string]any{"FetchArguments": mcpserver.FetchArguments{}, "CleanArguments": cleanArguments{}, "Result": answer{}, "Finding": plainview.Finding{}} {
		var fields []string
		for _, field := range reflect.VisibleFields(reflect.TypeOf(value)) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				fields = append(fields, key)
			}
		}
		if slices.Sort(fields); !slices.Equal(fields, slices.Sorted(maps.Keys(api.Components.Schemas[name].Properties))) {
			t.Errorf("%s should list %v", name, fields)
		}
	}
}
