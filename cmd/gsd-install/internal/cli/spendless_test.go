//go:build heavy || external

package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"gsd-install/internal/text"
)

// walkToSpendLess checks the guide's output. The output of verify is checked only if verifyFlags name a real host.
func walkToSpendLess(s *scratch, verifyFlags ...string) {
	const page = "docs/spend-less.md"
	s.toTune("")
	s.remove("work/.claude")
	logSpawns(s, "", "medium", 1, 48_000)
	for i := range 32 {
		id := fmt.Sprintf("a%02d", i)
		reply := strings.NewReplacer(loggedAt, time.Now().Format(time.RFC3339), `"sessionId"`,
			`"cwd":`+string(text.JSON(s.path("work")))+`,"sessionId"`).Replace(claudeReply(id, "Explore", id, "medium", 3_900))
		if i < 3 {
			reply = strings.Replace(reply, `"usage"`, `"content":[{"type":"tool_use","name":"WebFetch"}],"usage"`, 1)
		}
		s.logSpawn(id, "work", "", reply)
	}
	checkExamples(s.t, page, func(args []string) (string, bool) {
		if args[0] != "verify" {
			output := regexp.MustCompile(`(trials/\w+|-\d)-[0-9a-f]{8,}`).ReplaceAllString(s.example(args), "$1-ID")
			return regexp.MustCompile(`\b\ds\b`).ReplaceAllString(output, "0s"), true
		}
		if len(verifyFlags) == 0 {
			return "", false
		}
		return s.example(append(args, verifyFlags...)), true
	})
}

func TestTheWalkToSpendLessIsReal(t *testing.T) { walkToSpendLess(newScratch(t)) }
