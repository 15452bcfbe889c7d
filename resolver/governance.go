package resolver

import "slices"

// A Depth is how much care a governed slice of work gets.
type Depth string

// The depths.
const (
	Lite          Depth = "lite"
	StandardDepth Depth = "standard"
	HighAssurance Depth = "high_assurance"
)

// Depths returns the depths, shallowest first.
func Depths() []Depth { return []Depth{Lite, StandardDepth, HighAssurance} }

// Rank returns the index of the depth in Depths, or -1 if it is not a depth.
func (d Depth) Rank() int { return slices.Index(Depths(), d) }

// A Policy is what effort.governance sets, with the defaults filled in.
type Policy struct {
	Enabled           bool
	DepthEffort       map[Depth]Effort // never lower at a greater depth
	MaxDepth          Depth
	MaxToolIterations int
	MaxRevisionLoops  int
}

// Governance returns the governance policy. The effort of each depth is limited by the ceiling, and then raised to at
// least that of the depth before it.
func (c *Config) Governance() Policy {
	personal, project, home := &c.personal.governance, &c.project.governance, &c.home.governance
	policy := Policy{
		Enabled:           firstSet(personal.enabled, project.enabled, home.enabled).Value,
		DepthEffort:       map[Depth]Effort{},
		MaxDepth:          firstSet(personal.maxDepth, project.maxDepth, home.maxDepth).or(HighAssurance),
		MaxToolIterations: firstSet(personal.maxToolIterations, project.maxToolIterations, home.maxToolIterations).or(3),
		MaxRevisionLoops:  firstSet(personal.maxRevisionLoops, project.maxRevisionLoops, home.maxRevisionLoops).or(2),
	}
	floor := Minimal
	for _, depth := range Depths() {
		if effort := c.Ceiling().Limit(c.depthEffort(depth)).Value; effort.Rank() > floor.Rank() {
			floor = effort
		}
		policy.DepthEffort[depth] = floor
	}
	return policy
}

func (c *Config) depthEffort(depth Depth) Sourced[Effort] {
	byDefault := []Effort{Low, High, XHigh}[depth.Rank()]
	return firstSet(
		c.personal.governance.depthEffort[depth],
		c.project.governance.depthEffort[depth],
		c.home.governance.depthEffort[depth],
		builtIn(byDefault),
	)
}

// warnOfFallingDepths warns of a depth whose configured effort is below that of a shallower depth, since an escalation
// would then lower the effort.
func (c *Config) warnOfFallingDepths() {
	used := c.Governance().DepthEffort
	for _, depth := range Depths() {
		asked := c.depthEffort(depth)
		if asked.Value.Rank() < used[depth].Rank() && asked.Source.File != "" {
			c.Warnings = append(c.Warnings, asked.Source.warning(
				"%s is below a shallower depth's %s, which is used instead; lower that one too", asked.Value, used[depth]))
		}
	}
}
