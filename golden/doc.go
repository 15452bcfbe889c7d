// Package golden holds the expected installed trees, under testdata/, and the
// tests that install through afero, read the files back and compare whole trees.
// After a change that is meant, run `go test ./golden -update` and read the diff.
package golden
