// GitHub, held to its published schema, GitLab, as its documentation describes it, and a race of Gitea's.
// None is the real service.
import assert from "node:assert/strict";
import { test } from "node:test";

import { addScriptedAgent } from "../support/agents.js";
import { githubSchema, serve, shopOnForge } from "../support/mock-forge.js";
import { eventually } from "../support/world.js";

const heldToSchema = githubSchema();

async function shopOnGitHub(t) {
  const shop = shopOnForge(t, "team");
  const pulls = {};
  const state = { interfere: () => undefined };
  const logs = await serve(t, () => ({ body: "2026-01-01T10:00:00.1Z \x1b[31mexpected 3\x1b[0m\n##[error]Failed\nCleaning up\n" }));
  const note = (id, login, body, more) => ({ id, node_id: `n${id}`, user: { login }, body, path: "a", line: 1, ...more });

  function answer({ method, url, body }) {
    const [, name, rest] = /^\/api\/v3\/repos\/team\/(\w+)(.*)/.exec(url.pathname);
    if (rest === "/pulls" && method === "GET") return { body: pulls[name] ? [{ ...pulls[name], mergeable: undefined }].map((each) => JSON.parse(JSON.stringify(each))) : [] };
    if (rest === "/pulls") {
      const head = { sha: shop.heads[name] };
      pulls[name] = { number: 7, state: "open", title: body.title, body: body.body, draft: body.draft, head, mergeable: true, html_url: `${url.origin}/team/${name}/pull/7` };
      return { status: 201, body: pulls[name] };
    }
    if (rest === "/pulls/7") return { body: Object.assign(pulls[name], body) };
    if (rest.endsWith("/check-runs")) {
      const run = (id, conclusion) => ({ id, name: `test (${id})`, status: "completed", conclusion, app: { slug: "github-actions" } });
      if (url.searchParams.has("page")) return { body: { check_runs: [run(2, name === "api" ? "failure" : "skipped")] } };
      return { headers: { link: `<${url.href}&page=2>; rel="next"` }, body: { check_runs: [run(1, "success")] } };
    }
    if (rest.endsWith("/status")) return { body: { statuses: [{ context: "deploy", state: "pending" }] } };
    if (rest.endsWith("/logs")) return { status: 302, headers: { location: `${logs.site}/log` } };
    if (rest.endsWith("/reviews"))
      return { body: ["CHANGES_REQUESTED", "APPROVED", "COMMENTED"].map((verdict) => ({ state: verdict, user: { login: "reviewer" } })) };
    return { body: name === "api" ? [] : [note(1, "reviewer", "Settled"), note(2, "reviewer", "Why?"), note(3, "author", "Speed", { in_reply_to_id: 2 })] };
  }

  const forge = await serve(t, (request) => {
    const interference = state.interfere(request);
    if (interference) return interference;
    if (request.url.pathname !== "/api/graphql") return heldToSchema(request, answer(request));
    const nodes = [{ isResolved: true, comments: { nodes: [{ id: "n1" }] } }];
    return { body: { data: { repository: { pullRequest: { reviewThreads: { nodes, pageInfo: { hasNextPage: false } } } } } } };
  });
  shop.world.configure(`forges.github = ["${forge.site}"]`);
  shop.program("gh", `[ "$*" = "auth token --hostname ${new URL(forge.site).host}" ] && echo "\${GH_ENTERPRISE_TOKEN:-dummy-token}"`);
  return { ...shop, forge, logs, pulls, state };
}

test("GitHub: drafts, pages of checks, unresolved threads, and a log from a host that gets no login", async (t) => {
  const { world, ask, forge, logs, pulls } = await shopOnGitHub(t);
  const agent = addScriptedAgent(world);
  world.env.GH_ENTERPRISE_TOKEN = "for-another-host";
  const opened = await ask("pr", "x", "--draft", "--title", "@/etc/hostname \"quoted\"");
  assert.equal(opened.status, 0, opened.stdout + opened.stderr);
  assert.deepEqual([pulls.api.title, pulls.api.draft], ['@/etc/hostname "quoted"', true]);
  assert.match(pulls.api.body, /any order:\n\n1. api: \*\*this one\*\*\n2. web: http.*\/team\/web\/pull\/7/);
  assert.equal(forge.requests.find(({ method }) => method === "POST").body.head, "team:banyan/x");

  const { stdout } = await ask("checks", "x", "--send", "all");
  assert.match(stdout, /^x: failing\n\napi {2}failing .*\n {2}failed: test \(2\).*\n {2}pending: deploy\n {2}passed: 1 check\n {2}approved by reviewer\n/);
  assert.match(stdout, /web {2}running [^]*reviewer on web:a:1: Why\? {2}\[web\/2]/);
  const prompt = await eventually(() => agent.prompts()[0]);
  assert.match(prompt, /\nexpected 3\n##\[error]Failed\n```[^]*Why\?\n\nauthor wrote:\nSpeed/);
  assert.doesNotMatch(stdout + prompt, /Settled|Cleaning up/);
  assert.deepEqual([...new Set(forge.requests.map(({ headers }) => headers.authorization))], ["Bearer dummy-token"]);
  assert.deepEqual(logs.requests.map(({ headers }) => headers.authorization), [undefined]);
  assert.match((await ask("checks", "x", "--send", "api/nothing")).stderr, /no failed check or open thread is api\/nothing/);
});

test("GitHub: a failure halfway resumes, a short rate limit is waited out, and a long one or an expired login is named", async (t) => {
  const { world, ask, forge, pulls, state } = await shopOnGitHub(t);
  state.interfere = ({ method, url }) =>
    method === "POST" && url.pathname.includes("/web/") && { status: 422, body: { message: "Validation Failed", errors: [{ field: "base", code: "invalid" }] } };
  const half = await ask("pr", "x");
  assert.equal(half.status, 1);
  assert.match(half.stdout, /api: opened .*\nweb: failed\n.*422: Validation Failed: base invalid\n.*goes on from here/);
  assert.match(pulls.api.body, /2. web: its branch banyan\/x/);
  assert.match((await ask("checks", "x")).stdout, /web has work that is in no pull request/);

  const limits = [{ status: 403, headers: { "retry-after": "1" }, body: { message: "secondary rate limit" } }];
  state.interfere = () => limits.pop();
  assert.match((await ask("pr", "x")).stdout, /api: updated .*\nweb: opened/);
  assert.equal(forge.requests.filter(({ method, url }) => method === "POST" && url.pathname.endsWith("/api/pulls")).length, 1);
  assert.match((await ask("pr", "x")).stdout, /api: unchanged .*\nweb: unchanged/);

  const reset = `${Math.round(Date.now() / 1000) + 1190}`;
  state.interfere = () => ({ status: 403, headers: { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset }, body: {} });
  assert.match((await ask("checks", "x")).stdout, /rate limit of .* is used up\n.*Try again in 20 minutes/);
  state.interfere = () => ({ status: 401, body: { message: "Bad credentials" } });
  const expired = await ask("checks", "x");
  assert.equal(expired.status, 1);
  assert.match(expired.stdout, /refused the login from gh, which may have expired\n.*gh auth login --hostname 127/);

  const inside = await world.start(["-w", "shop", "-d", "x", "run", "--", "banyan", "direction", "pr", "x"]).done;
  assert.match(inside.stderr, /only Banyan's tools can be called from inside a session/);
});

test("GitLab: a fork's merge request in a subgroup, its jobs and its discussions", async (t) => {
  const { world, api, heads, ask, program } = shopOnForge(t, "team/shop");
  const agent = addScriptedAgent(world);
  world.git(".", "clone", "--quiet", "--bare", "api", "forge/me/api.git");
  world.git(api, "remote", "add", "fork", "git@127.0.0.1:me/api.git");
  world.git(api, "config", "remote.pushDefault", "fork");
  const ids = { "team/shop/api": 1, "team/shop/web": 2, "me/api": 3 };
  const pulls = {};
  const forge = await serve(t, ({ method, url, body }) => {
    const [, encoded, rest] = /^\/lab\/api\/v4\/projects\/([^/]+)(.*)/.exec(url.pathname);
    const project = decodeURIComponent(encoded);
    const name = project.split("/").at(-1);
    if (rest === "") return { body: { id: ids[project] } };
    if (rest === "/merge_requests" && method === "GET") return { body: [{ iid: 9, source_project_id: 99 }] };
    if (rest === "/merge_requests") {
      const pipeline = { id: 5, project_id: ids[project], status: name === "api" ? "failed" : "success" };
      pulls[name] = { ...body, project, iid: 4, state: "opened", sha: heads[name], head_pipeline: pipeline, web_url: `${url.origin}/${name}/4`, detailed_merge_status: "mergeable" };
      return { status: 201, body: pulls[name] };
    }
    if (rest === "/merge_requests/4") return { body: Object.assign(pulls[name], body) };
    if (rest.endsWith("/jobs")) return { body: [{ id: 6, name: "unit", status: project === "3" ? "failed" : "success" }, { id: 7, name: "flaky", status: "failed", allow_failure: true }] };
    if (rest === "/jobs/6/trace") return { body: "section_start:1:script\r\x1b[0Kexpected 3\n" };
    if (rest.endsWith("/approvals")) return { body: { approved_by: [{ user: { username: "reviewer" } }] } };
    if (rest.endsWith("/reviewers")) return { body: [] };
    const thread = (id, text, resolved) => ({ notes: [{ id, body: text, resolvable: true, resolved, author: { username: "reviewer" }, position: { new_path: "a", new_line: 1 } }] });
    return { body: [thread(1, "Settled", true), ...(name === "api" ? [thread(2, "Why?", false)] : [])] };
  });
  world.configure(`[forges]\ngitlab = ["${forge.site}/lab"]`);
  assert.match((await ask("pr", "x")).stdout, /you have no login for 127.*\n.*glab auth login/);
  program("glab", 'echo "${GITLAB_TOKEN:-dummy-token}"');
  world.env.GITLAB_TOKEN = "for-gitlab.com";

  assert.equal((await ask("pr", "x", "--draft")).status, 0);
  assert.deepEqual([pulls.api.project, pulls.api.target_project_id, pulls.api.title], ["me/api", 1, "Draft: Add a"]);
  assert.deepEqual([pulls.web.source_branch, pulls.web.target_branch], ["banyan/x", "main"]);
  assert.match(pulls.web.description, /1. api: http.*\/api\/4/);
  const { stdout } = await ask("checks", "x", "--send", "api/unit");
  assert.match(stdout, /api {2}failing .*\n {2}failed: unit {2}\[api\/unit][^]*Why\?.*\nweb {2}ready/);
  assert.match(await eventually(() => agent.prompts()[0]), /\nexpected 3\n```\n?$/);
  assert.deepEqual([...new Set(forge.requests.map(({ headers }) => headers.authorization))], ["Bearer dummy-token"]);
});

test("Gitea: a repository whose first push is still in the queue is waited for", async (t) => {
  const { world, heads, ask } = shopOnForge(t, "team");
  let looks = 0;
  const pull = { number: 1, state: "open", body: "", head: { sha: heads.api } };
  const forge = await serve(t, ({ method, url }) => {
    if (!url.pathname.includes("/pulls")) return { body: { empty: ++looks < 3, has_pull_requests: true } };
    if (looks < 3) return { status: 404, body: { message: "not found" } };
    return { body: method === "GET" && url.pathname.endsWith("/pulls") ? [] : pull };
  });
  world.configure(`forges.gitea = ["${forge.site}"]`);
  world.write("home/.git-credentials", `${forge.site.replace("//", "//author:dummy-password@")}\n`);
  world.git(".", "config", "--global", "credential.helper", "store");
  const { status, stdout } = await ask("pr", "x");
  assert.equal(status, 0, stdout);
  assert.match(stdout, /api: opened.*\nweb: opened/);
});

test("an unknown forge gets the push and a clear message", async (t) => {
  const { world, heads, ask } = shopOnForge(t, "team");
  const { status, stdout } = await ask("pr", "x");
  assert.equal(status, 1);
  assert.match(stdout, /api: pushed[^]*127.0.0.1 is not GitHub, GitLab, Gitea or Forgejo.*\n.*Open the pull request there yourself/);
  assert.equal(world.git("forge/team/web.git", "rev-parse", "banyan/x"), heads.web);
});
