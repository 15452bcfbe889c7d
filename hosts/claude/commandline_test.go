package claude

import (
	"strings"
	"testing"
)

func FuzzALineThatWritesIsNeverUsable(f *testing.F) {
	f.Add("git -C x diff HEAD | head -5")
	f.Fuzz(func(t *testing.T, line string) {
		if obstacle, _ := judgeCommand("echo > x\n" + line); obstacle == "" {
			t.Errorf("%q hides a write", line)
		}
		if _, sawDiff := judgeCommand(line); sawDiff && !strings.Contains(line, "d") {
			t.Errorf("%q is taken for a diff", line)
		}
	})
}
