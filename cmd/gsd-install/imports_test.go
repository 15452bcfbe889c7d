package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"gsd-install/internal/testkit"
)

// topFolders lists the folders from the top down. A package may import from its own folder and from those below it.
func topFolders() []string {
	return []string{"cmd", "golden", "generator", "hosts", "templates", "resolver", "internal"}
}

// features lists the packages of cmd/gsd-install/internal in the same way.
func features() []string {
	return []string{"cli", "tune", "run", "verify", "usage", "edit", "agents", "workspace"}
}

// mayImport reports whether a package may import another. Both paths are relative to the module.
func mayImport(importer, imported string) bool {
	const ownPackages = "cmd/gsd-install/internal/"
	order := topFolders()
	if strings.HasPrefix(importer, ownPackages) && strings.HasPrefix(imported, ownPackages) {
		order = features()
		importer = strings.TrimPrefix(importer, ownPackages)
		imported = strings.TrimPrefix(imported, ownPackages)
	}
	from, _, _ := strings.Cut(importer, "/")
	to, _, _ := strings.Cut(imported, "/")
	return slices.Contains(order, from) && slices.Index(order, from) <= slices.Index(order, to)
}

func TestMayImport(t *testing.T) {
	for _, c := range []struct {
		importer, imported string
		want               bool
	}{
		{"generator/store", "internal/text", true},
		{"generator", "generator/store", true},
		{"internal/text", "resolver", false},
		{"hosts/claude", "generator/store", false},
		{"cmd/gsd-install/internal/edit", "cmd/gsd-install/internal/workspace", true},
		{"cmd/gsd-install/internal/agents", "cmd/gsd-install/internal/edit", false},
		{"unlisted", "internal/text", false},
		{"hosts", "unlisted", false},
	} {
		if got := mayImport(c.importer, c.imported); got != c.want {
			t.Errorf("mayImport(%q, %q) = %t", c.importer, c.imported, got)
		}
	}
}

func TestImportsGoOnlyDownward(t *testing.T) {
	const testkitDir = "internal/testkit"
	checkout, imports := os.DirFS("../.."), 0
	for _, file := range testkit.Must(doublestar.Glob(checkout, "**/*.go")) {
		if strings.HasSuffix(file, "_test.go") || path.Dir(file) == testkitDir {
			continue
		}
		source := testkit.Must(fs.ReadFile(checkout, file))
		parsed := testkit.Must(parser.ParseFile(token.NewFileSet(), file, source, parser.ImportsOnly))
		for _, spec := range parsed.Imports {
			imported, isOurs := strings.CutPrefix(testkit.Must(strconv.Unquote(spec.Path.Value)), "gsd-install/")
			if !isOurs {
				continue
			}
			imports++
			if imported == testkitDir || !mayImport(path.Dir(file), imported) {
				t.Errorf("%s must not import %s", file, imported)
			}
		}
	}
	if imports < 100 {
		t.Errorf("only %d imports were checked", imports)
	}
}
