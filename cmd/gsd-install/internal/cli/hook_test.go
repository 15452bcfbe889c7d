//go:build unix || heavy

package cli

import (
	"testing"
	"time"
)

func TestAHookWhoseQuestionNeverEndsGivesUp(t *testing.T) {
	t.Parallel()
	s := newScratch(t)
	hook := s.command("hook", "claude")
	stdin := must(hook.StdinPipe())
	rescue := time.AfterFunc(time.Minute, func() { _ = stdin.Close() })
	answer, err := hook.Output()
	if wasInTime := rescue.Stop(); !wasInTime || err != nil || len(answer) > 0 {
		t.Errorf("the hook answered %q, %v; it ended by itself: %t", answer, err, wasInTime)
	}
}
