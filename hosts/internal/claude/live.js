// Written by `gsd-install live on`, and removed by `gsd-install live off`.
// It asks gsd-install for each subagent's effort. If anything fails, the agent keeps the effort that it had.

const program = "PROGRAM";
const patienceMs = 4000;

const calls = new Map(); // by the id of a tool call that is under way: its effort and task
const spawns = new Map(); // by the id of an agent: the call that started it
const starting = new Set(); // the spawns that do not know their agent's id yet
const answers = new Map(); // by the id of an agent: the level that it is to have, or ""

const after = ($, ms) => $.clock.sleep(ms);

async function ask($, step) {
  if (await $.env.get("CLAUDE_CODE_EFFORT_LEVEL")) return "";
  // An agent's first step can begin before its spawn has returned.
  if (!spawns.has(step.agentId)) await Promise.race([Promise.allSettled([...starting]), after($, 1000)]);
  const call = spawns.get(step.agentId) ?? {};
  const agent = (await $.agent.list()).find((listed) => listed.id === step.agentId);
  if (call.effort || !agent) return "";
  const question = { agent: agent.type, cwd: agent.cwd, model: step.model, task: call.task };
  const result = await $.process.run([program, "hook", "claude", JSON.stringify(question)], { timeoutMs: patienceMs });
  const level = result.stdout.trim();
  return result.exitCode === 0 && ["low", "medium", "high", "xhigh", "max"].includes(level) ? level : "";
}

export function register(on) {
  on("tool.call", { tool: "Agent" }, async ($, e, next) => {
    calls.set(e.tool_use_id, { effort: e.effort, task: String(e.prompt ?? "").slice(0, 100) });
    try {
      return await next(e);
    } finally {
      calls.delete(e.tool_use_id);
    }
  });

  on("agent.spawn", async ($, e, next) => {
    const call = calls.get(e.tool_use_id);
    const spawn = next(e).then((result) => {
      spawns.set(result?.agentId, call);
      return result;
    });
    starting.add(spawn);
    try {
      return await spawn;
    } finally {
      starting.delete(spawn);
    }
  });

  on("turn.step", async function* ($, e, next) {
    // The session has no agentId, and a model without effort has no effort.
    if (!e.agentId || e.effort === undefined) return yield* next(e);
    if (!answers.has(e.agentId)) answers.set(e.agentId, await ask($, e).catch(() => ""));
    const effort = answers.get(e.agentId);
    return yield* next(effort ? { ...e, effort } : e);
  });
}
