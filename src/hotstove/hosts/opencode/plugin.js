// Written by hotstove. `hotstove install` replaces this file, and `hotstove uninstall` removes it.
import { spawn } from "node:child_process";

const HOOK = __HOOK__;
const TIME_LIMIT_MS = 10_000;
const REMEMBERED = 1000;

// Resolves to the hook's reply, or to an empty one whatever goes wrong.
function runHook(event) {
  return new Promise((resolve) => {
    const input = JSON.stringify(event);
    const child = spawn(HOOK[0], HOOK.slice(1), { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const chunks = [];
    const timer = setTimeout(() => {
      resolve("");
      child.kill("SIGKILL");
    }, TIME_LIMIT_MS);
    const finish = () => {
      clearTimeout(timer);
      resolve(Buffer.concat(chunks).toString());
    };
    child.on("error", finish).on("close", finish);
    child.stdout.on("data", (chunk) => chunks.push(chunk));
    child.stdin.on("error", () => {}).end(input);
  })
    .then((text) => JSON.parse(text) ?? {})
    .catch(() => ({}));
}

// OpenCode fails the call, or the whole turn, when a handler throws.
function quietly(handler) {
  return async (...values) => {
    try {
      return await handler(...values);
    } catch {
      return undefined;
    }
  };
}

function remember(map, key, value) {
  map.set(key, value);
  if (map.size > REMEMBERED) map.delete(map.keys().next().value);
}

// The tags let `hotstove scan` tell advice from the tool's own output.
function tagged(...texts) {
  const text = texts.filter(Boolean).join("\n");
  return text && `\n\n<hook_context>\n${text}\n</hook_context>`;
}

function keyOf(call) {
  return `${call.sessionID} ${call.callID}`;
}

export const Hotstove = async ({ client, directory }) => {
  const briefings = new Map(); // by session: a promise of the reply
  const parents = new Map(); // by a subagent's session
  const compacted = new Set();
  const running = new Map(); // by call that was let through: the advice given before it
  const failures = new Map(); // by call that ended in an error: a promise of its advice
  let recorded = Promise.resolve();

  const toast = quietly((message) =>
    client.tui.showToast({ body: { title: "hotstove", message, variant: "warning" } }),
  );

  async function send(event) {
    const reply = await runHook({ ...event, cwd: directory });
    if (reply.notice) toast(reply.notice);
    return reply;
  }

  // An error is announced many times, and for denied calls too. Only a running call's first counts.
  function noteFailure(part) {
    if (part?.type !== "tool" || part.state?.status !== "error" || !running.has(keyOf(part))) return;
    const warning = running.get(keyOf(part));
    running.delete(keyOf(part));
    const event = { type: "message.part.updated", properties: { part } };
    recorded = recorded
      .then(() => send({ hook: "event", event }))
      .then((reply) => tagged(warning, reply.context));
    remember(failures, keyOf(part), recorded);
  }

  const check = quietly(async (input, output) => {
    await recorded; // OpenCode does not wait for event handlers
    const reply = await send({ hook: "tool.execute.before", input, output });
    if (!reply.deny) remember(running, keyOf(input), reply.context);
    return reply.deny;
  });

  return {
    "tool.execute.before": async (input, output) => {
      const reason = await check(input, output);
      if (reason) throw new Error(reason);
    },

    "tool.execute.after": quietly(async (input, output) => {
      const warning = running.get(keyOf(input));
      running.delete(keyOf(input));
      // An MCP tool's result is a list of blocks, which may hold large images.
      const blocks = Array.isArray(output.content) ? output.content : undefined;
      const text = output.output ?? blocks?.map((block) => block.text ?? "").join("\n");
      const result = { output: text, isError: output.isError, metadata: { exit: output.metadata?.exit } };
      const reply = await send({ hook: "tool.execute.after", input, output: result });
      const advice = tagged(warning, reply.context);
      if (!advice || text?.includes(advice)) return;
      if (typeof output.output === "string") output.output += advice;
      else blocks?.push({ type: "text", text: advice });
    }),

    "chat.message": quietly(async ({ sessionID }, { parts }) => {
      if (parents.has(sessionID)) return;
      const kinds = parts.map(({ type, synthetic }) => ({ type, synthetic }));
      await send({ hook: "chat.message", input: { sessionID }, output: { parts: kinds } });
    }),

    // The system prompt is built anew for each request.
    "experimental.chat.system.transform": quietly(async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      if (!briefings.has(sessionID)) {
        const input = { sessionID, source: compacted.delete(sessionID) ? "compact" : "startup" };
        remember(briefings, sessionID, send({ hook: "experimental.chat.system.transform", input }));
      }
      const { context } = await briefings.get(sessionID);
      // The user's copy of this plugin and the project's both run.
      if (context && !system.some((text) => text.includes(context))) system.push(context);
    }),

    // A failed read or edit has no after-handler, so its advice joins the error on the way to the model.
    "experimental.chat.messages.transform": quietly(async (_, { messages }) => {
      for (const part of messages.flatMap((message) => message.parts)) {
        noteFailure(part);
        const advice = part.state?.status === "error" && (await failures.get(keyOf(part)));
        if (advice && !part.state.error.includes(advice)) {
          part.state = { ...part.state, error: part.state.error + advice };
        }
      }
    }),

    event: quietly(async ({ event }) => {
      const { type, properties } = event;
      if (type === "message.part.updated") {
        noteFailure(properties.part);
      } else if (type === "session.compacted") {
        briefings.delete(properties.sessionID);
        compacted.add(properties.sessionID);
      } else if (type === "session.idle") {
        await recorded;
        await send({ hook: "event", event });
      } else if (type.startsWith("session.") && properties.info?.parentID) {
        remember(parents, properties.info.id, properties.info.parentID);
      }
    }),
  };
};
