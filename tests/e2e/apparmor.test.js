// The package's AppArmor profile and the scripts that put it in place. Nothing here loads a profile.
import assert from "node:assert/strict";
import fs from "node:fs";
import test from "node:test";
import { checkout, createWorld } from "./support/world.js";

const PROFILE = fs.readFileSync(`${checkout}/packaging/apparmor/banyan`, "utf8");
/** What a parser before AppArmor 4 understands of it. */
const WITHOUT_NEW_RULE = PROFILE.replace("abi/4.0", "abi/3.0").replace(/^ {2}userns,\n/m, "");
const INSTALLED = "/usr/share/banyan/apparmor/banyan";

function createSystem(t) {
  const world = createWorld(t);
  world.env.PATH += ":/usr/sbin:/sbin";
  world.env.DPKG_ROOT = world.mkdir("root");
  world.mkdir("root/etc/apparmor.d");
  const link = world.path("root/etc/apparmor.d/banyan");
  return {
    world,
    link: () => fs.lstatSync(link, { throwIfNoEntry: false }) && fs.readlinkSync(link),
    parse: (text) => world.exec("apparmor_parser", ["--skip-kernel-load", "--skip-cache"], { input: text }),
    script: (name, action) => world.exec(`${checkout}/packaging/debian/${name}`, [action]),
  };
}

test("the parser takes the profile, but for the rule that it is too old to know", (t) => {
  const { world, parse } = createSystem(t);
  assert.match(PROFILE, /^profile banyan \/usr\/bin\/banyan flags=\(unconfined\) \{\n {2}userns,$/m);
  const knowsRule = Number(/version (\d+)/.exec(world.exec("apparmor_parser", ["--version"]).stdout)[1]) >= 4;
  assert.equal(parse(WITHOUT_NEW_RULE).status, 0);
  assert.equal(parse(PROFILE).status === 0, knowsRule);
});

test("installing puts the profile in place only if the parser takes it, and never fails", (t) => {
  const { world, link, script } = createSystem(t);
  world.write(`root${INSTALLED}`, PROFILE.replace("userns", "unknown"));
  assert.deepEqual(script("postinst", "configure"), { status: 0, stdout: "", stderr: "" });
  assert.equal(link(), undefined);
  assert.equal(script("prerm", "remove").status, 0);

  world.write(`root${INSTALLED}`, WITHOUT_NEW_RULE);
  for (const time of ["first", "again"]) assert.equal(script("postinst", "configure").status, 0, time);
  assert.equal(script("prerm", "upgrade").status, 0);
  assert.equal(link(), INSTALLED);
  assert.equal(script("prerm", "remove").status, 0);
  assert.equal(link(), undefined);
});
