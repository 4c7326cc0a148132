// The part of an exchange that merges git's config files, key by key.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "git/harmless.h"
#include "git/remotes.h"
#include "git/view/exchange.h"

namespace banyan {
namespace {

using ConfigEntries = std::vector<GitConfigEntry>;
using ConfigValues = std::vector<std::string>;
using ConfigKey = std::pair<std::string, std::string>;  // with its subsection

struct KeyedConfig {
  explicit KeyedConfig(const ConfigEntries& entries) {
    for (const auto& [key, value, subsection] : entries) values[{key, subsection}].push_back(value);
  }

  ConfigValues of(const ConfigKey& key) const {
    const auto found = values.find(key);
    return found != values.end() ? found->second : ConfigValues();
  }

  std::map<ConfigKey, ConfigValues> values;
};

/// These say how to read the repository, so the two sides never differ in them.
bool describes_repository(const std::string& key) {
  return key.starts_with("extensions.") || key == "core.repositoryformatversion" || key == "core.bare" ||
         key == "core.worktree";
}

class SettingsMirror {
 public:
  SettingsMirror(Exchange& exchange, const MirroredDirectory& directory, const std::string& file)
      : exchange_(exchange),
        layout_(exchange.layout),
        directory_(directory),
        file_(file),
        name_(directory.prefix + file),
        present_{value_of(directory.inside, file), value_of(directory.outside, file)} {}

  void run() {
    Agreement& agreement = exchange_.memory.files;
    const bool is_settled = present_ == agreement.of(name_) && (!exchange_.options.renews || present_.inside.empty());
    if (is_settled || present_.outside == unknown_digest) return;
    const auto original = exchange_.outside.read(name_);
    const auto own = exchange_.inside.read(name_);
    if ((original ? digest_of(*original) : "") != present_.outside || (own && digest_of(*own) != present_.inside)) {
      exchange_.report.finished = false;
      return;
    }
    if (original && original->type != FileType::file) return;
    text_ = original ? original->bytes : "";
    real_ = parse_git_config(text_);
    agreed_ = agreement.copy_of(name_).value_or("");
    // A file that has gone is not a deletion of each of its keys.
    const ConfigEntries inside = parse_git_config(own && own->type == FileType::file ? own->bytes : agreed_);
    carry_changes(inside);

    if (text_ != (original ? original->bytes : "")) {
      const SideContent changed{text_, FileType::file, original ? original->mode : own->mode & 0666U};
      note_sessions_remotes(layout_.real / directory_.prefix, original ? original->bytes : "", text_);
      if (!exchange_.outside.put(name_, present_.outside, changed)) return exchange_.put_off(name_);
      present_.outside = digest_of(changed);
      agreement.keep_copy(name_, agreed_);
      tell_of_redirected_remotes();
    }
    const std::string shown = format_git_config(without_logins(parse_git_config(text_)));
    if (!show(shown, own)) return;
    agreement.keep_copy(name_, shown);
    agreement.set(name_, present_);
    tell_of_kept();
  }

 private:
  ConfigEntries without_logins(const ConfigEntries& entries) const {
    ConfigEntries shown;
    for (const GitConfigEntry& entry : entries) {
      if (auto bare = exchange_.options.without_secret(entry)) shown.push_back(std::move(*bare));
    }
    return shown;
  }

  /// The user's next `git push` would go there without a word.
  void tell_of_redirected_remotes() {
    for (const GitConfigEntry& entry : parse_git_config(text_)) {
      const auto is_earlier_address = [&](const GitConfigEntry& earlier) {
        return earlier.key == "remote.url" && earlier.subsection == entry.subsection;
      };
      if (!is_remote_address(entry) || !entry.key.starts_with("remote.") ||
          std::ranges::count(real_, entry.value, &GitConfigEntry::value) > 0 ||
          std::ranges::none_of(real_, is_earlier_address)) {
        continue;
      }
      exchange_.tell(printable(fmt::format(
          "warning: in {}, a session gave your remote {} the address {}. Check that before you push or pull.",
          (layout_.real / name_).string(), entry.subsection,
          exchange_.options.without_secret(entry).value_or(GitConfigEntry()).value)));
    }
  }

  void carry_changes(const ConfigEntries& entries) {
    const KeyedConfig inside(entries);
    const KeyedConfig outside(without_logins(real_));
    const ConfigEntries agreed_entries = parse_git_config(agreed_);
    const KeyedConfig agreed(agreed_entries);
    std::vector<ConfigKey> keys;
    std::set<ConfigKey> seen;
    for (const ConfigEntries* list : {&entries, &agreed_entries}) {
      for (const GitConfigEntry& entry : *list) {
        if (seen.emplace(entry.key, entry.subsection).second) keys.emplace_back(entry.key, entry.subsection);
      }
    }
    // An upstream names a remote, which must be there first.
    std::ranges::stable_partition(keys, [](const ConfigKey& key) {
      return !key.first.starts_with("branch.") && key.first != "remote.pushdefault";
    });
    for (const ConfigKey& key : keys) {
      const ConfigValues wanted = inside.of(key);
      if (wanted == agreed.of(key) || outside.of(key) != agreed.of(key)) continue;
      if (exchange_.options.renews && overrules_user(key.first, !outside.of(key).empty())) continue;
      const bool is_carried = may_carry(key, outside.of(key), wanted);
      if (is_carried) carry(key, wanted);
      if (is_carried || !describes_repository(key.first)) own_[key] = wanted;
      if (!is_carried && !describes_repository(key.first)) kept_.push_back(spelled(key));
    }
  }

  /// Hooks that only the view has, as after an installer's first run, overrule none.
  bool overrules_user(const std::string& key, bool is_set_outside) const {
    if (key != "core.hookspath") return decides_authorship(key) || key.starts_with("hook.");
    const auto hooks = exchange_.outside.list(directory_.common_prefix() + "hooks");
    return is_set_outside ||
           std::ranges::any_of(hooks, [](const DirectoryEntry& hook) { return !hook.name.ends_with(".sample"); });
  }

  static std::string spelled(const ConfigKey& key) {
    std::string name = key.first;
    return key.second.empty() ? name : name.insert(name.find('.'), '.' + key.second);
  }

  void carry(const ConfigKey& key, const ConfigValues& shown) {
    ConfigValues values = shown;
    // An address keeps the login that was withheld, as when a remote is renamed.
    for (const GitConfigEntry& entry : real_) {
      const auto bare = is_remote_address(entry) ? exchange_.options.without_secret(entry) : std::nullopt;
      if (bare) std::ranges::replace(values, bare->value, entry.value);
    }
    if (KeyedConfig(real_).of(key) != values) text_ = with_git_setting(text_, key.first, key.second, values);
    agreed_ = with_git_setting(agreed_, key.first, key.second, shown);
    if (key.first == "extensions.worktreeconfig") move_main_worktrees_keys();
  }

  /// As git does when it gives worktrees their own settings, or these would hold for all of them.
  void move_main_worktrees_keys() {
    const std::string file = directory_.prefix + "config.worktree";
    for (const auto& [key, value, subsection] : real_) {
      if (key != "core.worktree" && (key != "core.bare" || value != "true")) continue;
      exchange_.outside.replace(file, SideContent{with_git_setting(exchange_.outside.text(file), key, "", {value})});
      text_ = with_git_setting(text_, key, "", {});
    }
  }

  bool may_carry(const ConfigKey& name, const ConfigValues& before, const ConfigValues& after) const {
    const std::string& key = name.first;
    const bool is_common = file_ == "config" && !directory_.is_linked();
    if (!is_common && (file_ == "config" || directory_.access != ViewAccess::write)) return false;
    const Flow flow = is_common ? exchange_.shared_flow(directory_) : Flow::both;
    if (flow == Flow::forced || (decides_authorship(key) && !directory_.is_new)) return false;
    if (describes_repository(key)) return is_common && may_describe(key, after);
    const bool is_of_own_branch =
        layout_.direction && key.starts_with("branch.") && "refs/heads/" + name.second == layout_.direction->branch;
    if (flow != Flow::both && !is_of_own_branch) return false;
    const auto is_known = [&](const std::string& value) { return is_harmless({key, value, name.second}); };
    return std::ranges::all_of(before, is_known) && std::ranges::all_of(after, [&](const std::string& value) {
             return is_known(value) && (value + name.second).find('\0') == std::string::npos &&
                    leads_nowhere_untrusted({key, value, name.second});
           });
  }

  bool may_describe(const std::string& key, const ConfigValues& values) const {
    if (key == "core.worktree") {
      const auto is_writable = [&](const std::string& path) {
        return layout_.access_to(normal_path(layout_.real / directory_.prefix / path)) == ViewAccess::write;
      };
      return !directory_.prefix.empty() && std::ranges::all_of(values, is_writable);
    }
    if (values.size() != 1 || !is_harmless({key, values[0]})) return false;
    if (directory_.is_new || present_.outside.empty()) return true;
    return values[0] == (key == "core.repositoryformatversion" ? "1" : "true") &&
           (key == "core.repositoryformatversion" || key == "extensions.worktreeconfig" ||
            key == "extensions.relativeworktrees");
  }

  /// A push to a folder runs the hooks that are there, and a session could have made it.
  bool leads_nowhere_untrusted(const GitConfigEntry& entry) const {
    const bool names_remote =
        entry.key == "branch.remote" || entry.key == "branch.pushremote" || entry.key == "remote.pushdefault";
    if (!names_remote && !is_remote_address(entry)) return true;
    if (names_remote &&
        (entry.value == "." || !KeyedConfig(parse_git_config(text_)).of({"remote.url", entry.value}).empty()))
      return true;
    if (is_remote_address(entry) && std::ranges::any_of(real_, [&](const GitConfigEntry& other) {
          return is_remote_address(other) && other.value == entry.value;
        })) {
      return true;
    }
    std::string address = entry.value;
    if (address.starts_with("file://")) {
      address.erase(0, std::min(address.find('/', 7), address.size()));
    } else if (address.find(':') < address.find('/')) {
      return true;
    }
    if (address.starts_with('~') || address.find('%') != std::string::npos) return false;
    const fs::path spelling = (directory_.work_tree.empty() ? layout_.real : directory_.work_tree) / address;
    const fs::path path = normal_path(spelling);
    std::error_code unreadable;
    if (is_within(path, "/proc") || normal_path(fs::weakly_canonical(spelling, unreadable)) != path) return false;
    const fs::path top = path.filename() == ".git" ? path.parent_path() : path;
    const bool is_root = std::ranges::count(layout_.roots, top, &ViewRoot::path) > 0;
    return (is_root && entry_exists(top / ".git")) ||
           (layout_.access_to(path) != ViewAccess::write &&
            std::ranges::none_of(layout_.untrusted, [&](const fs::path& outer) { return is_within(path, outer); }));
  }

  /// Writes only if the settings differ, since git does not wait for this lock.
  bool show(std::string text, const std::optional<SideContent>& own) {
    if (file_ == "config" && !directory_.is_linked()) {
      // `git refs migrate` converts one side only.
      const bool as_reftable = exchange_.inside.has(directory_.prefix + "reftable", FileType::directory);
      if (as_reftable != exchange_.outside.has(directory_.prefix + "reftable", FileType::directory)) {
        own_[{"extensions.refstorage", ""}] = {as_reftable ? "reftable" : "files"};
        own_[{"core.repositoryformatversion", ""}] = {"1"};
      }
    }
    const KeyedConfig shown(parse_git_config(text));
    for (const auto& [key, values] : own_) {
      if (shown.of(key) != values) text = with_git_setting(text, key.first, key.second, values);
    }
    const bool is_file = own && own->type == FileType::file;
    if (is_file && KeyedConfig(parse_git_config(own->bytes)).values == KeyedConfig(parse_git_config(text)).values)
      return true;
    const auto content = text.empty() ? std::nullopt : std::optional(SideContent{text});
    if (!exchange_.inside.put(name_, present_.inside, content)) return exchange_.report.finished = false;
    present_.inside = content ? digest_of(*content) : "";
    return true;
  }

  void tell_of_kept() const {
    if (layout_.direction) return;
    Agreement& agreement = exchange_.memory.files;
    const std::string told = agreement.of(name_ + " told").inside;
    std::vector<std::string> news;
    std::ranges::copy_if(kept_, std::back_inserter(news), [&](const std::string& key) {
      return std::ranges::count(split(told, '\n'), printable(key)) == 0;
    });
    agreement.set(name_ + " told", printable(join(kept_, "\n")));
    if (news.empty()) return;
    exchange_.tell(
        fmt::format("These settings of {} were changed only in the sandbox, since they could make your own "
                    "git run a program or commit as someone else: {}.",
                    (layout_.real / name_).string(), printable(join_some(news, 5))));
  }

  Exchange& exchange_;
  const ViewLayout& layout_;
  const MirroredDirectory& directory_;
  std::string file_;
  std::string name_;
  Agreed present_;
  std::string text_;    // the outside's, with what has been carried
  std::string agreed_;  // without logins
  ConfigEntries real_;
  std::map<ConfigKey, ConfigValues> own_;  // what was changed inside
  std::vector<std::string> kept_;          // the part of that which stays there
};

}  // namespace

void mirror_settings(Exchange& exchange, const MirroredDirectory& directory) {
  if (!directory.is_linked()) SettingsMirror(exchange, directory, "config").run();
  SettingsMirror(exchange, directory, "config.worktree").run();
}

}  // namespace banyan
