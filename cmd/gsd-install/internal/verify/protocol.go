package verify

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// A request has the fields that the recorder reads from a call to Anthropic's, OpenAI's or Google's API.
type request struct {
	Model string
	Tools []tool

	// Anthropic
	Messages []struct {
		Content      json.RawMessage
		OutputConfig struct{ Effort string } `json:"output_config"`
	}
	OutputConfig struct{ Effort string } `json:"output_config"`
	Thinking     struct {
		Budget int `json:"budget_tokens"`
	}

	// OpenAI
	Input []struct {
		Type   string
		CallID string `json:"call_id"`
		Output json.RawMessage
		Tools  []tool
	}
	Reasoning struct{ Effort string }
	// ChatEffort is where the Chat Completions protocol has the level.
	ChatEffort string `json:"reasoning_effort"`

	// Google
	Contents []struct {
		Parts []struct {
			FunctionResponse struct {
				ID       string
				Response json.RawMessage
			}
		}
	}
	GenerationConfig struct {
		ThinkingConfig struct {
			ThinkingLevel  string
			ThinkingBudget int
		}
	}
}

type tool struct {
	Name                 string
	FunctionDeclarations []tool
}

// effort returns the level in the request, or "" if it has none. A level in a message overrides the request's top-level
// one, and the last such message wins.
func (r request) effort() string {
	for _, message := range slices.Backward(r.Messages) {
		if message.OutputConfig.Effort != "" {
			return message.OutputConfig.Effort
		}
	}
	level := strings.ToLower(r.GenerationConfig.ThinkingConfig.ThinkingLevel)
	return cmp.Or(r.OutputConfig.Effort, r.Reasoning.Effort, r.ChatEffort, level)
}

// budget returns the request's thinking budget in tokens, or 0 if it has none.
func (r request) budget() int {
	return max(r.Thinking.Budget, r.GenerationConfig.ThinkingConfig.ThinkingBudget)
}

// toolNames returns the names of the tools that the request offers to the model.
func (r request) toolNames() []string {
	tools := slices.Clone(r.Tools)
	for _, item := range r.Input {
		tools = append(tools, item.Tools...)
	}
	for _, group := range r.Tools {
		tools = append(tools, group.FunctionDeclarations...)
	}
	names := make([]string, len(tools))
	for i, t := range tools {
		names[i] = t.Name
	}
	return names
}

type contentBlock struct {
	Text    string
	CallID  string `json:"tool_use_id"`
	Content json.RawMessage
}

// blocks parses content that is either a list of blocks or a plain string.
func blocks(content json.RawMessage) []contentBlock {
	var list []contentBlock
	if json.Unmarshal(content, &list) == nil {
		return list
	}
	var block contentBlock
	_ = json.Unmarshal(content, &block.Text) // content of any other type has no text
	return []contentBlock{block}
}

func textOf(content json.RawMessage) string {
	var text strings.Builder
	for _, block := range blocks(content) {
		text.WriteString(block.Text)
	}
	return text.String()
}

// toolResults returns the host's result for each tool call, by the call's ID.
func (r request) toolResults() map[string]string {
	results := map[string]string{}
	for _, message := range r.Messages {
		for _, block := range blocks(message.Content) {
			if block.CallID != "" {
				results[block.CallID] = textOf(block.Content)
			}
		}
	}
	for _, item := range r.Input {
		if item.Type == "function_call_output" {
			results[item.CallID] = textOf(item.Output)
		}
	}
	for _, content := range r.Contents {
		for _, part := range content.Parts {
			if result := part.FunctionResponse; result.ID != "" {
				results[result.ID] = string(result.Response)
			}
		}
	}
	return results
}
