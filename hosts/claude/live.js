// Written by `gsd-install live on`, and removed by `gsd-install live off`.
// It asks gsd-install what each subagent and skill is to run with. If anything fails, they keep what they had.

const program = "PROGRAM";
const patienceMs = 4000;
const session = ""; // in the place of an agent's id

const calls = new Map(); // by the id of a tool call that is under way: the effort that it asks for
const spawns = new Map(); // by the id of an agent: what its spawn said
const starting = new Set(); // the spawns that do not know their agent's id yet
const invoking = new Set(); // the typed and called skills that wait for their prompts
const forks = new Map(); // by a name of it: a skill that may run as an agent, and who called it
const skills = new Map(); // by the id of an agent: the skills of its turn
const answers = new Map(); // by the id of an agent: the level that it is to have, or ""
let sessionEffort;
let isTold = false; // whether the user has seen the saver's notice in this session

const after = ($, ms) => $.clock.sleep(ms);
const bare = (name) => String(name).split(/[:/]/).pop();
const isLevel = (word) => ["low", "medium", "high", "xhigh", "max"].includes(word);

async function ask($, question) {
  try {
    const text = JSON.stringify({ v: 3, session_effort: sessionEffort, ...question });
    const result = await $.process.run([program, "hook", "claude", text], { timeoutMs: patienceMs });
    return (result.exitCode === 0 && JSON.parse(result.stdout)) || {};
  } catch {
    return {};
  }
}

// A built-in skill has no header to say that it forks, so it counts as part of its caller's turn until it does.
function leaveCaller({ skill, caller }) {
  const others = skills.get(caller)?.filter((other) => other !== skill) ?? [];
  if (others.length > 0) skills.set(caller, others);
  else skills.delete(caller);
  answers.delete(caller);
}

async function agentOf($, id) {
  // An agent's first step can begin before its spawn has returned.
  if (!spawns.has(id)) await Promise.race([Promise.allSettled([...starting]), after($, 1000)]);
  const listed = (await $.agent.list()).find((agent) => agent.id === id);
  const fork = !spawns.has(id) && listed?.description?.startsWith("/") && forks.get(bare(listed.description));
  if (fork) leaveCaller(fork);
  return { agent: listed?.type, cwd: listed?.cwd, ...spawns.get(id), skills: fork ? [fork.skill] : [] };
}

async function quotaOf($) {
  try {
    return (await Promise.race([$.session.usage(), after($, 1000)]))?.rateLimits;
  } catch {
    return undefined;
  }
}

async function tell($, notice) {
  isTold = true;
  try {
    await $.ui.log(notice);
  } catch {
    isTold = false;
  }
}

async function levelOf($, step) {
  if (await $.env.get("CLAUDE_CODE_EFFORT_LEVEL")) return "";
  const question = step.agentId ? await agentOf($, step.agentId) : { skills: [] };
  question.skills.push(...(skills.get(step.agentId ?? session) ?? []));
  if (question.skills.some((skill) => skill.callerChose)) return "";
  const quota = await quotaOf($);
  const { effort, notice } = await ask($, { ...question, runs_on: step.model, effort: step.effort, quota });
  if (typeof notice === "string" && !isTold) await tell($, notice);
  return isLevel(effort) ? effort : "";
}

async function during(set, item, work) {
  set.add(item);
  try {
    return await work();
  } finally {
    set.delete(item);
  }
}

export function register(on) {
  on("tool.call", { tool: "Agent" }, async ($, e, next) => {
    calls.set(e.tool_use_id, e.effort);
    try {
      return await next(e);
    } finally {
      calls.delete(e.tool_use_id);
    }
  });

  on("agent.spawn", async ($, e, next) => {
    const question = {
      agent: e.subagentType,
      task: String(e.prompt ?? "").slice(0, 100),
      model: e.model,
      session_model: e.parentModel,
      callers_effort: calls.get(e.tool_use_id),
      scripted: Boolean(e.workflow),
    };
    const { model } = await ask($, question);
    const spawn = next(typeof model === "string" ? { ...e, model } : e).then((result) => {
      spawns.set(result?.agentId, question);
      return result;
    });
    return during(starting, spawn, () => spawn);
  });

  on("command.run", ($, e, next) => {
    if (["clear", "resume"].includes(bare(e.command))) isTold = false;
    return during(invoking, { name: bare(e.command), args: e.args, id: session }, () => next(e));
  });
  on("tool.call", { tool: "Skill" }, ($, e, next) =>
    during(invoking, { name: bare(e.skill), args: e.args, id: e.agentId ?? session }, () => next(e)),
  );

  on("skill.prompt", ($, e, next) => {
    // A skill that an agent only preloads comes here too, and has no effort.
    const names = [bare(e.skill), bare(e.frontmatter?.name ?? e.skill)];
    // The built-in review has a second name, and takes a level as its first argument.
    const isReview = e.skill === "code-review";
    const call = [...invoking].find(({ name }) => names.includes(name) || (isReview && name === "review"));
    const skill = { name: e.skill, effort: String(e.frontmatter?.effort ?? "") };
    if (isReview && isLevel(String(call?.args).trim().split(/\s/)[0].toLowerCase())) skill.callerChose = true;
    if (invoking.delete(call)) for (const name of names) forks.set(name, { skill, caller: call.id });
    if (call && e.frontmatter?.context !== "fork") {
      skills.set(call.id, [...(skills.get(call.id) ?? []), skill]);
      answers.delete(call.id);
    }
    return next(e);
  });

  on("turn.step", async function* ($, e, next) {
    const id = e.agentId ?? session;
    if (id === session && (!skills.has(id) || !sessionEffort)) sessionEffort = e.effort;
    // A model without effort has none.
    if (e.effort === undefined || (id === session && !skills.has(id))) return yield* next(e);
    if (!answers.has(id)) answers.set(id, await levelOf($, e).catch(() => ""));
    const effort = answers.get(id);
    return yield* next(effort ? { ...e, effort } : e);
  });

  on("turn.complete", ($, e, next) => {
    if (skills.delete(e.agentId ?? session)) answers.delete(e.agentId ?? session);
    return next(e);
  });
}
