// Checkpoints and undo on the corpus.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import {
  CORPUS_ROOTS,
  banyan,
  corpus,
  median,
  PEER_COLUMNS,
  peerRow,
  printTable,
  run,
  timeCommand,
  timeOnce,
  withScratch,
} from "./support.js";

/**
 * The disk that a folder takes, without the files that it shares with a repository.
 * @param {string} folder
 */
function newDisk(folder) {
  const blocks = run(["find", folder, "(", "-type", "d", "-o", "-links", "1", ")", "-printf", "%b\n"]).split("\n");
  return `${((blocks.reduce((sum, count) => sum + Number(count), 0) * 512) / 1e6).toFixed(0)} MB`;
}

/**
 * A command that runs `script` in each repository, with `$own` naming a folder for that repository in `folder`.
 * @param {string} folder
 * @param {string} script
 */
function inEach(folder, script) {
  return ["sh", "-ec", `for name; do (cd "$name"; own=$0/$name; ${script}); done`, folder, ...CORPUS_ROOTS];
}

/** @param {string[]} files */
function appendTo(files) {
  return ["sh", "-c", 'for file; do echo "/* edited */" >>"$file"; done', "sh", ...files];
}

/**
 * Times a turn of one edit in a small project, alone and beside 100,000 installed files.
 * @param {string} scratch
 */
function turnBesideModules(scratch) {
  const [alone, beside] = [0, 2000].map((packages) => {
    const cwd = path.join(scratch, `app-${packages}`);
    for (let n = 0; n < 200 + 50 * packages; n++) {
      const folder = path.join(cwd, n < 200 ? `src/${n % 10}` : `node_modules/${n % packages}`);
      fs.mkdirSync(folder, { recursive: true });
      fs.writeFileSync(path.join(folder, `${n}.js`), `export const n = ${n};\n`);
    }
    const commit = "git init -q; git add -A; git -c user.name=B -c user.email=b@example.invalid commit -qm First";
    run(["sh", "-ec", `echo {} >package.json; echo node_modules >.gitignore; ${commit}`], { cwd });
    return cwd;
  });
  run(["sync"]);
  const turnIn = (/** @type {string} */ cwd) => timeCommand([banyan, "run", "--", ...appendTo(["src/0/0.js"])], { cwd, runs: 9 });
  // By turns, since the machine's speed drifts by more than the difference.
  const rounds = Array.from({ length: 15 }, () => [alone, beside].map(turnIn));
  const [without, withModules] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  return peerRow("A turn beside a `node_modules` of 100,000 files", "the same without it", without, withModules);
}

await withScratch((scratch) => {
  const cwd = corpus();
  const ours = [banyan, "-w", "linux"];
  const create = [...ours, "checkpoint", "create"];
  const rows = [PEER_COLUMNS];

  const warm = "git ls-files -z | xargs -0 cat >/dev/null 2>&1 || true; cat .git/objects/pack/* >/dev/null";
  const firsts = Array.from({ length: 3 }, () => {
    run([banyan, "daemon", "stop"]);
    fs.rmSync(process.env.BANYAN_HOME ?? "", { recursive: true, force: true });
    run(inEach(scratch, warm), { cwd });
    run(["sync"]);
    run([banyan, "workspace", "create", "linux", ...CORPUS_ROOTS], { cwd });
    return timeOnce(() => run(create));
  });
  const firstDisk = newDisk(process.env.BANYAN_HOME ?? "");

  const turn = CORPUS_ROOTS.flatMap((root) => {
    const all = run(["git", "ls-files", "*.c", "*.rst"], { cwd: path.join(cwd, root) }).split("\n");
    return Array.from({ length: 25 }, (_, i) => path.join(cwd, root, all[i * Math.floor(all.length / 25)]));
  });
  const originals = new Map(turn.map((file) => [file, fs.readFileSync(file)]));
  const putBack = () => originals.forEach((content, file) => fs.writeFileSync(file, content));
  try {
    // The peer's new objects go to a scratch folder too, so that the corpus stays as it is.
    const indexes = path.join(scratch, "indexes");
    const onScratchIndex =
      'export GIT_INDEX_FILE="$own/index" GIT_OBJECT_DIRECTORY="$own" GIT_ALTERNATE_OBJECT_DIRECTORIES="$PWD/.git/objects"';
    run(inEach(indexes, 'mkdir -p "$own"; cp -p .git/index "$own"'), { cwd });
    const prepare = appendTo(turn.filter((_, i) => i % 25 === 12));
    const peer = timeCommand(inEach(indexes, `${onScratchIndex}; git add -A; git write-tree`), { cwd, prepare });
    const peerName = "`git add -A` and `write-tree` on a scratch index";
    const before = run(create).trim();
    rows.push(
      peerRow(
        "Checkpoint after one edit in each repository",
        peerName,
        peer,
        timeCommand(create, { prepare, runs: 21 }),
      ),
    );
    assert.match(run([...ours, "checkpoint", "diff", before, run(create).trim()]), /docs:/);
    putBack();

    const undo = timeCommand([...ours, "undo", "--yes"], {
      prepare: [...ours, "run", "--", ...appendTo(turn)],
      runs: 7,
    });
    for (const [file, content] of originals)
      assert.ok(fs.readFileSync(file).equals(content), `${file} was not restored`);
    rows.push(peerRow("Undo of a 100-file turn", "that peer's checkpoint", peer, undo));
  } finally {
    putBack();
  }

  rows.push(turnBesideModules(scratch));

  // Last, since the disk is busy with its files for a while afterwards.
  const shadows = path.join(scratch, "shadows");
  const inShadow = 'git init -q --bare "$own"; export GIT_DIR="$own" GIT_WORK_TREE=.; git add -A; git write-tree';
  const shadow = timeOnce(() => run(inEach(shadows, inShadow), { cwd }));
  rows.push(peerRow("First checkpoint", "a shadow repository", shadow, median(firsts)));
  rows.push(["New disk for it", "a shadow repository", newDisk(shadows), firstDisk, ""]);
  printTable("Checkpoints", rows);
});
