package verify

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// checkEffort compares the effort on an agent's request with the wanted one. It returns the status, and the cause of
// any status but Proven. An agent passes on its request alone: what list predicted only helps to explain a failure.
func checkEffort(expected Expectation, got, session observation) (Status, string) {
	want := expected.Want
	sent := cmp.Or(got.effort, "no effort")
	if expected.AtMost != "" {
		if resolver.Effort(got.effort).Rank() > expected.AtMost.Rank() {
			return Mismatch, fmt.Sprintf("%s should run at %s at most, but the host sent %s",
				expected.Path, expected.AtMost, sent)
		}
		return Proven, ""
	}
	// If the effort could not be written at all, a request at the wanted level is a coincidence.
	couldBeWritten := want.Written != "" || want.Loss == ""
	if got.effort == string(want.Level) && couldBeWritten {
		return Proven, ""
	}
	if want.Level == resolver.Inherit && passesAsInherit(expected, got, session) {
		return Proven, ""
	}

	if checkPrediction(expected, got, session) != "" {
		return Mismatch, fmt.Sprintf("%s should run at %s, but the host sent %s%s",
			expected.Path, want.Level, sent, expected.faultClause())
	}
	if expected.Overridden != "" {
		return Overridden, expected.Overridden
	}
	isPredictedWithNoRemedy := expected.Predicted != "" && expected.Remedy == ""
	if want.Loss != "" && (expected.isUpToDate() || isPredictedWithNoRemedy) {
		return NotApplied, want.Loss
	}
	if !expected.isUpToDate() {
		return Mismatch, fmt.Sprintf("%s says %s, but the config gives %s; %s",
			expected.Path, cmp.Or(expected.File.Effort, "no effort"), cmp.Or(string(want.Written), "none"),
			cmp.Or(expected.Remedy, "run effort-sync"))
	}
	return Mismatch, fmt.Sprintf("%s is as the config wants, but the host sent %s%s",
		expected.Path, sent, expected.faultClause())
}

// passesAsInherit reports whether the request is acceptable for an agent that should have no effort of its own.
func passesAsInherit(expected Expectation, got, session observation) bool {
	if expected.IsLeftAlone && expected.Overridden == "" {
		return true
	}
	if got.effort == session.effort || got.effort == "" {
		return true
	}
	// A host passes the session's level on only to an agent on the same model. Another model gets its own default.
	return expected.isUpToDate() && got.model != session.model
}

// isUpToDate reports whether the agent's file has the wanted effort, or does not need it because live supplies it.
func (e Expectation) isUpToDate() bool {
	return e.File.Effort == string(e.Want.Written) || e.Live
}

// faultClause returns a clause to append to a cause if the agent's file has a known fault, and "" otherwise.
func (e Expectation) faultClause() string {
	if e.File.Fault == nil {
		return ""
	}
	return "; " + e.File.Fault.Error()
}

// checkModel returns a message if the request went to a model other than the wanted one, and "" otherwise.
func (s *sandbox) checkModel(expected Expectation, got, session observation) string {
	want := expected.WantModel
	if want.IsInherit() {
		want = resolver.Model(session.model)
	}
	sent := resolver.Model(got.model)
	if want == "" || host.IsModel(s.Host, want, sent) {
		return ""
	}
	if expected.AliasMeans != "" && host.IsModel(s.Host, expected.AliasMeans, sent) {
		return ""
	}
	message := fmt.Sprintf("%s should run on %s, but the host sent it to %s", expected.Path, want, sent)
	if expected.ModelRemedy != "" {
		message += "; " + expected.ModelRemedy
	}
	return message
}

// checkPrediction returns a message if the host did not do what list predicted, and "" otherwise.
func checkPrediction(expected Expectation, got, session observation) string {
	actual := NoSpawn
	if got.hasRequest {
		actual = cmp.Or(got.effort, string(host.Nothing))
	}
	if expected.Predicted == "" || expected.Predicted == actual || expected.Predicted == string(host.Unknown) {
		return ""
	}
	if got.hasRequest {
		follows := host.Follows(expected.Predicted)
		if follows == host.ModelsDefault {
			return "" // list did not know the default, so any level fits
		}
		isAtCeiling := got.effort == string(expected.AtMost)
		if follows == host.TheSession && (got.follows(session) || isAtCeiling) {
			return ""
		}
	}
	return fmt.Sprintf("list was wrong about this setup: it predicted %s, and the wire had %s", expected.Predicted, actual)
}

// follows reports whether the request is consistent with an agent that follows the session. If the session has no level
// to pass on, an agent on another model may run at that model's default.
func (o observation) follows(session observation) bool {
	if o.effort == session.effort {
		return true
	}
	return session.effort == "" && o.model != session.model
}

// whyRefused returns the cause to report for an agent that the host refused to spawn. It prefers a problem that is
// already known, then a message of the host that names the agent's file, and last the result of the spawn call.
func (s *sandbox) whyRefused(expected Expectation, refusal string, printed output) string {
	if expected.Problem != nil {
		return fmt.Sprintf("%s: %v", expected.Path, expected.Problem)
	}
	message := fmt.Sprintf("%.200s", oneLine(refusal))
	name := string(filepath.Separator) + filepath.Base(expected.Path)
	for _, complaint := range s.Host.Probe.Complaints(printed.stdout) {
		if strings.Contains(complaint, name) {
			message = strings.ReplaceAll(oneLine(complaint), s.staged.StagedPath(expected.Path), expected.Path)
			break
		}
	}
	return fmt.Sprintf("%s did not spawn%s; the host said: %.600s", expected.Path, expected.faultClause(), message)
}

// oneLine trims the text, and replaces each run of white space in it with one space.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
