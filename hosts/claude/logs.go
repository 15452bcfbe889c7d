package claude

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gsd-install/hosts/logs"
	"gsd-install/internal/text"
	"gsd-install/resolver"
)

func logFormat() logs.Format {
	return logs.Format{
		Folders:       []string{"projects"},
		EarlierFolder: "claude/projects",
		IsLog:         func(name string) bool { return strings.HasSuffix(name, ".jsonl") },
		Open:          func(file logs.File) logs.LineReader { return &logReader{file: file} },
	}
}

// A logReader implements logs.LineReader for the log of one session or one subagent.
type logReader struct {
	file logs.File
	// sessionAgent is the agent that the session was started as, if any.
	sessionAgent string
	// meta is the .meta.json file beside a subagent's log. It is nil until it is first needed.
	meta     *spawnMeta
	sawReply bool
	// prompts counts the user's turns so far. Tool results are not counted.
	prompts int
	// lastCounted is the last reply that was recorded. Claude Code logs each content block of a reply on a line of its
	// own, and repeats the usage on each.
	lastCounted loggedMessage
	// repeats tracks the replies that have no request ID, by session and reply.
	repeats map[string]repeat
}

// A repeat tracks replies in one session that have the same message ID and input counts.
type repeat struct {
	// count is the number of later turns in which the reply came again.
	count int
	// prompts and timestamp are from the latest time that the reply was seen.
	prompts   int
	timestamp string
}

func (r *logReader) SawReply() bool { return r.sawReply }

// Wants also counts the user's turns, which needs only the start of each line.
func (r *logReader) Wants(kind string, head []byte) bool {
	if kind != "user" {
		return kind == "assistant" || kind == "agent-setting" || bytes.Contains(head, []byte(`"role":"assistant"`))
	}
	if !bytes.Contains(head, []byte(`"tool_`)) {
		r.prompts++
	}
	return false
}

func (r *logReader) Read(kind string, line gjson.Result) bool {
	switch kind {
	case "assistant":
		return r.readReply(readLine(line))
	case "agent-setting":
		r.sessionAgent = line.Get("agentSetting").Str
	default:
		r.sawReply = r.sawReply || line.Get("message.usage").Exists()
	}
	return true
}

// A loggedMessage has the fields that distinguish one reply from the next.
type loggedMessage struct {
	id, request, model, usage string
	hasEnded                  bool
}

// A loggedLine has the fields that are needed from a line of type "assistant".
type loggedLine struct {
	loggedMessage
	context                           logs.Context
	session, agentID, timestamp, uuid string
	isSidechain                       bool
}

// readLine extracts the fields in a single pass, because a reply's text can be long.
func readLine(line gjson.Result) (l loggedLine) {
	for key, value := range line.ForEach {
		switch key.Str {
		case "message":
			l.readMessage(value)
		case "requestId":
			l.request = cmp.Or(value.Str, l.request)
		case "requestRef":
			l.request = cmp.Or(l.request, value.Str)
		case "attributionAgent":
			l.context.Agent = value.Str
		case "attributionSkill":
			l.context.Skill = value.Str
		case "effort":
			l.context.Effort = resolver.Effort(value.String())
		case "cwd":
			l.context.Dir = value.Str
		case "sessionId":
			l.session = value.Str
		case "agentId":
			l.agentID = value.Str
		case "timestamp":
			l.timestamp = value.Str
		case "uuid":
			l.uuid = value.Str
		case "isSidechain":
			l.isSidechain = value.Bool()
		}
	}
	return l
}

func (m *loggedMessage) readMessage(object gjson.Result) {
	for key, value := range object.ForEach {
		switch key.Str {
		case "id":
			m.id = value.Str
		case "model":
			m.model = value.Str
		case "usage":
			m.usage = value.Raw
		case "stop_reason":
			m.hasEnded = value.Str != ""
		}
	}
}

// readReply records the request behind a reply, and any advisor turns within it. It returns false if the line lacks a
// required field.
func (r *logReader) readReply(line loggedLine) bool {
	isAlreadyCounted := line.request != "" && line.loggedMessage == r.lastCounted
	if line.model == "<synthetic>" || isAlreadyCounted {
		return true
	}
	usage := gjson.Parse(line.usage)
	tokens, ok := tokenKeys().Read(usage)
	if !ok || cmp.Or(line.id, line.request, line.uuid) == "" {
		return false
	}
	billing, advisors := readBilling(usage, tokens)
	record := logs.Record{
		ID:        r.recordID(line, tokens),
		Timestamp: line.timestamp,
		Context:   r.contextOf(line),
		Tokens:    tokens,
		Billing:   billing,
		// A side question logs its parent's replies again, under new request IDs.
		IsCopy:         line.isSidechain,
		Fingerprint:    line.id + line.timestamp + strconv.FormatInt(tokens.Output, 10),
		HasAmbiguousID: line.request == "" && line.hasEnded,
	}
	r.lastCounted = line.loggedMessage
	ok = r.file.Add(record)
	for i, advisor := range advisors {
		if !r.addAdvisor(record, i, advisor) {
			ok = false
		}
	}
	return ok
}

// recordID returns an ID that all lines of one request share, even in another session that repeats them. The message ID
// alone is not enough, because a gateway may give many replies the same one. So if the line has no request ID, the
// result includes the input counts, and the number of earlier turns that had the same reply.
func (r *logReader) recordID(line loggedLine, tokens logs.Tokens) string {
	if line.request != "" {
		return line.id + line.request
	}
	reply := fmt.Sprint(cmp.Or(line.id, line.uuid), " ", tokens.Input, tokens.CacheRead, tokens.CacheWrite)
	last, isRepeated := r.repeats[line.session+reply]
	if isRepeated && last.prompts != r.prompts && last.timestamp < line.timestamp {
		last.count++
	}
	if r.repeats == nil {
		r.repeats = map[string]repeat{}
	}
	r.repeats[line.session+reply] = repeat{last.count, r.prompts, strings.Clone(max(last.timestamp, line.timestamp))}
	return reply + " " + strconv.Itoa(last.count)
}

// contextOf returns the context of a reply, and works out which agent it belongs to.
func (r *logReader) contextOf(line loggedLine) logs.Context {
	context := line.context
	context.Model = resolver.Model(line.model)
	context.Spawn = line.session + line.agentID
	if line.agentID == "" {
		context.Agent = cmp.Or(context.Agent, r.sessionAgent, logs.Main)
		return context
	}
	if context.Agent == "" && context.Skill != "" {
		context.Agent = logs.SkillAgentName(context.Skill)
	}
	if r.meta == nil {
		path := strings.TrimSuffix(r.file.Path, ".jsonl") + ".meta.json"
		r.meta = new(parseMeta(logs.ReadSmallFile(r.file.Disk, path)))
	}
	context.Agent = cmp.Or(r.meta.teammatesType, context.Agent, r.meta.agent, "(unknown)")
	context.IsModelNamed = r.meta.namedModel != ""
	context.IsEffortNamed = r.meta.namedEffort != ""
	return context
}

// A spawnMeta is what the .meta.json file beside a subagent's log says.
type spawnMeta struct {
	// teammatesType is the agent of a teammate, which is logged under a nickname everywhere else.
	agent, teammatesType string
	// namedModel and namedEffort are those in the spawning call, if it had any.
	namedModel         resolver.Model
	namedEffort        resolver.Effort
	isFork, isFinished bool
}

func parseMeta(content []byte) spawnMeta {
	fields := gjson.ParseBytes(text.TrimBOMBytes(content)).Map()
	meta := spawnMeta{
		agent: fields["agentType"].Str, teammatesType: fields["spawnedAgentType"].Str,
		namedEffort: resolver.Effort(fields["effort"].Str),
		isFork:      fields["isFork"].Bool(), isFinished: fields["finished"].Bool(),
	}
	// A call can name only an alias, and an earlier version logs a full name without saying that it was not named.
	if model := resolver.Model(fields["model"].Str); model.IsAlias() && !fields["modelNotNamed"].Bool() {
		meta.namedModel = model
	}
	return meta
}

// addAdvisor records the i'th advisor turn of a request as a request of its own, on the advisor's model. The parent
// request's token counts do not include it. It returns false if the turn lacks a required field.
func (r *logReader) addAdvisor(parent logs.Record, i int, usage gjson.Result) bool {
	tokens, ok := tokenKeys().Read(usage)
	if !ok {
		return false
	}
	record := parent
	record.ID += " advisor " + strconv.Itoa(i)
	record.Fingerprint += " advisor " + strconv.Itoa(i)
	record.Context.Agent = "(advisor)"
	record.Context.Effort = ""
	record.Context.Model = cmp.Or(resolver.Model(usage.Get("model").Str), parent.Context.Model)
	record.Tokens = tokens
	record.Billing, _ = readBilling(usage, tokens)
	record.Billing.IsRegional = parent.Billing.IsRegional
	return r.file.Add(record)
}
