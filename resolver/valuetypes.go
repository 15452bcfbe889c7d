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

// A valueType is one type of config value. It has a description for people, a schema for editors, and a parser.
type valueType[T any] struct {
	values string
	schema *schema.Schema
	parse  func(json.RawMessage) (T, error)
}

// A valueWarning is an error about a value that is used anyway.
type valueWarning struct{ error }

func isValueWarning(err error) bool {
	_, ok := errors.AsType[valueWarning](err)
	return ok
}

func wrongValueError(value json.RawMessage, wanted string) error {
	return fmt.Errorf("%s is not %s", abbreviate(value), wanted)
}

// enumType accepts one of the valid names, in any letter case.
func enumType[T ~string](valid ...T) valueType[T] {
	values := strings.Join(Strings(valid), ", ")
	return valueType[T]{values, &schema.Schema{Enum: Strings(valid)}, func(value json.RawMessage) (T, error) {
		text, ok := decodeAs[string](value)
		if !ok {
			return "", wrongValueError(value, "one of "+values)
		}
		return ParseEnum(text, valid)
	}}
}

// lenientEnumType is like enumType, but keeps an unknown name as it was written, as gsd-core does. Its warning ends
// with outcome, which says what happens as a result.
func lenientEnumType[T ~string](outcome string, valid ...T) valueType[T] {
	lenient := enumType(valid...)
	strict := lenient.parse
	lenient.parse = func(value json.RawMessage) (T, error) {
		_, err := strict(value)
		text, _ := decodeAs[T](value)
		if err != nil && fold(string(text)) != "" {
			err = valueWarning{fmt.Errorf("%w (%s)", err, outcome)}
		}
		return text, err
	}
	return lenient
}

// runtimeType accepts any name, but warns of one that looks like a misspelling of a known runtime.
func runtimeType(known []Runtime) valueType[Runtime] {
	values := strings.Join(Strings(known), ", ") + ", or another tool's name"
	parse := func(value json.RawMessage) (Runtime, error) {
		text, _ := decodeAs[string](value)
		runtime := ParseRuntime(text)
		if runtime == "" {
			return "", wrongValueError(value, "one of "+values)
		}
		_, isInCatalog := runtimeModels()[runtime]
		if isInCatalog || slices.Contains(known, runtime) {
			return runtime, nil
		}
		if suggestion := Suggest(text, known); suggestion != "" {
			err := fmt.Errorf("%.80q is no runtime that we know, so it is sent no effort%s", text, suggestion)
			return runtime, valueWarning{err}
		}
		return runtime, nil
	}
	return valueType[Runtime]{values, &schema.Schema{Type: "string", Pattern: `\S`, Examples: Strings(known)}, parse}
}

func boolType() valueType[bool] {
	return valueType[bool]{"true, false", &schema.Schema{Type: "boolean"}, func(value json.RawMessage) (bool, error) {
		result, ok := decodeAs[bool](value)
		if !ok {
			return false, wrongValueError(value, "true or false, without quotes")
		}
		return result, nil
	}}
}

func countType() valueType[int] {
	const values = "a whole number, 0 or more"
	return valueType[int]{
		values,
		&schema.Schema{Type: "integer", Minimum: new(0)},
		func(value json.RawMessage) (int, error) {
			number, ok := decodeAs[float64](value)
			if !ok || number < 0 || number != math.Trunc(number) {
				return 0, wrongValueError(value, values)
			}
			return int(min(number, math.MaxInt32)), nil
		},
	}
}

func modelType() valueType[Model] {
	return valueType[Model]{"a model's name", &schema.Schema{Type: "string", Pattern: `\S`}, parseModel}
}

func parseModel(value json.RawMessage) (Model, error) {
	text, _ := decodeAs[string](value)
	text = strings.TrimSpace(text)
	if text == "" {
		return "", wrongValueError(value, "a model's name")
	}
	return Model(text), nil
}

var errIgnoredEffort = errors.New("its reasoning_effort has no effect; an effort belongs under the effort key")

// modelEntryType accepts a model's name, or gsd-core's form {"model": NAME}.
func modelEntryType() valueType[Model] {
	name := modelType().schema
	entry := &schema.Schema{Type: "object", Properties: map[string]*schema.Schema{"model": name}}
	either := &schema.Schema{AnyOf: []*schema.Schema{name, entry}}
	return valueType[Model]{`a model's name, or {"model": NAME}`, either, parseModelEntry}
}

func parseModelEntry(value json.RawMessage) (Model, error) {
	entry, isObject := decodeAs[map[string]json.RawMessage](value)
	if !isObject {
		return parseModel(value)
	}
	name, ok := entry["model"]
	if !ok {
		return "", errors.New(`has no "model"; an effort belongs under the effort key`)
	}
	model, err := parseModel(name)
	if err == nil && entry["reasoning_effort"] != nil {
		return model, valueWarning{errIgnoredEffort}
	}
	return model, err
}

func modelListType() valueType[[]Model] {
	const values = "a list of models' names"
	return valueType[[]Model]{
		values,
		&schema.Schema{Type: "array", Items: modelType().schema},
		func(value json.RawMessage) ([]Model, error) {
			items, ok := decodeAs[[]json.RawMessage](value)
			if !ok {
				return nil, wrongValueError(value, values)
			}
			var models []Model
			var warning error
			for _, item := range items {
				if model, err := parseModel(item); err != nil {
					warning = valueWarning{fmt.Errorf("%w (that entry is skipped)", err)}
				} else {
					models = append(models, model)
				}
			}
			return models, warning
		},
	}
}

// ladderType accepts a list of levels in any order, and sorts it.
func ladderType() valueType[Ladder] {
	level := enumType(Levels()...)
	values := "a list of levels: " + level.values
	return valueType[Ladder]{
		values,
		&schema.Schema{Type: "array", Items: level.schema, MinItems: 1},
		func(value json.RawMessage) (Ladder, error) {
			items, _ := decodeAs[[]json.RawMessage](value)
			if len(items) == 0 {
				return nil, wrongValueError(value, values)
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

func idStyleType() valueType[idStyle] {
	const values = `true, false, "omit"`
	either := &schema.Schema{AnyOf: []*schema.Schema{{Type: "boolean"}, {Enum: []string{"omit"}}}}
	return valueType[idStyle]{values, either, func(value json.RawMessage) (idStyle, error) {
		switch fold(string(value)) {
		case "false":
			return idsAsAliases, nil
		case "true":
			return idsInFull, nil
		case `"omit"`:
			return idsOmitted, nil
		}
		return 0, wrongValueError(value, "one of "+values)
	}}
}
