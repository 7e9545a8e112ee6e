package compat_test

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/plainview"
	"example.com/plainview/internal/test/compat"
)

func TestSurfaceOfTheGoAPI(t *testing.T) {
	var facts []string
	for _, p := range typeCheck(t, "linux", "amd64", "./...") {
		if p.Name() == "main" || strings.Contains(p.Path(), "/internal/") || strings.Contains(p.Path(), "/plugins/") {
			continue
		}
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				facts = append(facts, describe(p.Name()+"."+name, object)...)
			}
		}
	}
	for _, fact := range facts {
		if strings.Contains(fact, "/internal/") {
			t.Errorf("the API shows an internal type: %s", fact)
		}
	}
	compat.Pin(t, "go", facts)
}

func describe(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		value := strings.ReplaceAll(object.Val().ExactString(), plainview.Version, "VERSION")
		return []string{fmt.Sprintf("%s const %s = %s", name, spell(object.Type()), value)}
	case *types.TypeName:
		if object.IsAlias() {
			return []string{name + " = " + spell(types.Unalias(object.Type()))}
		}
		return describeType(name, object.Type())
	}
	return []string{name + " " + spell(object.Type())}
}

func describeType(name string, typ types.Type) (facts []string) {
	switch under := typ.Underlying().(type) {
	case *types.Interface:
		// One fact, since a new method breaks whoever implements it.
		var methods []string
		for method := range under.Methods() {
			methods = append(methods, method.Name()+" "+spell(method.Type()))
		}
		return []string{fmt.Sprintf("%s interface { %s }", name, strings.Join(methods, "; "))}
	case *types.Struct:
		facts = append(describeFields(name, under), name+" struct")
	default:
		facts = []string{name + " type " + spell(under)}
	}
	// A value's methods are listed twice, so that a move to the pointer is noticed.
	for receiver, set := range map[string]types.Type{"value": typ, "pointer": types.NewPointer(typ)} {
		for method := range types.NewMethodSet(set).Methods() {
			if method.Obj().Exported() {
				facts = append(facts, fmt.Sprintf("%s.%s %s method %s", name, method.Obj().Name(), receiver, spell(method.Type())))
			}
		}
	}
	return facts
}

// describeFields includes the JSON tags, which pin the JSON of results and events.
func describeFields(name string, s *types.Struct) (facts []string) {
	for i, field := range slices.Collect(s.Fields()) {
		if field.Exported() {
			fact := fmt.Sprintf("%s.%s field %s", name, field.Name(), spell(field.Type()))
			if key, ok := reflect.StructTag(s.Tag(i)).Lookup("json"); ok {
				fact += fmt.Sprintf(" json:%q", key)
			}
			facts = append(facts, fact)
		}
		if inner, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() {
			facts = append(facts, describeFields(name, inner)...)
		}
	}
	return facts
}

// spell leaves out the names of parameters, on which no caller depends.
func spell(typ types.Type) string {
	if f, ok := typ.(*types.Signature); ok {
		typ = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(typ, func(p *types.Package) string {
		if strings.Contains(p.Path(), "/internal/") {
			return p.Path()
		}
		return p.Name()
	})
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for v := range tuple.Variables() {
		variables = append(variables, types.NewParam(v.Pos(), v.Pkg(), "", v.Type()))
	}
	return types.NewTuple(variables...)
}
