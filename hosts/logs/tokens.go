package logs

import "github.com/tidwall/gjson"

// Tokens are counted alike on every host: Input leaves out the cache, and Output includes Reasoning.
type Tokens struct {
	Input      int64 `json:"input"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
	Output     int64 `json:"output"`
	Reasoning  int64 `json:"reasoning"`
}

// Add adds other to the tokens.
func (t *Tokens) Add(other Tokens) {
	t.Input += other.Input
	t.CacheRead += other.CacheRead
	t.CacheWrite += other.CacheWrite
	t.Output += other.Output
	t.Reasoning += other.Reasoning
}

// WithoutCache is for a host whose input count includes the cache.
func WithoutCache(t Tokens) Tokens {
	t.Input = max(t.Input-t.CacheRead-t.CacheWrite, 0)
	return t
}

// TokenKeys are what a host's usage object calls each count.
type TokenKeys struct {
	Input, CacheRead, CacheWrite, Output, Reasoning string
	// Details names the inner object that has the reasoning count, if one does.
	Details string
}

// Read goes over the object once. The input and the output must be there, and any count that is there must be a number.
func (k TokenKeys) Read(usage gjson.Result) (tokens Tokens, ok bool) {
	var hasInput, hasOutput, isMalformed bool
	count := func(value gjson.Result) int64 {
		if value.Type != gjson.Null && (value.Type != gjson.Number || value.Num < 0) {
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

// Billing is what bears on a record's price, beside its model and its Tokens.
type Billing struct {
	// Logged is the cost in dollars that the host has worked out, if it has.
	Logged float64
	// HourWrites are those of the cache writes that are kept for an hour.
	HourWrites int32
	// Prompt is the size by which a long context is priced, where that is not the sum of the record's input.
	Prompt int32
	// Requests is given for a record that sums several.
	Requests int32
	Searches int16
	Speed    Speed
	// IsRegional says that the request had to stay within the United States.
	IsRegional bool
}

// A Speed is how fast a request was served, at a price of its own.
type Speed uint8

// The speeds.
const (
	Standard Speed = iota
	Fast
	Priority
	Flex
)

// PromptOf gives the input, cached or not.
func PromptOf(t Tokens) int64 { return t.Input + t.CacheRead + t.CacheWrite }
