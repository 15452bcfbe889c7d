package resolver

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gsd-install/resolver/internal/schema"
)

// A kind is one type of config value: how to read it, describe it and check it in an editor.
type kind[T any] struct {
	values string
	schema *schema.Schema
	parse  func(json.RawMessage) (T, error)
}

// A keptError is a warning about a value that is used all the same.
type keptError struct{ error }

func mismatch(value json.RawMessage, wanted string) error {
	return fmt.Errorf("%s is not %s", brief(value), wanted)
}

func wordKind[T ~string](valid ...T) kind[T] {
	values := strings.Join(Strings(valid), ", ")
	return kind[T]{values, &schema.Schema{Enum: Strings(valid)}, func(value json.RawMessage) (T, error) {
		text, ok := decodeAs[string](value)
		if !ok {
			return "", mismatch(value, "one of "+values)
		}
		return ParseWord(text, valid)
	}}
}

// keptWordKind keeps an unknown word as it was written, as gsd-core does, and says what comes of it.
func keptWordKind[T ~string](outcome string, valid ...T) kind[T] {
	k := wordKind(valid...)
	strict := k.parse
	k.parse = func(value json.RawMessage) (T, error) {
		_, err := strict(value)
		text, _ := decodeAs[T](value)
		if err != nil && fold(string(text)) != "" {
			err = keptError{fmt.Errorf("%w (%s)", err, outcome)}
		}
		return text, err
	}
	return k
}

func runtimeKind(known []Runtime) kind[Runtime] {
	values := strings.Join(Strings(known), ", ") + ", or another tool's name"
	return kind[Runtime]{
		values,
		&schema.Schema{Type: "string", Pattern: `\S`, Examples: Strings(known)},
		func(value json.RawMessage) (Runtime, error) {
			text, _ := decodeAs[string](value)
			runtime := ParseRuntime(text)
			if runtime == "" {
				return "", mismatch(value, "one of "+values)
			}
			if _, listed := runtimeModels()[runtime]; !listed && !slices.Contains(known, runtime) {
				if suggestion := Suggest(text, known); suggestion != "" {
					return runtime, keptError{
						fmt.Errorf("%.80q is no runtime that we know, so it is sent no effort%s", text, suggestion),
					}
				}
			}
			return runtime, nil
		},
	}
}

func boolKind() kind[bool] {
	return kind[bool]{"true, false", &schema.Schema{Type: "boolean"}, func(value json.RawMessage) (bool, error) {
		result, ok := decodeAs[bool](value)
		if !ok {
			return false, mismatch(value, "true or false, without quotes")
		}
		return result, nil
	}}
}

func countKind() kind[int] {
	const values = "a whole number, 0 or more"
	return kind[int]{values, &schema.Schema{Type: "integer", Minimum: new(0)}, func(value json.RawMessage) (int, error) {
		number, ok := decodeAs[float64](value)
		if !ok || number < 0 || number != math.Trunc(number) {
			return 0, mismatch(value, values)
		}
		return int(min(number, math.MaxInt32)), nil
	}}
}

func modelKind() kind[Model] {
	return kind[Model]{"a model's name", &schema.Schema{Type: "string", Pattern: `\S`}, parseModel}
}

func parseModel(value json.RawMessage) (Model, error) {
	text, _ := decodeAs[string](value)
	if text = strings.TrimSpace(text); text == "" {
		return "", mismatch(value, "a model's name")
	}
	return Model(text), nil
}

var errIdleEffort = errors.New("its reasoning_effort has no effect; an effort belongs under the effort key")

// modelEntryKind also takes gsd-core's {"model": NAME}.
func modelEntryKind() kind[Model] {
	name := modelKind().schema
	entry := &schema.Schema{Type: "object", Properties: map[string]*schema.Schema{"model": name}}
	return kind[Model]{`a model's name, or {"model": NAME}`, &schema.Schema{AnyOf: []*schema.Schema{name, entry}},
		func(value json.RawMessage) (Model, error) {
			if entry, ok := decodeAs[map[string]json.RawMessage](value); ok {
				if value, ok = entry["model"]; !ok {
					return "", errors.New(`has no "model"; an effort belongs under the effort key`)
				}
				if model, err := parseModel(value); err == nil && entry["reasoning_effort"] != nil {
					return model, keptError{errIdleEffort}
				}
			}
			return parseModel(value)
		}}
}

func modelListKind() kind[[]Model] {
	const values = "a list of models' names"
	return kind[[]Model]{
		values,
		&schema.Schema{Type: "array", Items: modelKind().schema},
		func(value json.RawMessage) ([]Model, error) {
			items, ok := decodeAs[[]json.RawMessage](value)
			if !ok {
				return nil, mismatch(value, values)
			}
			var models []Model
			var warning error
			for _, item := range items {
				if model, err := parseModel(item); err != nil {
					warning = keptError{fmt.Errorf("%w (that entry is skipped)", err)}
				} else {
					models = append(models, model)
				}
			}
			return models, warning
		},
	}
}

func ladderKind() kind[Ladder] {
	level := wordKind(Levels()...)
	values := "a list of levels: " + level.values
	return kind[Ladder]{
		values,
		&schema.Schema{Type: "array", Items: level.schema, MinItems: 1},
		func(value json.RawMessage) (Ladder, error) {
			items, _ := decodeAs[[]json.RawMessage](value)
			if len(items) == 0 {
				return nil, mismatch(value, values)
			}
			listed := map[Effort]bool{}
			for _, item := range items {
				effort, err := level.parse(item)
				if err != nil {
					return nil, err
				}
				listed[effort] = true
			}
			return slices.DeleteFunc(Levels(), func(e Effort) bool { return !listed[e] }), nil
		},
	}
}

// idStyle is the value of resolve_model_ids.
type idStyle int

const (
	idsAsAliases idStyle = iota
	idsInFull
	idsOmitted
)

func (s idStyle) MarshalJSON() ([]byte, error) {
	if s == idsOmitted {
		return json.Marshal("omit")
	}
	return json.Marshal(s == idsInFull)
}

func idStyleKind() kind[idStyle] {
	const values = `true, false, "omit"`
	either := &schema.Schema{AnyOf: []*schema.Schema{{Type: "boolean"}, {Enum: []string{"omit"}}}}
	return kind[idStyle]{values, either, func(value json.RawMessage) (idStyle, error) {
		switch fold(string(value)) {
		case "false":
			return idsAsAliases, nil
		case "true":
			return idsInFull, nil
		case `"omit"`:
			return idsOmitted, nil
		}
		return 0, mismatch(value, "one of "+values)
	}}
}
