package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

// oneImport serves a single package, whatever is asked for.
type oneImport struct{ *types.Package }

func (i oneImport) Import(string) (*types.Package, error) { return i.Package, nil }

func compile(t *testing.T, path, source string, imported *types.Package) *types.Package {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := (&types.Config{Importer: oneImport{imported}}).Check(path, files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func TestOnlyAChangeThatBreaksACallerLosesAFact(t *testing.T) {
	const original = "type T struct{ A int }; func (T) M() {}; "
	const function = "func F(t *T) int { return 0 }"
	before := facts([]*types.Package{compile(t, "p", "package p; "+original+function, nil)})
	inner := compile(t, "p/internal/q", "package q; "+original, nil)
	for source, breaks := range map[string]bool{
		`import "p/internal/q"; type T = q.T; ` + function:             false,
		"type T struct{ A, B int }; func (T) M() {}; " + function:      false,
		original + "func F(renamed *T) int { return 0 }":               false,
		original + "func F(t T) int { return 0 }":                      true,
		"type T struct{ A int }; " + function:                          true,
		"type T struct{ A int }; func (*T) M() {}; " + function:        true,
		"type T struct{ A uint }; func (T) M() {}; " + function:        true,
		"type T struct{ A int; b []int }; func (T) M() {};" + function: true,
	} {
		after := facts([]*types.Package{compile(t, "p", "package p; "+source, inner)})
		lost := slices.DeleteFunc(slices.Clone(before), func(fact string) bool { return slices.Contains(after, fact) })
		if (len(lost) > 0) != breaks {
			t.Errorf("%s: lost %q", source, lost)
		}
	}
}
