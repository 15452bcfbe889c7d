package governance

import (
	"math"
)

// A jsonObject is a decoded JSON object. Its accessors return the zero value for a field that is missing or has the
// wrong type, which check reports separately.
type jsonObject map[string]any

func stringField[T ~string](object jsonObject, name string) T {
	text, _ := object[name].(string)
	return T(text)
}

func stringsField[T ~string](object jsonObject, name string) []T {
	items, _ := object[name].([]any)
	values := make([]T, len(items))
	for i, item := range items {
		text, _ := item.(string)
		values[i] = T(text)
	}
	return values
}

func (o jsonObject) number(name string) int {
	value, _ := o[name].(float64)
	return int(min(value, math.MaxInt32))
}

func (o jsonObject) flag(name string) bool {
	value, _ := o[name].(bool)
	return value
}

func (o jsonObject) child(name string) jsonObject {
	value, _ := o[name].(map[string]any)
	return value
}
