package testkit

import (
	"flag"
	"strconv"
)

// Cases returns how many generated cases a slow test runs: the second number with the build tag heavy, else the first.
func Cases(quick, heavy int) int {
	if isHeavy {
		return heavy
	}
	return quick
}

// SeedProperties makes rapid run the same cases every time, so many for each property. Call it from TestMain. The flags
// -rapid.seed and -rapid.checks still choose others.
func SeedProperties(cases int) {
	Must(0, flag.Set("rapid.seed", "443"))
	Must(0, flag.Set("rapid.nofailfile", "true"))
	Must(0, flag.Set("rapid.checks", strconv.Itoa(cases)))
}
