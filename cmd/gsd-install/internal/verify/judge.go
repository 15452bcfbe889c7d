package verify

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"gsd-install/hosts/host"
	"gsd-install/resolver"
)

// judge passes an agent by its request alone. What we expected only names the cause of a failure.
func judge(agent Expectation, seen, session sighting) (Status, string) {
	want, file, got := agent.Want, agent.File, cmp.Or(seen.effort, "no effort")
	inStep := file.Effort == string(want.Written) || agent.Live
	// A host hands the session's level down only to the same model, and another takes its own.
	hasNone := agent.IsLeftAlone && agent.Overridden == "" || seen.effort == session.effort || seen.effort == "" ||
		inStep && seen.model != session.model
	switch {
	case agent.AtMost != "" && resolver.Effort(seen.effort).Rank() > agent.AtMost.Rank():
		return Mismatch, fmt.Sprintf("%s should run at %s at most, but the host sent %s", agent.Path, agent.AtMost, got)
	case agent.AtMost != "", seen.effort == string(want.Level) && (want.Written != "" || want.Loss == ""),
		want.Level == resolver.Inherit && hasNone:
		return Proven, ""
	case surprise(agent, seen, session) != "":
		return Mismatch, fmt.Sprintf(
			"%s should run at %s, but the host sent %s%s",
			agent.Path,
			want.Level,
			got,
			faultOf(agent),
		)
	case agent.Overridden != "":
		return Overridden, agent.Overridden
	case want.Loss != "" && (inStep || agent.Predicted != "" && agent.Remedy == ""):
		return NotApplied, want.Loss
	case !inStep:
		return Mismatch, fmt.Sprintf("%s says %s, but the config gives %s; %s",
			agent.Path, cmp.Or(file.Effort, "no effort"), cmp.Or(string(want.Written), "none"),
			cmp.Or(agent.Remedy, "run effort-sync"))
	}
	return Mismatch, fmt.Sprintf("%s is as the config wants, but the host sent %s%s", agent.Path, got, faultOf(agent))
}

// modelFault says how the request's model differs from the wanted one, or gives "".
func (s *sandbox) modelFault(agent Expectation, seen, session sighting) string {
	want, sent := agent.WantModel, resolver.Model(seen.model)
	if want.IsInherit() {
		want = resolver.Model(session.model)
	}
	if want == "" || host.IsModel(s.Host, want, sent) ||
		agent.AliasMeans != "" && host.IsModel(s.Host, agent.AliasMeans, sent) {
		return ""
	}
	fault := fmt.Sprintf("%s should run on %s, but the host sent it to %s; %s", agent.Path, want, sent, agent.ModelRemedy)
	return strings.TrimSuffix(fault, "; ")
}

// surprise says how the wire differs from what list foretold, or gives "".
func surprise(agent Expectation, seen, session sighting) string {
	got := cmp.Or(seen.effort, string(host.Nothing))
	if !seen.seen {
		got = NoSpawn
	}
	follows := host.Follows(agent.Predicted)
	isRight := agent.Predicted == "" || agent.Predicted == got || seen.seen && follows == host.ModelsDefault ||
		seen.seen && follows == host.TheSession && (seen.follows(session) || seen.effort == string(agent.AtMost))
	if isRight {
		return ""
	}
	return fmt.Sprintf("list was wrong about this setup: it foretold %s, and the wire had %s", agent.Predicted, got)
}

// follows allows for a session with no level to hand down, beside which another model takes its own default.
func (s sighting) follows(session sighting) bool {
	return s.effort == session.effort || session.effort == "" && s.model != session.model
}

func faultOf(agent Expectation) string {
	if agent.File.Fault == nil {
		return ""
	}
	return "; " + agent.File.Fault.Error()
}

func (s *sandbox) whyRefused(agent Expectation, refusal string, printed output) string {
	if agent.Problem != nil {
		return fmt.Sprintf("%s: %v", agent.Path, agent.Problem)
	}
	said := fmt.Sprintf("%.200s", strings.Join(strings.Fields(refusal), " "))
	name := string(filepath.Separator) + filepath.Base(agent.Path)
	for _, complaint := range s.Host.Probe.Complaints(printed.stdout) {
		if strings.Contains(complaint, name) {
			said = strings.ReplaceAll(strings.Join(strings.Fields(complaint), " "), s.staged.Place(agent.Path), agent.Path)
			break
		}
	}
	return fmt.Sprintf("%s did not spawn%s; the host said: %.600s", agent.Path, faultOf(agent), said)
}
