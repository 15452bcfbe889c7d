package host_test

import (
	"math"
	"testing"
	"time"

	"gsd-install/hosts/host"
)

func TestOnlyABelievableWindowThatIsStillOpenCounts(t *testing.T) {
	now := time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC)
	tomorrow := now.AddDate(0, 0, 1)
	usual := host.Window{PercentUsed: 0, ResetsAt: tomorrow}
	for window, counts := range map[host.Window]bool{
		{PercentUsed: 86, ResetsAt: tomorrow}:                           true,
		{PercentUsed: 104, ResetsAt: now.AddDate(0, 1, 0)}:              true,
		{PercentUsed: 86, ResetsAt: now}:                                false,
		{PercentUsed: 86, ResetsAt: time.Unix(tomorrow.UnixMilli(), 0)}: false,
		{PercentUsed: math.Inf(1), ResetsAt: tomorrow}:                  false,
		{PercentUsed: -1, ResetsAt: tomorrow}:                           false,
	} {
		_, isAloneEnough := host.Quota{window}.Fullest(now)
		fullest, exists := host.Quota{usual, window, usual}.Fullest(now)
		if isAloneEnough != counts || !exists || (fullest == window) != counts {
			t.Errorf("%+v: alone it counts: %t; the fullest is %+v", window, isAloneEnough, fullest)
		}
	}
}
