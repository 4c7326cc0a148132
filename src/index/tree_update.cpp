#include "index/tree_update.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>

#include "index/ignore_files.h"
#include "index/tracked_files.h"

namespace banyan {
namespace {

constexpr std::size_t most_table_entries = 1'000'000;

const StalePaths& stale_beneath(const StalePaths& stale, std::string_view name) {
  static const StalePaths none;
  const auto found = stale.beneath.find(name);
  return found != stale.beneath.end() ? found->second : none;
}

bool is_read_by_git(std::string_view name) {
  return name == ".gitignore" || name == ".gitattributes" || name == ".gitmodules" || name == ".mailmap";
}

bool same_listing(const Listing& a, const Listing& b) {
  return a.entries == b.entries && a.has_git == b.has_git && a.complete == b.complete && a.problems == b.problems &&
         a.rules.fingerprint() == b.rules.fingerprint() && a.encodings.fingerprint() == b.encodings.fingerprint();
}

}  // namespace

void StalePaths::add(std::string_view path) {
  if (path.empty()) {
    named = true;
    return;
  }
  const auto slash = std::min(path.find('/'), path.size());
  beneath[std::string(path.substr(0, slash))].add(path.substr(std::min(slash + 1, path.size())));
}

TreeUpdate::TreeUpdate(const Boundary& boundary, fs::path root, ChangeFeed::Subscription& changes,
                       UnlistedTest unlisted, const PathSet* only)
    : boundary_(boundary),
      root_(std::move(root)),
      changes_(changes),
      unlisted_(unlisted),
      only_(only),
      root_handle_(open_canonical(root_)) {}

NodePtr TreeUpdate::run(const NodePtr& before, const StalePaths& stale, const Listing& above) {
  NodePtr after = update_directory(before, "", "", stale, above, stale.named);
  if (!after) throw Error(ErrorKind::not_found, root_.string() + " has gone");
  return after;
}

NodePtr TreeUpdate::update_directory(const NodePtr& before, const std::string& name, const std::string& prefix,
                                     const StalePaths& stale, const Listing& above, bool whole) {
  const Listing* old = before ? before->listing.get() : nullptr;
  whole = whole || old == nullptr || !old->complete || stale.beneath.contains(".gitignore") ||
          stale.beneath.contains(".gitattributes");
  // The rules that the top takes from its repository are compared for each question.
  if (!whole && stale.beneath.contains(".git"))
    whole = !prefix.empty() || old->has_git != try_status(root_handle_, ".git").has_value();
  auto listing = std::make_unique<Listing>();
  const Fd handle = try_open_beneath(root_handle_, prefix, OpenAs::directory);
  if (!handle && means_gone(errno)) return nullptr;
  if (!handle) {
    note_unreadable(*listing, prefix);
    changes_.unwatch(prefix);
  } else if (whole) {
    listing->rules = above.rules;
    listing->encodings = above.encodings;
    if (prefix.empty()) listing->problems = above.problems;
    read_directory(*listing, before.get(), {prefix, handle}, stale);
  } else {
    patch_directory(*listing, *before, {prefix, handle}, stale);
  }
  listing->only_tracked = only_ != nullptr;
  const mode_t mode = handle ? status_of(handle).mode : 0;
  if (old != nullptr && before->status.mode == mode && same_listing(*old, *listing)) return before;

  auto node = std::make_shared<Node>();
  node->name = name;
  node->status = {.type = FileType::directory, .mode = mode};
  node->listing = std::move(listing);
  for (std::size_t i = 0; old != nullptr && i < old->entries.size(); ++i) {
    const Node& entry = *old->entries[i];
    if (!entry.listing) continue;
    const NodePtr successor = node->find(entry.name);
    if (!successor || !successor->listing) changes_.unwatch(prefix + entry.name + '/');
  }
  return node;
}

void TreeUpdate::read_directory(Listing& listing, const Node* before, const Place& place, const StalePaths& stale) {
  // Watched first and read second, so that no change falls between the two.
  if (!reports_all_changes(place.handle)) {
    blind_spot_ = "its file system does not report changes";
  } else if (!changes_.watch(place.prefix, place.handle)) {
    blind_spot_ = "the kernel's watches are used up (raise fs.inotify.max_user_watches)";
  }
  const auto entries = list_entries(place.handle);
  entry_count_ += entries.size();
  if (entry_count_ > most_table_entries) {
    throw Error(ErrorKind::refused,
                fmt::format("{} holds over {} files that are not ignored", root_.string(), most_table_entries),
                "Ignore some in a .gitignore, or work in a smaller directory.");
  }

  const fs::path path = normal_path(root_ / place.prefix);
  const auto unused = [&](const fs::path& file, const std::string& cause) {
    listing.problems.push_back({file, cause});
  };
  const auto has = [&](const std::string& name) {
    return std::ranges::binary_search(entries, name, {}, &DirectoryEntry::name);
  };
  listing.has_git = has(".git");
  const bool has_rules = unlisted_ == nullptr;
  if (const auto repository =
          has_rules && listing.has_git && !place.prefix.empty() ? repository_at(path) : std::nullopt) {
    listing.rules = first_rules(path, repository, boundary_.caller(), unused);
    listing.encodings = EncodingRules::at_top(path, repository, boundary_.caller());
  }
  if (has_rules && only_ == nullptr && has(".gitignore"))
    listing.rules = with_gitignore(listing.rules, place.handle, path, unused);
  if (has_rules && has(".gitattributes")) listing.encodings = listing.encodings.with_file_in(place.handle, path);

  listing.entries.reserve(entries.size());
  for (const DirectoryEntry& entry : entries) {
    const NodePtr old = before != nullptr ? before->find(entry.name) : nullptr;
    NodePtr node = read_entry(listing, old, entry.name, place, stale_beneath(stale, entry.name));
    if (node) listing.entries.push_back(std::move(node));
  }
}

void TreeUpdate::patch_directory(Listing& listing, const Node& before, const Place& place, const StalePaths& stale) {
  const Listing& old = *before.listing;
  listing = {.has_git = old.has_git, .problems = old.problems, .rules = old.rules, .encodings = old.encodings};
  listing.entries.reserve(old.entries.size() + stale.beneath.size());
  auto next = old.entries.begin();
  for (const auto& [name, inner] : stale.beneath) {
    for (; next != old.entries.end() && (*next)->name < name; ++next) listing.entries.push_back(*next);
    const NodePtr was = next != old.entries.end() && (*next)->name == name ? *next++ : nullptr;
    NodePtr node = !inner.named && was && was->listing
                       ? update_directory(was, name, place.prefix + name + '/', inner, listing, false)
                       : read_entry(listing, was, name, place, inner);
    if (node) listing.entries.push_back(std::move(node));
  }
  listing.entries.insert(listing.entries.end(), next, old.entries.end());
}

NodePtr TreeUpdate::read_entry(Listing& listing, const NodePtr& before, const std::string& name, const Place& place,
                               const StalePaths& stale) {
  const std::string path = root_.native() + '/' + place.prefix + name;
  if (name == ".git" || (only_ != nullptr && !only_->has(path) && !only_->has_beneath(path))) return nullptr;
  const auto status = try_status(place.handle, name);
  if (!status && !means_gone(errno)) note_unreadable(listing, place.prefix + name);
  if (status && status->type == FileType::special && is_read_by_git(name)) {
    listing.problems.push_back({root_ / place.prefix / name, "it is not a regular file"});
  }
  if (!status || status->type == FileType::special) return nullptr;

  const bool directory = status->type == FileType::directory;
  if (only_ != nullptr && !only_->leads_to(path, directory)) return nullptr;
  if (directory && unlisted_ == nullptr && boundary_.is_reserved(path)) return nullptr;
  const bool ignored = unlisted_ != nullptr ? directory && unlisted_(boundary_, path)
                                            : only_ == nullptr && listing.rules.ignores(path, directory);
  if (directory && !ignored) return update_directory(before, name, place.prefix + name + '/', stale, listing, true);

  EncodingName encoding = status->type == FileType::file ? listing.encodings.of(path) : nullptr;
  if (before && before->ignored == ignored && before->status.type == status->type &&
      before->encoding_name() == (encoding ? *encoding : std::string_view()) &&
      (directory || (!stale.named && before->settled && same_status(before->status, *status)))) {
    return before;
  }
  auto node = std::make_shared<Node>();
  node->name = name;
  node->status = *status;
  node->ignored = ignored;
  node->encoding = std::move(encoding);
  node->settled = has_settled(*status);
  return node;
}

void TreeUpdate::note_unreadable(Listing& listing, const std::string& relative) {
  const int error = errno;
  const std::string cause = std::generic_category().message(error);
  listing.complete = false;
  listing.problems.push_back({normal_path(root_ / relative), cause});
  // A change of permissions is reported; the end of a shortage is not.
  if (error != EACCES) blind_spot_ = "a directory could not be read: " + cause;
}

}  // namespace banyan
