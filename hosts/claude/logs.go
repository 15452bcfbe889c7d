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
		Folders: []string{"projects"},
		IsLog:   func(name string) bool { return strings.HasSuffix(name, ".jsonl") },
		Open:    func(file logs.File) logs.LineReader { return &logReader{file: file} },
	}
}

type logReader struct {
	file logs.File
	// sessionAgent is the one that a session was started as, and meta the file beside a subagent's log.
	sessionAgent string
	meta         *gjson.Result
	sawReply     bool
	// prompts counts the user's own turns so far.
	prompts int
	// counted is the last request. Each further block of its reply repeats it.
	counted loggedMessage
	// repeats is for the replies that have no id of their request.
	repeats map[string]repeat
}

// A repeat counts the turns in which a session got one reply, and has the latest of them.
type repeat struct {
	count, prompts int
	timestamp      string
}

func (r *logReader) SawReply() bool { return r.sawReply }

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

// A loggedMessage is what tells one reply from the next.
type loggedMessage struct {
	id, request, model, usage string
	hasEnded                  bool
}

type loggedLine struct {
	loggedMessage
	context                           logs.Context
	session, agentID, timestamp, uuid string
	isSidechain                       bool
}

// readLine goes over the line once, since a reply's text can be long.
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

func (r *logReader) readReply(line loggedLine) bool {
	if line.model == "<synthetic>" || line.request != "" && line.loggedMessage == r.counted {
		return true
	}
	usage := gjson.Parse(line.usage)
	tokens, isRead := tokenKeys().Read(usage)
	if !isRead || cmp.Or(line.id, line.request, line.uuid) == "" {
		return false
	}
	billing, advisors := readBilling(usage, tokens)
	record := logs.Record{
		ID:         r.requestOf(line, tokens),
		Timestamp:  line.timestamp,
		Context:    r.contextOf(line),
		Tokens:     tokens,
		Billing:    billing,
		IsCopy:     line.isSidechain, // a side question logs its parent's replies again, under new ids of requests
		Echo:       line.id + line.timestamp + strconv.FormatInt(tokens.Output, 10),
		IsDoubtful: line.request == "" && line.hasEnded,
	}
	r.counted = line.loggedMessage
	isRead = r.file.Add(record)
	for i, advisor := range advisors {
		isRead = r.addAdvisor(record, i, advisor) && isRead
	}
	return isRead
}

// requestOf gives what all the lines of one request share, in any session that repeats it. A message's id is not
// enough, since a gateway may give one to many.
func (r *logReader) requestOf(line loggedLine, tokens logs.Tokens) string {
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

func (r *logReader) contextOf(line loggedLine) logs.Context {
	context := line.context
	context.Model = resolver.Model(line.model)
	context.Spawn = line.session + line.agentID
	if line.agentID == "" {
		context.Agent = cmp.Or(context.Agent, r.sessionAgent, logs.Main)
		return context
	}
	if context.Agent == "" && context.Skill != "" {
		context.Agent = logs.OfSkill(context.Skill)
	}
	if r.meta == nil {
		path := strings.TrimSuffix(r.file.Path, ".jsonl") + ".meta.json"
		r.meta = new(gjson.ParseBytes(text.TrimBOMBytes(logs.ReadSmallFile(r.file.Disk, path))))
	}
	// A teammate goes by a nickname everywhere but in spawnedAgentType.
	context.Agent = cmp.Or(r.meta.Get("spawnedAgentType").Str, context.Agent, r.meta.Get("agentType").Str, "(unknown)")
	return context
}

// addAdvisor books a turn of the advisor, which is in no count of the request's own, on its own model.
func (r *logReader) addAdvisor(of logs.Record, i int, usage gjson.Result) bool {
	record, isRead := of, false
	record.ID += " advisor " + strconv.Itoa(i)
	record.Echo += " advisor " + strconv.Itoa(i)
	record.Context.Agent = "(advisor)"
	record.Context.Effort = ""
	record.Context.Model = cmp.Or(resolver.Model(usage.Get("model").Str), of.Context.Model)
	record.Tokens, isRead = tokenKeys().Read(usage)
	record.Billing, _ = readBilling(usage, record.Tokens)
	record.Billing.IsRegional = of.Billing.IsRegional
	return isRead && r.file.Add(record)
}
