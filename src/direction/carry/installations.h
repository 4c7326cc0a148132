#pragma once

#include <set>

#include "direction/carry/copier.h"
#include "git/git.h"

namespace banyan {

enum class Ecosystem { node, python, conda, php, ruby, elixir, go };

/// What a package manager has put beside a manifest.
struct Installation {
  Ecosystem ecosystem;
  fs::path path;        // relative to the work tree, as `web/node_modules`
  std::string failure;  // why the copy lacks it; empty if it was carried
};

struct Installations {
  std::vector<Installation> all;
  std::vector<fs::path> entries;  // all that was carried, relative to the work tree
  std::vector<fs::path> carried;  // the single files in the copy, beside the folders
};

/// Those of the paths that the commit has, and the folders that it has on their way.
std::set<fs::path> committed_among(const Git& git, const std::string& commit, const std::vector<fs::path>& paths);

/// `committed_among`, for the copy's commit.
using FindCommitted = std::function<std::set<fs::path>(const std::vector<fs::path>&)>;

/// Brings a copy the dependencies that are installed among the mainline's outermost `ignored` entries, with their
/// scripts, links and editable installs pointing at the copy. This comes before any filter runs, which may be
/// among them. Of what was carried earlier, only what differs is copied.
Installations carry_installations(Copier& copier, const std::vector<std::string>& ignored,
                                  const FindCommitted& find_committed);

/// Whether it is a virtual environment or a project's `node_modules`.
bool is_installation(const fs::path& place);

}  // namespace banyan
