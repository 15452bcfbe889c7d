//go:build heavy

package cli

import "testing"

func TestAHugeRowOfADatabaseIsCountedAsUnread(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	s.writeDatabase(openCodeData+"opencode.db", `('0', 's', zeroblob(130000000)), `)
	if s.totals(2.5).Get("unread_lines").Int() != 1 {
		t.Error("the row is not counted as unread")
	}
}
