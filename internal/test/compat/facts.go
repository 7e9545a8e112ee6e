package compat

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// leaves calls visit with the path and value of each scalar in value's JSON.
// The items of an array share a path, since their order promises nothing.
func leaves(t testing.TB, path string, value any, visit func(path string, leaf any)) {
	t.Helper()
	data, err := json.Marshal(value)
	var decoded any
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	if err != nil {
		t.Fatal(err)
	}
	walk(path, decoded, visit)
}

func walk(path string, value any, visit func(string, any)) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			walk(path+"."+key, member, visit)
		}
	case []any:
		// One more required name is a break, so the list is a single fact.
		if strings.HasSuffix(path, ".required") {
			visit(path, value)
			return
		}
		for _, item := range value {
			walk(path+"[]", item, visit)
		}
	default:
		visit(path, value)
	}
}

// Schema describes a JSON Schema or an OpenAPI document, but for its prose.
func Schema(t testing.TB, name string, schema any) (facts []string) {
	t.Helper()
	leaves(t, name, schema, func(path string, leaf any) {
		if key := path[strings.LastIndex(path, ".")+1:]; !slices.Contains([]string{"description", "summary", "title"}, key) {
			facts = append(facts, fmt.Sprintf("%s = %v", path, leaf))
		}
	})
	return facts
}

// Shape describes the JSON types in value.
func Shape(t testing.TB, name string, value any) (facts []string) {
	t.Helper()
	leaves(t, name, value, func(path string, leaf any) {
		kind := map[reflect.Kind]string{reflect.Invalid: "null", reflect.Bool: "boolean", reflect.Float64: "number", reflect.String: "string"}
		facts = append(facts, path+" "+kind[reflect.ValueOf(leaf).Kind()])
	})
	return facts
}

// Fields calls visit with each field under value that has a name in the struct
// tag. A nil pointer or empty slice stands for one zero item.
func Fields(path, tag string, value reflect.Value, visit func(path string, leaf reflect.Value)) {
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			value = reflect.New(value.Type().Elem())
		}
		Fields(path, tag, value.Elem(), visit)
	case reflect.Slice:
		if value.Len() == 0 {
			Fields(path+"[]", tag, reflect.Zero(value.Type().Elem()), visit)
		}
		for i := range value.Len() {
			Fields(path+"[]", tag, value.Index(i), visit)
		}
	case reflect.Map:
		for key, member := range value.Seq2() {
			Fields(fmt.Sprintf("%s.%q", path, key), tag, member, visit)
		}
	case reflect.Struct:
		for field, member := range value.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get(tag), ","); field.Anonymous {
				Fields(path, tag, member, visit)
			} else if name != "" && name != "-" {
				Fields(path+"."+name, tag, member, visit)
			}
		}
	default:
		visit(path, value)
	}
}
