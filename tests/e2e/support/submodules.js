/** Adds and stages the repository `origin` as the submodule `name` of `directory`. */
export function addSubmodule(world, directory, origin, name) {
  world.git(directory, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", origin, name);
}
