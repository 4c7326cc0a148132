// Status, symbols and the fuzzy finder on the corpus.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import {
  CORPUS_ROOTS,
  banyan,
  corpus,
  PEER_COLUMNS,
  peerRow,
  printTable,
  run,
  timeCommand,
  timeOnce,
  withScratch,
} from "./support.js";

await withScratch(() => {
  const cwd = corpus();
  const ours = [banyan, "-w", "linux"];
  run([banyan, "workspace", "create", "linux", ...CORPUS_ROOTS], { cwd });
  const rows = [PEER_COLUMNS];

  const gitStatus = ["sh", "-c", 'for repository; do git -C "$repository" status --short; done', "sh", ...CORPUS_ROOTS];
  rows.push(
    peerRow(
      "`banyan status`, unchanged",
      "`git status` in each",
      timeCommand(gitStatus, { cwd }),
      timeCommand([...ours, "status"]),
    ),
  );
  const edited = path.join(cwd, "drivers/Makefile");
  const original = fs.readFileSync(edited);
  const prepare = ["sh", "-c", 'echo "# edited" >>"$0"', edited];
  try {
    rows.push(
      peerRow(
        "`banyan status`, after one edit",
        "`git status` in each",
        timeCommand(gitStatus, { cwd, prepare }),
        timeCommand([...ours, "status"], { prepare }),
      ),
    );
    assert.match(run([...ours, "status"]), /drivers:Makefile/);
  } finally {
    fs.writeFileSync(edited, original);
  }

  const ripgrep = timeCommand(["rg", "--no-config", "--hidden", "--glob=!.git", "-n", "vfs_read", ...CORPUS_ROOTS], {
    cwd,
    runs: 5,
  });
  /** @type {(name: string, time: number) => number} */
  const besideRipgrep = (name, time) => rows.push(peerRow(name, "one ripgrep search", ripgrep, time));
  run([...ours, "index"]);
  besideRipgrep("`banyan find e1000main`", timeCommand([...ours, "find", "e1000main"]));
  const definition = [...ours, "tool", "find_definition", '{"symbol":"vfs_read"}'];
  besideRipgrep(
    "`find_definition vfs_read`, first time",
    timeOnce(() => assert.match(run(definition), /core:fs\/read_write.c/)),
  );
  besideRipgrep("`find_definition vfs_read`, warm", timeCommand(definition));
  besideRipgrep(
    "`banyan map drivers --wait`, first time",
    timeOnce(() => run([...ours, "map", "drivers", "--wait"])),
  );
  besideRipgrep("`banyan map drivers`, warm", timeCommand([...ours, "map", "drivers"], { runs: 5 }));
  printTable("Status and symbols", rows);
});
