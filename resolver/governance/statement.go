package governance

import (
	"fmt"
	"strings"

	"gsd-install/resolver"
)

// Statement returns the contract as a short markdown section for the end of a prompt. It names no effort level, so it
// stays correct when the levels change.
func Statement(policy resolver.Policy) string {
	depths := resolver.Strings(resolver.Depths()[:policy.MaxDepth.Rank()+1])
	return fmt.Sprintf(
		`## Effort governance

Quality is the floor: never trade correctness, evidence or safety for speed or tokens.
Start at the least depth that fits the task (%s). Move one step at a time, and name the signal each time.
Where signals conflict, the earlier line wins.

- Always go deeper on %s.
- Go deeper, before any thought of doing less, on %s.
- Go deeper on %s only if it blocks quality.
- Do less on %s only if no blocking risk remains.

Stop and ask a human before %s. More reasoning is no substitute for their decision.
Where the user's wishes conflict, the order is: %s.
Your budget is %d tool iterations and %d revision loops for each slice of work. `+
			`When it is spent, stop and say what is unfinished.
End by giving your stop reason: %s.
`,
		strings.Join(depths, ", "),
		joinWithOr(alwaysEscalate()),
		joinWithOr(escalateBeforeDeescalate()),
		joinWithOr(conditionalEscalation()),
		joinWithOr(deescalationSignals()),
		joinWithOr(humanActions()),
		strings.Join(resolver.Strings(intents()), ", "),
		policy.MaxToolIterations,
		policy.MaxRevisionLoops,
		joinWithOr(stopReasons()),
	)
}
