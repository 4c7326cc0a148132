#pragma once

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
  std::vector<fs::path> carried;  // the single files in the copy, beside the folders
};

/// Brings a copy the dependencies that are installed among the mainline's outermost `ignored` entries, with their
/// scripts, links and editable installs pointing at the copy. This comes before the checkout, whose filters may be
/// among them. `git` runs in the copy.
Installations carry_installations(Copier& copier, const std::vector<std::string>& ignored, const Git& git);

}  // namespace banyan
