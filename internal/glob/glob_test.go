package glob

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"testing"
)

func randomText(random *rand.Rand, pieces ...string) string {
	text := ""
	for range random.IntN(6) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

func TestMatchingAgreesWithPathMatchAndTheIndexMissesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 43))
	matched := 0
	for range 200_000 {
		pattern := randomText(random, "a", "b", "*a", "b*", "?", "[ab]", "[^a]", "[!a]", "{", "}", ",", `\*`, "é")
		name := randomText(random, "a", "b", "!", "{", "}", ",", "*", "é")
		want, _ := path.Match(pattern, name)
		if MatchPath(pattern, name) != want || MatchName(pattern, name) != want {
			t.Fatalf("%q on %q: want %t", pattern, name, want)
		}
		if want && !slices.Contains(NewIndex([]string{pattern, "a*"}).Candidates(name), pattern) {
			t.Fatalf("the index misses %q for %q", pattern, name)
		}
		if want {
			matched++
		}
	}
	if matched < 1000 {
		t.Errorf("only %d pairs matched", matched)
	}
}

func TestSlashes(t *testing.T) {
	if !MatchName("UI*er", "UI/UX Designer") || MatchPath("a*c", "a/b/c") || !MatchPath("a/**/d", "a/b/c/d") {
		t.Error("* must cross a slash in a name only, and ** in a path")
	}
}

func TestAThousandPatternsLeaveAFewCandidates(t *testing.T) {
	var patterns []string
	for i := range 1000 {
		patterns = append(patterns, fmt.Sprintf("agent-*-team%d-*", i))
	}
	if found := NewIndex(patterns).Candidates("agent-x-team77-y"); len(found) != 1 {
		t.Errorf("candidates: %q", found)
	}
}
