// For each operation and tool, a function that prepares one call and returns its arguments, or the reason why it is
// not timed. Among the arguments, `in` holds the call's session or workspace.
import fs from "node:fs";
import path from "node:path";
import { banyan, run } from "../support.js";
import { WORKSPACE } from "./doors.js";

/** @typedef {import("./world.js").World} World */
/** @typedef {import("./doors.js").Arguments} Arguments */
/** @typedef {(world: World) => Arguments | Promise<Arguments>} Prepare */
/** @typedef {Record<string, Prepare | Arguments | string>} Cases */

const WAITS = "it waits for something to happen";
const NETWORK = "it needs the network or a login";
const AGENT = "it needs an agent in the middle of a turn";
/** @type {(command: string) => string} */
const partOf = (command) => `it is a step of \`banyan ${command}\``;

const FILE = "core:bench.c";
const DIRECTION = { name: "line-0" };
const DELTA =
  "## ADDED Requirements\n\n### Requirement: Speed\nIt SHALL be fast.\n\n#### Scenario: Usual\n- **WHEN** asked\n- **THEN** it answers\n";

/** @type {(more?: Arguments) => Prepare} */
const inChat = (more) => (w) => ({ ...more, in: { session: w.chat } });
/** @type {(w: World) => Promise<Arguments>} */
const fact = async (w) => ({ id: (await w.call("knowledge.add", { text: w.name(), evidence: [`${FILE}:1`] })).id });
/** @type {(w: World) => Promise<Arguments>} */
const task = async (w) => ({ id: (await w.call("task.create", { title: w.name() })).id });
/** @type {(w: World) => Promise<Arguments>} */
const session = async (w) => ({ id: (await w.call("session.new")).id });
/** @type {(w: World) => Promise<string>} */
const checkpoint = async (w) => {
  const { id } = await w.call("checkpoint.create");
  w.write("edited.txt");
  return id;
};

/** @type {(w: World) => Promise<string>} */
async function otherWorkspace(w) {
  const name = w.name();
  const dirs = ["one", "two"].map((each) => path.join(w.folder(), each));
  for (const folder of dirs) fs.mkdirSync(folder);
  await w.call("workspace.create", { name, dirs });
  return name;
}
/** @type {(prepare: Prepare) => Prepare} */
const elsewhere = (prepare) => async (w) => ({ ...(await prepare(w)), in: { workspace: await otherWorkspace(w) } });

/** @type {(key: string, make: (w: World) => string) => Prepare} */
const grant = (key, make) => (w) => {
  const value = make(w);
  w.afterwards("grant.remove", { value });
  return { [key]: [value] };
};

/** @type {(w: World, removed?: boolean) => Promise<Arguments>} */
async function directionWithWork(w, removed = true) {
  const name = w.name();
  await w.call("direction.new", { name, no_setup: true });
  if (removed) w.afterwards("direction.remove", { name, force: true });
  const cwd = (await w.call("direction.show", { name })).projects[0].path;
  fs.writeFileSync(path.join(cwd, `${name}.txt`), name);
  run(["sh", "-c", "git add --all && git commit --quiet -m Work"], { cwd });
  return { name };
}

/** @type {(w: World, confirmed?: boolean) => Promise<{proposal: string}>} */
async function proposal(w, confirmed = true) {
  const id = w.name();
  w.write(`openspec/changes/${id}/proposal.md`, "## Why\nIt is slow.\n\n## What Changes\n- Speed\n");
  w.write(`openspec/changes/${id}/tasks.md`, "- [x] 1.1 Do it\n");
  w.write(`openspec/changes/${id}/specs/${id}/spec.md`, DELTA);
  if (confirmed) await w.call("proposal.confirm", { proposals: [`core/${id}`] });
  return { proposal: `core/${id}` };
}

/** @type {(w: World) => Promise<string>} */
async function unfinishedProposal(w) {
  const { proposal: name } = await proposal(w);
  w.write(`${name.replace("core", "openspec/changes")}/tasks.md`, "- [ ] 1.1 Do it\n");
  return name;
}

/** @type {(w: World) => Promise<Arguments>} */
const waitingPlan = async (w) => {
  await w.tool("submit_plan", { title: w.name(), text: "Make it fast." });
  return { id: (await w.call("inbox")).items.findLast((/** @type {any} */ { kind }) => kind === "plan").id };
};

/** @type {Prepare} */
const comment = (w) => ({ name: "mainline", path: `core:${w.write("edited.txt")}`, line: 1, text: "Why?" });
/** @type {(w: World) => Promise<Arguments>} */
const terminal = async (w) => ({ id: (await w.call("terminal.open", { name: "mainline", command: ["cat"] })).id });

/** @type {Cases} */
export const commands = {
  acp: WAITS,
  "agent.add": (w) => ({ name: w.name(), command: ["true"] }),
  "agent.install": NETWORK,
  "agent.list": {},
  "agent.login": NETWORK,
  "agent.login_plan": NETWORK,
  "agent.remove": async (w) => {
    const name = w.name();
    await w.call("agent.add", { name, command: ["true"] });
    return { name };
  },
  "apply.open": partOf("proposal apply"),
  "apply.start": async (w) => ({ proposal: await unfinishedProposal(w), agent: "scripted" }),
  "changes.follow": WAITS,
  chat: { words: ["--agent", "scripted", "-p", "Hello"] },
  "chat.answer": AGENT,
  "chat.approve": inChat({ approve: "ask" }),
  "chat.await": inChat(),
  "chat.cancel": inChat(),
  "chat.controls": inChat(),
  "chat.earlier": inChat(),
  "chat.events": inChat(),
  "chat.image": partOf("chat"),
  "chat.open": { agent: "scripted" },
  "chat.prompt": partOf("chat"),
  "chat.prompts": inChat(),
  "chat.queue.edit": AGENT,
  "chat.queue.remove": AGENT,
  "chat.queue.send": AGENT,
  "chat.release": inChat(),
  "chat.rewind": async (w) => {
    const { prompts } = await w.call("chat.prompts", {}, w.chat);
    return { seq: prompts.at(-1).seq, dry_run: true, in: { session: w.chat } };
  },
  "chat.select": inChat({ kind: "mode", id: "plain" }),
  "chat.standing": inChat(),
  "chat.state": inChat(),
  "checkpoint.create": (w) => (w.write("edited.txt"), {}),
  "checkpoint.diff": async (w) => ({ from: await checkpoint(w), patch: true }),
  "checkpoint.disable": async (w) => ({ in: { session: (await session(w)).id } }),
  "checkpoint.enable": inChat(),
  "checkpoint.list": { limit: 50 },
  "checkpoint.protect": (w) => ({ paths: [`core:${w.write()}`] }),
  "checkpoint.prune": { dry_run: true },
  "checkpoint.restore": async (w) => ({ id: await checkpoint(w) }),
  "checkpoint.unprotect": async (w) => {
    const paths = [`core:${w.write()}`];
    w.afterwards("checkpoint.protect", { paths });
    return { paths };
  },
  commit: (w) => (w.write("edited.txt"), { message: "Work" }),
  "context.add": elsewhere((w) => ({ dir: w.folder(), role: "tooling" })),
  "context.list": {},
  "context.remove": async (w) => {
    await w.call("context.add", { dir: w.folder(), role: "tooling", name: "tools" });
    return { name: "tools" };
  },
  "daemon.status": {},
  "daemon.stop": "it would end the other doors; `mcp-start` times the start",
  deps: {},
  dev: "it waits for the projects' own servers",
  diff: (w) => (w.write("edited.txt"), {}),
  "direction.chat": { words: ["line-1", "--agent", "scripted", "-p", "Hello"] },
  "direction.checks": NETWORK,
  "direction.diff": (w) => directionWithWork(w),
  "direction.finish": NETWORK,
  "direction.goal": { name: "line-1", goal: "Be fast" },
  "direction.instructions": {},
  "direction.list": (w) => (w.write("edited.txt"), {}),
  "direction.merge": (w) => directionWithWork(w),
  "direction.new": async (w) => {
    // As it is between a person's commands.
    await w.call("direction.spare", { make: true });
    const name = w.name();
    w.afterwards("direction.remove", { name, force: true });
    return { name, no_setup: true };
  },
  "direction.open": "it starts an editor",
  "direction.path": DIRECTION,
  "direction.pr": NETWORK,
  "direction.push": (w) => directionWithWork(w),
  "direction.remove": async (w) => ({ ...(await directionWithWork(w, false)), force: true }),
  "direction.removed": {},
  "direction.resume": AGENT,
  "direction.revert": async (w) => {
    const { name } = await directionWithWork(w);
    return { name, path: `core:${name}.txt` };
  },
  "direction.show": DIRECTION,
  "direction.spare": {},
  "direction.start": AGENT,
  "direction.stop": AGENT,
  "direction.sync": DIRECTION,
  disk: {},
  doctor: {},
  "editor.chats": partOf("acp"),
  "editor.scope": partOf("acp"),
  "editor.servers": partOf("acp"),
  "file.preview": { path: FILE },
  find: { query: ["benchc"] },
  "folder.list": (w) => ({ path: w.scratch }),
  "folder.offer": "it asks a question",
  glob: { pattern: "**/*.h" },
  "grant.hide": grant("pattern", (w) => `${w.name()}.key`),
  "grant.list": {},
  "grant.read": grant("path", (w) => w.folder()),
  "grant.remove": async (w) => {
    await w.call("grant.variable", { name: ["BENCH"] });
    return { value: "BENCH" };
  },
  "grant.socket": "it needs a server, and does what `grant read` does",
  "grant.variable": grant("name", () => "BENCH"),
  "grant.write": grant("path", (w) => w.folder()),
  grep: { pattern: "bench_symbol" },
  "hint.read": { text: "Run `banyan direction list`." },
  inbox: {},
  "inbox.answer": AGENT,
  "inbox.approve": waitingPlan,
  "inbox.read": {},
  "inbox.reject": waitingPlan,
  index: {},
  "knowledge.add": (w) => ({ text: w.name(), evidence: [`${FILE}:1`] }),
  "knowledge.confirm": fact,
  "knowledge.export": {},
  "knowledge.forget": fact,
  "knowledge.import": (w) => ({ markdown: Array.from({ length: 10 }, () => `- The fact ${w.name()}\n`).join("") }),
  "knowledge.list": {},
  "knowledge.search": { words: ["fact"] },
  "knowledge.show": fact,
  "knowledge.update": async (w) => ({ ...(await fact(w)), text: w.name() }),
  lineage: (w) => ({ id: w.session }),
  link: {},
  map: {},
  mcp: "`mcp-start` times it",
  "mcp.listed": partOf("mcp"),
  "mcp.open": {},
  "memory.forget": async (w) => ({ id: (await w.call("knowledge.add", { text: w.name(), root: "core" })).id }),
  "memory.list": {},
  "mention.complete": { text: "@bench" },
  "merge.cancel": "it needs a merge under way",
  "merge.preview": DIRECTION,
  "merge.progress": DIRECTION,
  "network.allow": (w) => {
    w.afterwards("network.remove", { host: "bench.example" });
    return { host: "bench.example" };
  },
  "network.list": {},
  "network.log": {},
  "network.remove": async (w) => {
    await w.call("network.allow", { host: "bench.example" });
    return { host: "bench.example" };
  },
  overview: {},
  "plan.list": {},
  "plan.show": waitingPlan,
  "project.add": elsewhere((w) => ({ dir: w.folder() })),
  "project.primary": elsewhere(() => ({ name: "two" })),
  "project.relocate": elsewhere((w) => ({ name: "two", dir: w.folder() })),
  "project.remove": elsewhere(() => ({ name: "two" })),
  "project.rename": elsewhere(() => ({ old: "two", new: "three" })),
  "project.reorder": elsewhere(() => ({ names: ["two", "one"] })),
  "proposal.apply": async (w) => ({ words: [await unfinishedProposal(w), "--agent", "scripted", "-p", "Hello"] }),
  "proposal.archive": (w) => proposal(w),
  "proposal.confirm": async (w) => ({ proposals: [(await proposal(w, false)).proposal] }),
  "proposal.create": (w) => ({ proposals: [`core/${w.name()}`] }),
  "proposal.drop": (w) => proposal(w),
  "proposal.list": {},
  "proposal.show": (w) => proposal(w),
  reference: {},
  references: { symbol: "bench_symbol" },
  "review.checkpoints": async (w) => ({ from: await checkpoint(w) }),
  "review.comment": comment,
  "review.comments": { name: "mainline" },
  "review.direction": DIRECTION,
  "review.draft_message": AGENT,
  "review.finish": { name: "mainline" },
  "review.send": AGENT,
  "review.tick": { name: "mainline", path: FILE },
  "review.turn": async (w) => {
    const { turn, session } = await w.turn();
    return { turn: turn.id, in: { session } };
  },
  "review.uncomment": async (w) => {
    await w.call("review.comment", await comment(w));
    return { name: "mainline", id: (await w.call("review.comments", { name: "mainline" })).comments.at(-1).id };
  },
  run: { words: ["--", "true"] },
  "run.advise": partOf("run"),
  "run.begin": partOf("run"),
  "run.end": partOf("run"),
  "run.hook": AGENT,
  "run.prompt": AGENT,
  "run.questions": WAITS,
  "run.replan": partOf("run"),
  "run.wait": WAITS,
  "search.text": { pattern: "bench_symbol" },
  "servers.follow": WAITS,
  "session.attach": (w) => ({ words: [w.chat] }),
  "session.delete": session,
  "session.fork": (w) => ({ id: w.chat }),
  "session.list": { limit: 50 },
  "session.new": {},
  "session.rename": inChat({ title: "Timed" }),
  "session.show": (w) => ({ id: w.chat }),
  "session.stop": session,
  "spec.list": {},
  "spec.show": (w) => ({ path: `core:${w.write("openspec/specs/speed/spec.md", DELTA.replace("ADDED ", ""))}` }),
  status: (w) => (w.write("edited.txt"), {}),
  "task.create": (w) => ({ title: w.name() }),
  "task.delete": task,
  "task.list": {},
  "task.show": task,
  "task.update": async (w) => ({ ...(await task(w)), state: "done" }),
  "terminal.close": terminal,
  "terminal.follow": WAITS,
  "terminal.list": { name: "mainline" },
  "terminal.open": "it leaves a shell running; `run` times the same start",
  "terminal.type": async (w) => {
    const opened = await terminal(w);
    w.afterwards("terminal.close", opened);
    return { ...opened, text: "x" };
  },
  test: {},
  tool: {},
  "tool.open": {},
  "turn.show": async (w) => ({ id: (await w.turn()).turn.id }),
  ui: { words: ["--no-open"] },
  undo: async (w) => (await w.turn(), {}),
  why: { file: "core:turns.txt" },
  "workspace.create": (w) => ({ name: w.name(), dirs: [w.folder()] }),
  "workspace.delete": async (w) => {
    const name = await otherWorkspace(w);
    return { name, in: { workspace: name } };
  },
  "workspace.export": {},
  "workspace.list": {},
  "workspace.rename": async (w) => {
    const old = await otherWorkspace(w);
    return { old, new: w.name(), in: { workspace: old } };
  },
  "workspace.show": {},
};

/** @type {(given: Arguments) => Prepare} */
const asOrchestrator = (given) => () => {
  const chat = ["direction", "chat", "line-1", "--agent=scripted", "--json", "-p", "Hello"];
  const [first] = run([banyan, "-w", WORKSPACE, ...chat]).split("\n");
  return { ...given, in: { session: JSON.parse(first).session } };
};

/** @type {(given?: Arguments) => Prepare} */
const withMember = (given) => async (w) => {
  const place = await asOrchestrator({})(w);
  // The last run may have set it to work again.
  await w.tool("member_wait", {}, place.in.session).catch(() => {});
  await w.tool("member_start", { role: "helper", task: "Hello", read_only: true }, place.in.session);
  await w.tool("member_wait", {}, place.in.session);
  return { ...given, ...place };
};

/** @type {Cases} */
export const tools = {
  archive_proposal: (w) => proposal(w),
  background_command: {},
  create_proposal: async (w) => {
    await w.tool("submit_proposals", { proposals: [`core/${w.name()}: Faster`] });
    const { items } = await w.call("inbox");
    await w.call("inbox.approve", { id: items.find((/** @type {any} */ { kind }) => kind === "proposals").id });
    return { project_id: (await w.call("workspace.show")).projects[0].id };
  },
  dependencies: {},
  diagnostics: {},
  edit: (w) => ({ path: w.write("edited.txt", "old\n"), old_text: "old", new_text: "new" }),
  find_definition: { symbol: "bench_symbol" },
  find_references: { symbol: "bench_symbol" },
  find_files: { query: "benchc" },
  forget: fact,
  git_blame: { path: FILE },
  git_commit: (w) => ({ message: "Work", paths: [w.write()] }),
  git_diff: (w) => (w.write("edited.txt"), {}),
  git_log: {},
  git_show: {},
  git_status: (w) => (w.write("edited.txt"), {}),
  glob: { pattern: "**/*.h" },
  grep: { pattern: "bench_symbol" },
  knowledge_export: {},
  knowledge_import: (w) => ({ path: w.write("facts.md", `## The fact ${w.name()}\n`) }),
  ledger_note: asOrchestrator({ goal: "Be fast" }),
  ledger_read: asOrchestrator({}),
  ledger_step: asOrchestrator({ id: "measure", title: "Measure" }),
  lineage: (w) => ({ id: w.session }),
  list_dir: {},
  member_cancel: AGENT,
  member_result: withMember({ member: "helper" }),
  member_send: withMember({ member: "helper", text: "Again" }),
  member_start: async (w) => ({ ...(await asOrchestrator({})(w)), role: w.name(), task: "Hello", read_only: true }),
  member_wait: WAITS,
  move: (w) => ({ from: w.write(), to: `${w.name()}.txt` }),
  overview: {},
  proposals: {},
  read: { path: FILE },
  recall: { query: "fact" },
  remember: (w) => ({ text: w.name() }),
  remove: (w) => ({ path: w.write() }),
  repo_map: {},
  roots: {},
  rules: {},
  run_command: { command: "true" },
  skill: (w) => {
    w.write(".claude/skills/speed/SKILL.md", "---\nname: speed\ndescription: Be fast\n---\nMeasure.\n");
    return { name: "speed" };
  },
  specs: {},
  submit_plan: { title: "Speed", text: "Make it fast." },
  submit_proposals: (w) => ({ proposals: [`core/${w.name()}: Faster`] }),
  task_list: {},
  task_save: (w) => ({ title: w.name() }),
  test: {},
  why: { path: "turns.txt" },
  write: (w) => ({ path: "edited.txt", content: w.name() }),
};
