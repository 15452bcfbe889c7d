// Package shell quotes a word so that a shell takes it as it is.
package shell

import "strings"

// POSIXWord quotes for sh and its kin.
func POSIXWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// PowerShellWord quotes for PowerShell, which takes each of five characters for a single quote.
func PowerShellWord(text string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(text) + "'"
}
