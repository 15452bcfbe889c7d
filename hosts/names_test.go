package hosts_test

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"gsd-install/hosts"
	"gsd-install/resolver"
)

// mayNameHosts reports whether the file, a slash-separated path in the checkout, may mention a particular host.
func mayNameHosts(file string) bool {
	for _, host := range hosts.IDs() {
		if strings.HasPrefix(file, "hosts/"+string(host)+"/") {
			return true
		}
	}
	return slices.ContainsFunc([]string{
		"hosts/hosts.go",            // the list
		"hosts/api/",                // the runtime that is an API, not a program
		"hosts/host/modelnames.go",  // a vendor's models share a name with its host
		"resolver/catalog.go",       // gsd-core's facts
		"templates/",                // a template's format is named after the host that reads it
		"hosts/internal/toollimit/", // a template names its tools as that format does
		"cmd/bench/",                // not part of the program
	}, func(place string) bool { return strings.HasPrefix(file, place) })
}

func TestNoCodeOutsideAHostsFolderNamesIt(t *testing.T) {
	name := regexp.MustCompile("(?i)" + strings.Join(resolver.Strings(hosts.IDs()), "|"))
	checkout := os.DirFS("..")
	checked := 0
	for _, file := range must(doublestar.Glob(checkout, "**/*.go")) {
		if mayNameHosts(file) || strings.HasSuffix(file, "_test.go") {
			continue
		}
		checked++
		source := must(fs.ReadFile(checkout, file))
		var words scanner.Scanner // it skips comments
		words.Init(token.NewFileSet().AddFile(file, 1, len(source)), source, nil, 0)
		for _, kind, word := words.Scan(); kind != token.EOF; _, kind, word = words.Scan() {
			if name.MatchString(word) {
				t.Errorf("%s names a host: %.80s", file, word)
			}
		}
	}
	if checked < 100 {
		t.Errorf("only %d files were checked", checked)
	}
}
