// Written by `gsd-install tune` for one trial. It answers the session's turn with one call of the Agent tool, so that
// the agent is spawned as a session would spawn it, and the session itself makes no request.

const trial = TRIAL; // the call, the model, the budget, and the file to keep the account in
const account = { requests: [], answer: "", ending: "" };

// One write waits for the other, so that the last has all of the account.
let saving = Promise.resolve();
const save = ($) => (saving = saving.catch(() => {}).then(() => $.fs.write(trial.account, JSON.stringify(account))));

function* reply(step, toolUses) {
  const stopReason = toolUses.length > 0 ? "tool_use" : "end_turn";
  for (const { id, name, input } of toolUses) {
    yield { kind: "tool", index: 0, id, name };
    yield { kind: "input", index: 0, json: JSON.stringify(input) };
  }
  if (toolUses.length === 0) yield { kind: "text", index: 0, text: account.complaint || "Done." };
  yield { kind: "stop", stopReason, usage: null };
  return { turnId: step.turnId, index: step.index, answer: "", toolUses, stopReason, usage: null };
}

export function register(on) {
  let agentId;
  let hasCalled = false;

  // The call itself takes only an alias as its model.
  on("agent.spawn", ($, e, next) => next(trial.model && e.tool_use_id === "toolu_trial" ? { ...e, model: trial.model } : e));

  on("tool.call", { tool: "Agent" }, async ($, e, next) => {
    const result = await next(e);
    if (e.tool_use_id === "toolu_trial" && account.ending !== "answer") {
      account.complaint = String(result?.text ?? result?.deny ?? JSON.stringify(result));
      await save($);
    }
    return result;
  });

  on("tool.call", { tool: "Bash" }, async ($, e, next) => {
    const result = await next(e);
    const said = String(result?.text ?? result?.deny);
    if (/^(Sandbox is required but failed|(Exit code \d+\s+)?bwrap: )/.test(said)) account.sandbox = said;
    return result;
  });

  on("turn.step", async function* ($, e, next) {
    if (!e.agentId) {
      const calls = hasCalled ? [] : [{ id: "toolu_trial", name: "Agent", input: trial.call }];
      hasCalled = true;
      return yield* reply(e, calls);
    }
    agentId ??= e.agentId;
    // With --max-budget-usd the host would tell the agent what is left, which a real spawn is not told.
    if (trial.budget > 0 && (await $.session.usage()).cost?.usd >= trial.budget) {
      account.overBudget = true;
      await save($);
      return yield* reply(e, []);
    }
    const result = yield* next(e);
    if (result?.usage) account.requests.push({ model: e.model, ...result.usage });
    if (e.agentId === agentId) account.stop = result?.stopReason;
    await save($);
    return result;
  });

  on("turn.complete", async ($, e, next) => {
    if (e.agentId && e.agentId === agentId) {
      account.answer = e.answer;
      account.ending = e.reason;
      await save($);
    }
    return next(e);
  });
}
