// Seeded scripts of the file and git commands that an agent runs. Any of them may fail, as an agent's do.

/** Returns {below(n), pick(list)}. */
export function createRandom(seed) {
  let state = Math.imul(seed, 0x9e3779b1) || 1;
  const below = (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
  return { below, pick: (list) => list[below(list.length)] };
}

const FILES = ["a", "b", "d/c", "d/e/f", "local.yml", "notes/plan", "notes/deep/x"];
export const IGNORED = "local.yml\nnotes/\n";

function fileCommand({ below, pick }) {
  const [file, other, text] = [pick(FILES), pick(FILES), below(1e6)];
  const place = `mkdir -p $(dirname ${file})`;
  return pick([
    `${place}; echo ${text} > ${file}`,
    `${place}; echo ${text} >> ${file}`,
    `${place}; echo ${text} > ${file}; chmod ${pick([600, 755])} ${file}`,
    `${place}; mv ${other} ${file}`,
    `${place}; ln -sfn nowhere ${file}`,
    `rm -rf ${pick([file, "d", "notes"])}`,
  ]);
}

function gitCommand({ below, pick }) {
  const branch = pick(["main", "one", "two", "two/inner"]);
  const prune = "git reflog expire --expire=now --all; git gc --prune=now";
  return pick([
    "git add -A",
    `git add -N ${pick(FILES)}`,
    `git rm --cached ${pick(FILES)}`,
    `git add -A; git commit -m ${below(1e6)}`,
    `git add -A; git commit -m ${below(1e6)}`,
    `git commit -a --amend -m ${below(1e6)}`,
    `git reset --${pick(["hard", "soft", "mixed"])} HEAD~${below(2)}`,
    `git reset --hard HEAD~1; ${prune}`,
    `git switch ${branch} || git switch -c ${branch}`,
    `git switch ${branch} || git switch -c ${branch}`,
    "git switch --detach",
    `git branch -D ${branch}`,
    `git tag -fa v${below(2)} -m ${below(1e6)}`,
    `git tag -d v${below(2)}`,
    `git stash push -u -m ${below(1e6)}`,
    `git stash ${pick(["pop", "drop", "clear"])}`,
    `git ${pick(["merge --no-edit", "rebase --autostash", "cherry-pick"])} ${branch}`,
    "git merge --abort || git rebase --abort || git cherry-pick --abort",
    "git clean -fdx",
    "git pack-refs --all",
    prune,
    `echo ${below(1e6)} >> .git/info/exclude`,
  ]);
}

/** Works in these directories. With `ruinous`, it may end by destroying a repository. */
export function randomScript(random, directories, { ruinous = false } = {}) {
  const commands = Array.from({ length: 1 + random.below(6) }, () =>
    random.below(5) < 2 ? fileCommand(random) : gitCommand(random),
  );
  if (ruinous && random.below(6) === 0) {
    commands.push(random.pick(["rm -rf .git", "rm -rf .git/objects/*", "rm -rf .git; git init; git add -A; git commit -m anew"]));
  }
  return `${commands.map((command) => `(cd '${random.pick(directories)}'; ${command})`).join("; ")}; true`;
}
