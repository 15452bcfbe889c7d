package decide

import (
	"cmp"
	"strings"

	"gsd-install/internal/hostdef"
	"gsd-install/resolver"
)

func (s subject) judge(effort Effort, request hostdef.Request) (State, Cause) {
	agent, wanted := s.agent, effort.Wanted
	byPolicy := Cause{Kind: ThePolicy, Source: effort.Source}
	hasIt := effort.ByLive || strings.EqualFold(agent.File.Effort, string(wanted.Written))
	isOutOfReach := !effort.ByLive && agent.Standing == OutOfReach
	switch {
	case request.Override.Key != "" && (request.Effort != wanted.Level || wanted.Level == ""):
		return Overridden, Cause{Kind: HostSetting, Source: request.Override}
	case wanted.Level == "":
		return LeftAlone, s.whatDecidesInstead(request)
	case !hasIt && agent.Lender != "" && wanted.Written == "":
		return Overridden, Cause{Kind: HostSetting, Source: resolver.Source{Key: agent.Lender}}
	case !hasIt && agent.Standing != OutOfReach:
		return Stale, byPolicy
	case isOutOfReach && effort.Sent != wanted.Level && wanted.Level != resolver.Inherit:
		_, answers := s.liveAnswer(Spawn{})
		return s.needingLive(answers, byPolicy)
	case wanted.Loss != "" || request.Loss != "":
		return NotApplied, Cause{Kind: CannotTake, Detail: cmp.Or(request.Loss, wanted.Loss)}
	case wanted.Level == resolver.Inherit && hasIt && hostdef.FallbackOf(request).IsSetting:
		return Overridden, Cause{Kind: HostSetting, Source: hostdef.FallbackOf(request).Source}
	case !hasIt && wanted.Level == resolver.Inherit:
		return NotApplied, Cause{Kind: CannotRemove}
	}
	return InStep, byPolicy
}

func (s subject) whatDecidesInstead(request hostdef.Request) Cause {
	switch {
	case request.Loss != "":
		return Cause{Kind: CannotTake, Detail: request.Loss}
	case s.agent.File.HasEffort:
		return Cause{Kind: ItsOwnEffort, Source: resolver.Source{File: cmp.Or(s.agent.Lender, s.agent.Path)}}
	}
	return Cause{Kind: HostsChoice, Source: hostdef.FallbackOf(request).Source}
}

// needingLive is for what the policy names, and has no file for us to set. wouldDo says that live would give it.
func (s subject) needingLive(wouldDo bool, byPolicy Cause) (State, Cause) {
	switch {
	case !wouldDo:
		return NotApplied, Cause{Kind: Unreachable}
	case s.host.Live == LiveHindered:
		return NeedsLive, Cause{Kind: LiveWillNotLoad}
	}
	return NeedsLive, byPolicy
}
