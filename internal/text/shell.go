package text

import "strings"

// POSIXWord quotes for sh and its kin.
func POSIXWord(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

// PowerShellWord quotes for PowerShell, which takes each of five characters for a single quote.
func PowerShellWord(word string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
}
