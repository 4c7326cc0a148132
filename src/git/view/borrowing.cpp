// The part of an exchange that carries new objects out, and lends the view the repository's.
#include <algorithm>

#include "base/text.h"
#include "git/state_fingerprint.h"
#include "git/view/exchange.h"
#include "git/view/objects.h"

namespace banyan {
namespace {

constexpr const char* alternates_file = "objects/info/alternates";

class ObjectExchange {
 public:
  ObjectExchange(Exchange& exchange, const MirroredDirectory& directory)
      : exchange_(exchange),
        layout_(exchange.layout),
        directory_(directory),
        prefix_(directory.prefix),
        own_line_((layout_.borrowed / prefix_ / "objects").native() + '\n') {}

  void run() {
    copy_objects(transfer(exchange_.inside, prefix_, exchange_.outside));
    take_over_borrowed(exchange_.inside);
    take_over_borrowed(exchange_.outside);
    const std::string lines = exchange_.inside.text(prefix_ + alternates_file);
    // A sandbox that is older than this submodule has no mount of its objects.
    const bool borrows = lines.find(own_line_) != std::string::npos || prefix_.empty() || exchange_.options.at_rest;
    exchange_large_files(borrows);
    if (!borrows) return copy_objects(transfer(exchange_.outside, prefix_, exchange_.inside));
    if (lines.find(own_line_) == std::string::npos)
      exchange_.inside.replace(prefix_ + alternates_file, SideContent{own_line_ + lines});
    for (const char* name : {"objects", "lfs/objects"}) {
      if (exchange_.outside.has(prefix_ + name, FileType::directory))
        exchange_.report.borrowed.push_back(prefix_ + name);
    }
  }

  void clear_out() const {
    Side& inside = exchange_.inside;
    for (const std::string folder : {"objects/", "objects/pack/", "objects/info/"}) {
      for (const auto& [name, type] : inside.list(prefix_ + folder)) {
        const std::string path = folder + name;
        if (path != "objects/pack" && path != "objects/info" && path != alternates_file)
          inside.remove_tree(prefix_ + path);
      }
    }
    if (inside.text(prefix_ + alternates_file) != own_line_)
      inside.replace(prefix_ + alternates_file, SideContent{own_line_});
  }

 private:
  ObjectTransfer transfer(const Side& from, const std::string& source, const Side& to) const {
    return {from, source, to, prefix_, directory_.id_size, exchange_.options.git, exchange_.memory.packs};
  }

  /// Git LFS pushes nothing from an alternate, so the view has a link for each content. There are too many folders of
  /// them to watch, but each content passes through one of a few.
  void exchange_large_files(bool borrows) const {
    if (!exchange_.inside.type_of(prefix_ + "lfs") && !exchange_.outside.type_of(prefix_ + "lfs")) return;
    // The user keeps them elsewhere, and a sandbox reaches that place only by a grant.
    for (const std::string name : {"lfs", "lfs/objects"}) {
      if (!exchange_.outside.has(prefix_ + name, FileType::link)) continue;
      if (!exchange_.inside.status(prefix_ + name))
        exchange_.inside.replace(prefix_ + name, exchange_.outside.read(prefix_ + name));
      return;
    }
    const Timestamp started = now();
    StateFingerprint state;
    for (const Side* side : {&exchange_.inside, &exchange_.outside}) {
      for (const char* folder : {"lfs", "lfs/objects", "lfs/tmp", "lfs/incomplete"}) {
        side->list(prefix_ + folder);
        state.add(side->path() / prefix_ / folder);
      }
    }
    auto& [settled, has_copies] = exchange_.memory.large_files[prefix_];
    const bool clears_out = exchange_.options.at_rest;
    if (settled == state.text() && !(has_copies && clears_out)) return;
    DigestCache unused;
    Side inside(layout_.inside(), unused, {.is_private = true});
    const Side outside(layout_.real, unused, {});
    copy_large_files(transfer(inside, prefix_, outside));
    if (!borrows) copy_large_files(transfer(outside, prefix_, inside));
    has_copies = false;
    for_each_large_file(outside, prefix_, [&](const std::string& path, FileType /*type*/) {
      const auto present = inside.status(prefix_ + path);
      if (present && present->type == FileType::link) return;
      has_copies = has_copies || (present && !clears_out);
      if (!present || clears_out)
        inside.replace(prefix_ + path, SideContent{layout_.borrowed / prefix_ / path, FileType::link});
    });
    settled = state.held_since(started) ? state.text() : "";
  }

  /// A local clone of a view takes over its alternates, where a clone of the repository would have had the objects.
  void take_over_borrowed(Side& side) const {
    const std::string lines = side.text(prefix_ + alternates_file);
    std::string others;
    for (const std::string_view line : split(lines, '\n')) {
      const fs::path named = normal_path(line);
      const bool is_borrowed = is_within(named, layout_.borrowed.parent_path());
      const bool is_of_root = side.is_private() && std::ranges::any_of(layout_.roots, [&](const ViewRoot& root) {
                                return named == root.path / ".git/objects";
                              });
      std::error_code gone;
      const fs::path lender = is_borrowed || is_of_root ? fs::canonical(named, gone).parent_path() : fs::path();
      if (lender == normal_path(layout_.real / prefix_) || layout_.access_to(lender) == ViewAccess::none) {
        others.append(line).push_back('\n');
        continue;
      }
      DigestCache unused;
      copy_objects(transfer(Side(lender, unused, {}), "", exchange_.outside));
    }
    if (!side.is_private() && others.size() < lines.size())
      side.replace(prefix_ + alternates_file, others.empty() ? std::nullopt : std::optional(SideContent{others}));
  }

  Exchange& exchange_;
  const ViewLayout& layout_;
  const MirroredDirectory& directory_;
  const std::string& prefix_;
  std::string own_line_;
};

}  // namespace

void mirror_objects(Exchange& exchange, const MirroredDirectory& directory) {
  ObjectExchange(exchange, directory).run();
}

void clear_out_objects(Exchange& exchange, const MirroredDirectory& directory) {
  ObjectExchange(exchange, directory).clear_out();
}

}  // namespace banyan
