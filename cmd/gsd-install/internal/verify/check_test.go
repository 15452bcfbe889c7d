package verify

import (
	"testing"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

func TestAnotherModelMayUseItsDefaultOnlyIfTheSessionHasNoLevel(t *testing.T) {
	expected := Expectation{Predicted: string(host.TheSession)}
	got := observation{hasRequest: true, effort: "medium", model: "small"}
	for session, isWrong := range map[observation]bool{
		{model: "large"}:                   false,
		{model: "large", effort: "medium"}: false,
		{model: "large", effort: "high"}:   true,
		{model: "small"}:                   true,
	} {
		if message := checkPrediction(expected, got, session); (message != "") != isWrong {
			t.Errorf("beside %+v: %q", session, message)
		}
	}
}

func TestCheckEffort(t *testing.T) {
	high := host.Fit{Level: resolver.High, Written: resolver.High}
	inherit, lost := host.Fit{Level: resolver.Inherit}, host.Fit{Level: resolver.High, Loss: "no model"}
	for _, c := range []struct {
		want        host.Fit
		inFile, got string
		status      Status
	}{
		{high, "high", "high", Proven},
		{high, "high", "medium", Mismatch},
		{high, "low", "low", Mismatch},
		{high, "high", "", Mismatch},
		{inherit, "", "medium", Proven},
		{inherit, "", "", Proven},
		{inherit, "", "max", Mismatch},
		{inherit, "low", "low", Mismatch},
		{lost, "", "", NotApplied}, {lost, "", "high", NotApplied}, {lost, "high", "low", Mismatch},
	} {
		status, cause := checkEffort(
			Expectation{Want: c.want, File: host.File{Effort: c.inFile}},
			observation{hasRequest: true, effort: c.got},
			observation{effort: "medium"},
		)
		if status != c.status || (cause == "") != (status == Proven) {
			t.Errorf("%+v: got %s (%s)", c, status, cause)
		}
	}
}
