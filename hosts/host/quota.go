package host

import (
	"time"

	"github.com/tidwall/gjson"
)

// A Quota is a reading of the windows of the user's plan, such as five hours and a week. It is empty if there is none.
type Quota []Window

// A Window is one period for which the plan limits use.
type Window struct {
	PercentUsed float64
	// ResetsAt is the zero time if the reading does not say.
	ResetsAt time.Time
}

// UnmarshalJSON reads the list that one of our scripts passes on from its host. It never fails, because a reading that
// cannot be understood must not cost the spawn the rest of its answer.
func (q *Quota) UnmarshalJSON(data []byte) error {
	for _, window := range gjson.ParseBytes(data).Array() {
		if used := window.Get("percentUsed"); used.Type == gjson.Number {
			*q = append(*q, Window{PercentUsed: used.Num, ResetsAt: window.Get("resetsAt").Time()})
		}
	}
	return nil
}

// isOpen reports whether the window is known not to have reset. Figures that no plan could have say nothing, so that a
// broken reading cannot hold the saver on.
func (w Window) isOpen(now time.Time) bool {
	const mostPercent = 1000 // a plan can be overdrawn
	isBelievable := w.PercentUsed >= 0 && w.PercentUsed <= mostPercent && w.ResetsAt.Before(now.AddDate(1, 0, 0))
	return isBelievable && w.ResetsAt.After(now)
}

// Fullest returns the most used of the windows that are known not to have reset, and reports whether there is one.
func (q Quota) Fullest(now time.Time) (fullest Window, exists bool) {
	for _, window := range q {
		if window.isOpen(now) && (!exists || window.PercentUsed > fullest.PercentUsed) {
			fullest, exists = window, true
		}
	}
	return fullest, exists
}
