// Package golden has the golden-file tests of install. They install into an in-memory filesystem, and compare the whole
// tree with the expected one under testdata/. After an intended change, run `go test ./golden -update` and read the
// diff.
package golden
