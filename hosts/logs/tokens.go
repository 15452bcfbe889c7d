package logs

import "github.com/tidwall/gjson"

// Tokens has a request's token counts. They mean the same on every host: Input excludes the cached tokens, and Output
// includes Reasoning.
type Tokens struct {
	Input      int64 `json:"input"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	Output     int64 `json:"output"`
	Reasoning  int64 `json:"reasoning"`
}

// Add adds each of other's counts to t.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.CacheRead += other.CacheRead
	t.CacheWrite += other.CacheWrite
	t.Output += other.Output
	t.Reasoning += other.Reasoning
}

// WithoutCache returns t with the cached tokens subtracted from Input, for a host whose input count includes them.
func WithoutCache(t Tokens) Tokens {
	t.Input = max(t.Input-t.CacheRead-t.CacheWrite, 0)
	return t
}

// maxCount is the most tokens of one class that a log may claim. It keeps sums from overflowing.
const maxCount = 1e12

// TokenKeys has the key of each count in a host's usage object.
type TokenKeys struct {
	Input, CacheRead, CacheWrite, Output, Reasoning string
	// Details is the key of the nested object that has the reasoning count, if that is nested.
	Details string
}

// Read returns the counts in a usage object, in a single pass over it. It reports false if the input or the output
// count is missing, or if any count is neither null nor a non-negative number.
func (k TokenKeys) Read(usage gjson.Result) (tokens Tokens, ok bool) {
	var hasInput, hasOutput, isMalformed bool
	count := func(value gjson.Result) int64 {
		isCount := value.Type == gjson.Number && value.Num >= 0 && value.Num <= maxCount
		if !isCount && value.Type != gjson.Null {
			isMalformed = true
		}
		return value.Int()
	}
	for key, value := range usage.ForEach {
		switch key.Str {
		case k.Input:
			tokens.Input = count(value)
			hasInput = value.Type == gjson.Number
		case k.Output:
			tokens.Output = count(value)
			hasOutput = value.Type == gjson.Number
		case k.CacheRead:
			tokens.CacheRead = count(value)
		case k.CacheWrite:
			tokens.CacheWrite = count(value)
		case k.Reasoning:
			tokens.Reasoning = count(value)
		case k.Details:
			tokens.Reasoning = count(value.Get(k.Reasoning))
		}
	}
	return tokens, hasInput && hasOutput && !isMalformed
}

// Billing has what affects a record's price, apart from its model and its Tokens.
type Billing struct {
	// Logged is the cost in dollars that the host itself calculated, or 0 if it logs none.
	Logged float64
	// HourWrites is how many of the CacheWrite tokens are cached for an hour, which has its own price.
	HourWrites int32
	// Prompt is the size that decides whether long-context prices apply. If it is 0, [TotalInput] is used.
	Prompt int32
	// Requests is the number of requests in a record that sums several. It is 0 for a single request.
	Requests int32
	// Searches is the number of web searches.
	Searches int16
	Speed    Speed
	// IsRegional reports whether the request had to be served within the United States.
	IsRegional bool
}

// A Speed is the service tier of a request. Each has its own price.
type Speed uint8

// The speeds.
const (
	Standard Speed = iota
	Fast
	Priority
	Flex
)

// TotalInput returns the number of input tokens, whether cached or not.
func TotalInput(t Tokens) int64 { return t.Input + t.CacheRead + t.CacheWrite }
