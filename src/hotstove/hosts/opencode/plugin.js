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

// Returns a function that gives a session's briefing. The system prompt is built anew for each request.
function briefer(send, compacted, isSubagent) {
  const replies = new Map(); // by session: a promise
  return async (sessionID) => {
    const source = compacted.delete(sessionID) ? "compact" : "startup";
    if (source === "compact" || !replies.has(sessionID)) {
      const input = { sessionID, source };
      const ask = (subagent) => send({ hook: "experimental.chat.system.transform", input, subagent });
      remember(replies, sessionID, isSubagent(sessionID).then(ask));
    }
    return (await replies.get(sessionID)).context;
  };
}

// OpenCode 1 calls this, and takes the handlers that it returns.
export const Hotstove = async ({ client, directory }) => {
  const parents = new Map(); // by a subagent's session
  const compacted = new Set();
  const running = new Map(); // by call that was let through: the advice given before it
  const failures = new Map(); // by call that ended in an error: a promise of its advice
  const isSubagent = async (sessionID) => parents.has(sessionID);
  const briefing = briefer(send, compacted, isSubagent);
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

    "experimental.chat.system.transform": quietly(async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      const context = await briefing(sessionID);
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
        compacted.add(properties.sessionID);
      } else if (type === "session.idle") {
        await recorded;
        await send({ hook: "event", event, subagent: parents.has(properties.sessionID) });
      } else if (type.startsWith("session.") && properties.info?.parentID) {
        remember(parents, properties.info.id, properties.info.parentID);
      }
    }),
  };
};

const ERROR_TYPES = {
  "Permission.BlockedError": "permission.rejected",
  "Permission.CorrectedError": "permission.rejected",
};

// The error that OpenCode 2 shows to the model and stores: the innermost cause that has a message.
function shownError(error) {
  const type = ERROR_TYPES[error._tag];
  const cause = error._tag === "Tool.Error" && error.error ? shownError(error.error) : undefined;
  return cause?.type || cause?.message ? cause : { type, message: error.message };
}

function blocksOf({ content, output }) {
  if (Array.isArray(content) && content.length) return content;
  const value = typeof content === "string" ? content : (output ?? "");
  return [{ type: "text", text: typeof value === "string" ? value : JSON.stringify(value) }];
}

// OpenCode 2 calls this, and it registers its handlers itself.
async function setup({ tool, session, event: events, location }) {
  if (!tool?.hook) return undefined; // OpenCode 1 calls it too
  const send = (event) => runHook({ ...event, cwd: location.directory });
  const compacted = new Set();
  const isSubagent = quietly(async (sessionID) => Boolean((await session.get({ sessionID })).parentID));
  const briefing = briefer(send, compacted, isSubagent);
  const busy = new Set();
  const postponed = new Map(); // by session: advice that came too late for its call
  const running = new Map(); // by call that was let through: its tool, its input and the advice so far
  let recorded = Promise.resolve();

  function ended(sessionID, callID, { tool, input }, state) {
    return send({ hook: "tool.ended", input: { sessionID, callID, tool, state: { ...state, input } } });
  }

  function endRun({ sessionID }) {
    const event = { type: "session.idle", properties: { sessionID } };
    const end = async () => send({ hook: "event", event, subagent: await isSubagent(sessionID) });
    if (busy.delete(sessionID)) recorded = recorded.then(end);
    return recorded;
  }

  // The `execute` tool runs a script. The calls that the script makes all come with the script's id.
  function scriptAround({ sessionID, id, tool }) {
    const outer = running.get(keyOf({ sessionID, callID: id }));
    return outer?.tool === "execute" && tool !== "execute" ? outer : undefined;
  }

  const check = quietly(async (call) => {
    await recorded;
    const script = scriptAround(call);
    const input = { sessionID: call.sessionID, callID: script ? "" : call.id, tool: call.tool };
    const reply = await send({ hook: "tool.execute.before", input, output: { args: call.input } });
    if (reply.deny) return reply.deny;
    if (script) script.advice.push(reply.context);
    else remember(running, keyOf(input), { tool: call.tool, input: call.input, advice: [reply.context], made: 0 });
    return undefined;
  });

  await tool.hook("execute.before", async (call) => {
    const reason = await check(call);
    if (reason) throw new Error(reason);
  });

  const record = quietly(async (call) => {
    const { sessionID, id, result } = call;
    const error = call.status === "error" ? shownError(call.error) : undefined;
    const blocks = error ? [] : blocksOf(result);
    // Images and diffs may be large, so only what shows the outcome is sent.
    const { exit, signal, timeout, status, error: threw } = result?.metadata ?? {};
    const metadata = { exit, signal, timeout, status, error: threw };
    const state = { status: call.status, error, metadata, content: blocks.map(({ text }) => ({ text })) };
    const script = scriptAround(call);
    if (script) {
      script.advice.push((await ended(sessionID, `${id}/${++script.made}`, call, state)).context);
      return;
    }
    const key = keyOf({ sessionID, callID: id });
    const earlier = [postponed.get(sessionID), ...(running.get(key)?.advice ?? [])];
    postponed.delete(sessionID);
    running.delete(key);
    const advice = tagged(...earlier, (await ended(sessionID, id, call, state)).context);
    const said = error ? [error.message] : blocks.map(({ text }) => text);
    if (!advice || error?.type || said.some((text) => text?.includes(advice))) return;
    if (!error) call.result = { ...result, content: [...blocks, { type: "text", text: advice }] };
    else if (call.error.error) call.error.error = new Error(error.message + advice);
    else call.error.message += advice;
  });
  await tool.hook("execute.after", record);

  const hearPrompt = quietly(async ({ sessionID }) => {
    if ((await session.get({ sessionID })).parentID) return;
    await recorded;
    await send({ hook: "chat.message", input: { sessionID }, output: { parts: [{ type: "text" }] } });
  });
  await session.hook("prompt", hearPrompt);

  const brief = quietly(async ({ sessionID, system }) => {
    busy.add(sessionID);
    const text = await briefing(sessionID);
    if (text && !system.some((part) => part.text?.includes(text))) system.push({ type: "text", text });
  });
  await session.hook("context", brief);
  await session.hook("compaction", ({ sessionID }) => void compacted.add(sessionID));
  await session.hook("experimental.idle", quietly(endRun));

  // No handler is called when a person declines a call, when its tool is unknown, or when a run is interrupted.
  const stop = new AbortController();
  quietly(async () => {
    for await (const { type, data } of events.subscribe({ signal: stop.signal })) {
      if (/^session\.execution\.(succeeded|failed|interrupted)$/.test(type)) endRun(data);
      if (type !== "session.tool.failed") continue;
      const key = keyOf({ sessionID: data.sessionID, callID: data.id });
      const call = running.get(key);
      if (!running.delete(key)) continue;
      recorded = recorded.then(async () => {
        const { context } = await ended(data.sessionID, data.id, call, { status: "error", error: data.error });
        if (context) remember(postponed, data.sessionID, context);
      });
    }
  })();
  return async () => {
    stop.abort();
    await recorded;
  };
}

// OpenCode 2 reports two plugins with one id as a fault, so a project's copy has its own.
const id = import.meta.url.includes("/.opencode/") ? "hotstove-project" : "hotstove";

export default { id, server: Hotstove, setup };
