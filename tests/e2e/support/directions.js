// The workspace that tests of directions share: "shop", whose projects are repositories side by side.
import fs from "node:fs";
import { createWorld } from "./world.js";

/** Those of directions and spares, without what is being deleted. */
export const keptDirectories = (world) =>
  fs.readdirSync(world.mkdir("banyan-home/data/directions")).filter((name) => !name.startsWith(".deleted-"));

/** `projects` maps each name to the files of its first commit. Each name is also a member of the result. */
export function createDirectionShop(t, projects = { api: undefined, web: undefined }, { spares = false } = {}) {
  const world = createWorld(t);
  // One that is made in the background would add steps and files that no test expects.
  if (!spares) world.configure("directions.spare = false");
  const directories = Object.fromEntries(
    Object.entries(projects).map(([name, files]) => [name, world.repo(name, files)]),
  );
  world.ok(["workspace", "create", "shop", ...Object.values(directories)]);
  return { world, ...directories, ...directionCommands(world) };
}

/** For a world that has a workspace named "shop". */
export function directionCommands(world) {
  const command = (args) => ["-w", "shop", "direction", ...args];
  return {
    /** Runs `banyan direction ...` and returns {status, stdout, stderr}. */
    direction: (...args) => world.run(command(args)),
    /** Runs it with `--json`, asserts success and returns the parsed output. */
    directionJson: (...args) => world.json(command(args)),
    /** Opens a direction and returns the path of each project in it, by name. */
    open(name, ...flags) {
      const { projects } = world.json(command(["new", name, ...flags]));
      return Object.fromEntries(projects.map((project) => [project.name, project.path]));
    },
    /** Runs a shell command in a direction's sandbox, in the primary project, and returns {status, stdout, stderr}. */
    inside: (name, script) => world.run(["-w", "shop", "-d", name, "run", "--", "sh", "-ec", script]),
    /** Writes files ({relative path: content}) in a work tree, commits them and returns the commit. */
    commit(directory, files, message = "Change") {
      world.mkdir(directory, files);
      world.git(directory, "add", "--", ...Object.keys(files));
      world.git(directory, "commit", "--quiet", "--message", message);
      return world.git(directory, "rev-parse", "HEAD");
    },
  };
}
