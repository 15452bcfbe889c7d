package usage

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gsd-install/cmd/gsd-install/internal/usage/prices"
	"gsd-install/hosts/logs"
	"gsd-install/resolver"
)

// changesIn describes the changes among spawns that have a letter each for their level. A capital is in another
// project.
func changesIn(letters string) (described []string) {
	var spawns []spawn
	for i, letter := range strings.Split(letters, "") {
		context := &logs.Context{Effort: resolver.Effort(strings.ToLower(letter)), Dir: fmt.Sprint(letter < "a")}
		spawns = append(spawns, spawn{Context: context, unixMilli: int64(i)})
	}
	policyOf := func(s spawn) Policy { return Policy{Project: s.Dir} }
	for _, c := range changesOf(Spender{}, spawns, periodsOf(spawns), policyOf) {
		described = append(described, fmt.Sprint(c.Before.Effort, c.Before.Spawns, c.After.Effort, c.After.Spawns))
	}
	return described
}

func TestWhatCountsAsAChange(t *testing.T) {
	for letters, want := range map[string]string{
		"hhhhh":                 "",
		"hhm":                   "h2m1",
		"hhhmmmll":              "h3m3 m3l2",
		"hhhhhmmmhmmmm":         "h5m7", // with a retry
		"hhxhhh":                "",
		"hhhhhmmmmmhhhhh":       "h5m5 m5h5",
		"hhhhhmmmmmh":           "h5m5",
		"hmhmhmhmhm":            "",
		"hmlhmlhml":             "",
		"hhhhhMMMMMhhhhhMMMMM":  "",
		"hmhmhmhhhhhmmmmmhmhmm": "",
	} {
		if got := strings.Join(changesIn(letters), " "); got != want {
			t.Errorf("%s has the changes %q, want %q", letters, got, want)
		}
	}
}

func TestAMoveIsFoundWhateverItsLengths(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, after := rapid.IntRange(1, 30).Draw(t, "before"), rapid.IntRange(1, 30).Draw(t, "after")
		got := changesIn(strings.Repeat("h", before) + strings.Repeat("m", after))
		if len(got) != 1 || got[0] != fmt.Sprint("h", before, "m", after) {
			t.Fatal(got)
		}
	})
}

func TestASpawnHasTheSettingOfItsFirstRequest(t *testing.T) {
	request := func(level resolver.Effort, unixMilli int64) Request {
		return Request{Context: &logs.Context{Agent: "a", Effort: level}, UnixMilli: unixMilli}
	}
	free := func(Request) (cost prices.Cost) { return cost }
	requests := []Request{request("high", 2), request("low", 1), request("max", 3)}
	spawns := spawnsBySpender(requests, free)[Spender{Agent: "a"}]
	if len(spawns) != 1 || spawns[0].Effort != "low" || spawns[0].unixMilli != 1 {
		t.Errorf("the spawns are %+v", spawns)
	}
}
