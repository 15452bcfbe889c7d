// Written by `gsd-install live on`, and removed by `gsd-install live off`.
// It asks gsd-install for each subagent's effort. If anything fails, the agent keeps the effort that it had.

import { execFile } from "node:child_process";

const program = "PROGRAM";
const patienceMs = 4000;

function run(question) {
  return new Promise((resolve) => {
    setTimeout(resolve, patienceMs, "").unref();
    const args = ["hook", "opencode", JSON.stringify(question)];
    execFile(program, args, { timeout: patienceMs, killSignal: "SIGKILL" }, (error, stdout) =>
      resolve(error ? "" : stdout.trim()),
    );
  });
}

function merge(into, from) {
  for (const [key, value] of Object.entries(from)) {
    into[key] = value?.constructor === Object ? merge({ ...into[key] }, value) : value;
  }
  return into;
}

export const GsdInstallLive = async ({ client, directory }) => {
  const tasks = new Map(); // by the id of a session: the start of its latest task
  const answers = new Map(); // by the id of a session: the level that it is to have, or ""

  async function ask({ sessionID, agent, model }) {
    const session = await client.session.get({ path: { id: sessionID } });
    if (!session.data.parentID) return "";
    const offered = Object.keys(model.variants ?? {});
    return run({ agent, cwd: directory, model: `${model.providerID}/${model.id}`, task: tasks.get(sessionID), offered });
  }

  return {
    "chat.message": async (input, output) => {
      tasks.set(input.sessionID, output?.parts?.find((part) => part.type === "text")?.text?.slice(0, 100));
      answers.delete(input.sessionID);
    },

    "chat.params": async (input, output) => {
      try {
        // A session's title and summary are requests of other agents.
        if (["title", "summary", "compaction"].includes(input.agent)) return;
        if (!answers.has(input.sessionID)) answers.set(input.sessionID, ask(input));
        merge(output.options, input.model.variants[await answers.get(input.sessionID)] ?? {});
      } catch {
        // An error that got out would fail the subagent.
      }
    },
  };
};
