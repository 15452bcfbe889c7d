package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"
)

// passesOn is a check that passes on the Nth try in its working folder.
func passesOn() {
	tries, err := os.ReadFile("tries")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		panic(err)
	}
	tries = append(tries, '.')
	must(0, os.WriteFile("tries", tries, 0o644))
	fmt.Println("check", len(tries))
	if len(tries) < must(strconv.Atoi(os.Args[1])) {
		os.Exit(1)
	}
}

// cmpPaths is cmpenv for output with paths in it, whichever separator they have.
func cmpPaths(ts *testscript.TestScript, _ bool, args []string) {
	want := strings.ReplaceAll(ts.ReadFile(args[1]), "$WORK", ts.Getenv("WORK"))
	slashes := strings.NewReplacer(`\\`, "/", `\`, "/") // JSON doubles a backslash
	if diff := cmp.Diff(slashes.Replace(want), slashes.Replace(ts.ReadFile(args[0]))); diff != "" {
		ts.Fatalf("(-%s +%s)\n%s", args[1], args[0], diff)
	}
}

func copyTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// sameTree compares the files of two homes, apart from their configs and histories.
func sameTree(ts *testscript.TestScript, _ bool, args []string) {
	read := func(home string) map[string]string {
		files := map[string]string{}
		ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(home)), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasPrefix(name, ".gsd/") && !isState(name) {
				files[name] = ts.ReadFile(filepath.Join(home, name))
			}
			return err
		}))
		return files
	}
	if diff := cmp.Diff(read(args[0]), read(args[1])); diff != "" {
		ts.Fatalf("%s", diff)
	}
}

// writeQuoted takes a file's name and its content, each with Go's escapes.
func writeQuoted(ts *testscript.TestScript, _ bool, args []string) {
	name := ts.MkAbs(must(strconv.Unquote(`"` + args[0] + `"`)))
	ts.Check(os.MkdirAll(filepath.Dir(name), 0o755))
	ts.Check(os.WriteFile(name, []byte(must(strconv.Unquote(`"`+args[1]+`"`))), 0o644))
}

// writeMany fills a folder with 50 templates whose headers are not quite YAML.
func writeMany(ts *testscript.TestScript, _ bool, args []string) {
	for i := range 50 {
		name := fmt.Sprint("a", i+1)
		writeQuoted(ts, false, []string{args[0] + "/" + name + ".md", `---\nname: ` + name + `\ndescription: a: b\n---\nx\n`})
	}
}

func isEmptyFolder(ts *testscript.TestScript, _ bool, args []string) {
	if left := must(os.ReadDir(ts.MkAbs(args[0]))); len(left) > 0 {
		ts.Fatalf("%s holds %v", args[0], left)
	}
}
