// Command exported prints what a program can rely on in the module of the working folder, one fact a line.
// `.ci/api` checks that each line of a release is still printed.
//
// A type goes by the name that callers know it by, so one that moves into an internal package and leaves an alias
// behind is unchanged. apidiff reports that as a break.
package main

import (
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

func main() {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		fmt.Fprintln(os.Stderr, "exported: the module does not compile", err)
		os.Exit(1)
	}
	var public []*types.Package
	for _, p := range loaded {
		if p.Name != "main" && !strings.Contains(p.PkgPath+"/", "/internal/") {
			public = append(public, p.Types)
		}
	}
	fmt.Println(strings.Join(facts(public), "\n"))
}

// A listing gathers facts.
type listing struct {
	lines []string
	// publicNames has, for each exported type, the name that a caller writes.
	publicNames map[*types.TypeName]string
}

func facts(public []*types.Package) []string {
	l := listing{publicNames: map[*types.TypeName]string{}}
	var exported []types.Object
	for _, p := range public {
		for _, name := range p.Scope().Names() {
			if object := p.Scope().Lookup(name); object.Exported() {
				exported = append(exported, object)
			}
		}
	}
	for _, object := range exported {
		if named, isNamed := types.Unalias(object.Type()).(*types.Named); isNamed && isType(object) {
			l.publicNames[named.Obj()] = fullName(object)
		}
	}
	for _, object := range exported {
		l.addObject(object)
	}
	slices.Sort(l.lines)
	return slices.Compact(l.lines)
}

func isType(object types.Object) bool {
	_, is := object.(*types.TypeName)
	return is
}

func fullName(object types.Object) string { return object.Pkg().Path() + "." + object.Name() }

func (l *listing) add(words ...string) { l.lines = append(l.lines, strings.Join(words, " ")) }

func (l *listing) addObject(object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		l.add("const", fullName(object), l.spell(object.Type()), object.Val().ExactString())
	case *types.Var:
		l.add("var", fullName(object), l.spell(object.Type()))
	case *types.Func:
		l.add("func", fullName(object), l.spell(object.Type()))
	case *types.TypeName:
		l.addType(fullName(object), types.Unalias(object.Type()))
	}
}

func (l *listing) addType(name string, t types.Type) {
	if types.Comparable(t) {
		l.add("type", name, "is comparable")
	}
	if fields, isStruct := t.Underlying().(*types.Struct); isStruct {
		l.add("type", name, "struct")
		l.addFields(name, fields)
	} else {
		l.add("type", name, l.spell(t.Underlying()))
	}
	for receiver, set := range map[string]types.Type{name: t, "*" + name: types.NewPointer(t)} {
		for method := range types.NewMethodSet(set).Methods() {
			if method.Obj().Exported() {
				l.add("method", receiver, method.Obj().Name(), l.spell(method.Type()))
			}
		}
	}
}

func (l *listing) addFields(name string, fields *types.Struct) {
	for i := range fields.NumFields() {
		field := fields.Field(i)
		if field.Exported() {
			l.add("field", name, field.Name(), l.spell(field.Type()), fields.Tag(i))
		}
		if promoted, isStruct := field.Type().Underlying().(*types.Struct); isStruct && field.Embedded() {
			l.addFields(name+" through "+field.Name(), promoted)
		}
	}
}

// spell writes a type without the names of parameters, which no caller depends on.
func (l *listing) spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name, isPublic := l.publicNames[t.Obj()]
		if !isPublic {
			name, _, _ = strings.Cut(t.String(), "[")
		}
		for argument := range t.TypeArgs().Types() {
			name += "[" + l.spell(argument) + "]"
		}
		return name
	case *types.Pointer:
		return "*" + l.spell(t.Elem())
	case *types.Slice:
		return "[]" + l.spell(t.Elem())
	case *types.Map:
		return "map[" + l.spell(t.Key()) + "]" + l.spell(t.Elem())
	case *types.Signature:
		return fmt.Sprintf("func(%s; variadic %t) (%s)", l.spellAll(t.Params()), t.Variadic(), l.spellAll(t.Results()))
	case *types.Interface:
		var methods []string
		for method := range t.Methods() {
			methods = append(methods, method.Name()+" "+l.spell(method.Type()))
		}
		return "interface{" + strings.Join(methods, "; ") + "}"
	default:
		return t.String()
	}
}

func (l *listing) spellAll(tuple *types.Tuple) string {
	var spelled []string
	for variable := range tuple.Variables() {
		spelled = append(spelled, l.spell(variable.Type()))
	}
	return strings.Join(spelled, ", ")
}
