package testkit

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMustStopsAtAnError(t *testing.T) {
	failure := errors.New("failure")
	defer func() {
		if got, _ := recover().(error); !errors.Is(got, failure) {
			t.Errorf("the panic is %v", got)
		}
	}()
	Must(0, failure)
}

func TestASeededPropertyRunsTheSameCasesAgain(t *testing.T) {
	const cases = 7
	SeedProperties(cases)
	draw := func() (drawn []int) {
		rapid.Check(t, func(t *rapid.T) { drawn = append(drawn, rapid.Int().Draw(t, "n")) })
		return drawn
	}
	if first, second := draw(), draw(); len(first) != cases || !slices.Equal(first, second) {
		t.Errorf("first %v, and then %v", first, second)
	}
}
