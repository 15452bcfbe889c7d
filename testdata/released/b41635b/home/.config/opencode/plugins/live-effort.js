// Written by `gsd-install live on`, and removed by `gsd-install live off`.
// It asks gsd-install what each subagent is to run with. If anything fails, the agent keeps what it had.

import { execFile } from "node:child_process";

const program = "/opt/example/gsd-install";
const patienceMs = 4000;

function run(question) {
  return new Promise((resolve) => {
    setTimeout(resolve, patienceMs, "").unref();
    const args = ["hook", "opencode", JSON.stringify({ v: 2, ...question })];
    execFile(program, args, { timeout: patienceMs, killSignal: "SIGKILL" }, (error, stdout) =>
      resolve(error ? "" : stdout.trim()),
    );
  }).then((answer) => JSON.parse(answer || "{}"));
}

function merge(into, from) {
  for (const [key, value] of Object.entries(from)) {
    into[key] = value?.constructor === Object ? merge({ ...into[key] }, value) : value;
  }
  return into;
}

// An error that got out would fail the subagent.
const safely = (hook) => (input, output) => hook(input, output).catch(() => {});

export const GsdInstallLive = async ({ client, directory }) => {
  const variants = new Map(); // by the id of a session: the variant of its latest message
  const questions = new Map(); // by the id of a subagent's session: what is known of its latest task
  const answers = new Map(); // by the same: the level that it is to have

  return {
    "chat.message": safely(async ({ sessionID }, { message, parts }) => {
      variants.set(sessionID, message.model.variant);
      answers.delete(sessionID);
      const parent = (await client.session.get({ path: { id: sessionID } })).data.parentID;
      if (!parent) return;
      const task = parts?.find((part) => part.type === "text")?.text?.slice(0, 100);
      const question = { agent: message.agent, cwd: directory, task, session_effort: variants.get(parent) };
      questions.set(sessionID, question);
      const had = `${message.model.providerID}/${message.model.modelID}`;
      const { model = had, effort } = await run({ ...question, session_model: had, effort: message.model.variant });
      if (model === had && !effort) return;
      // The message's variant is what OpenCode logs.
      const [providerID, ...id] = model.split("/");
      message.model = { providerID, modelID: id.join("/"), variant: effort };
    }),

    "chat.params": safely(async ({ sessionID, agent, model, message }, output) => {
      const question = questions.get(sessionID);
      // A session's title and summary are requests of other agents.
      if (question?.agent !== agent) return;
      if (!answers.has(sessionID)) {
        const offered = Object.keys(model.variants ?? {});
        const runsOn = `${model.providerID}/${model.id}`;
        answers.set(sessionID, run({ ...question, runs_on: runsOn, offered, effort: message.model.variant }));
      }
      merge(output.options, model.variants[(await answers.get(sessionID)).effort] ?? {});
    }),
  };
};
