#include "index/ignore_files.h"

#include "base/error.h"
#include "base/text.h"
#include "files/encoding.h"
#include "index/ignore_settings.h"
#include "os/handles.h"

namespace banyan {
namespace {

constexpr std::size_t largest_ignore_file = 4'000'000;

}  // namespace

IgnoreRules first_rules(const fs::path& top, const std::optional<Repository>& repository, const Caller& caller,
                        const OnUnusedRules& unused) {
  const auto settings = IgnoreSettings::read(caller, repository);
  IgnoreRules rules(settings.ignore_case);
  const auto add = [&](const fs::path& file) {
    std::error_code error;
    if (!fs::is_regular_file(file, error)) return;
    try {
      rules = rules.with(top.native(), read_file(file, largest_ignore_file).value_or(""));
    } catch (const Error& unreadable) {
      unused(file, unreadable.what());
    }
  };
  add(top / settings.excludes_file);
  if (repository) add(repository->common_dir / "info/exclude");
  return rules;
}

IgnoreRules with_gitignore(const IgnoreRules& rules, const Fd& directory, const fs::path& path,
                           const OnUnusedRules& unused) {
  const auto status = try_status(directory, ".gitignore");
  if (!status || status->type != FileType::file) return rules;
  const auto omit = [&](const std::string& cause) {
    unused(path / ".gitignore", cause);
    return rules;
  };
  if (status->size > largest_ignore_file) return omit("its rules are over " + human_size(largest_ignore_file));
  const Fd file = try_open_beneath(directory, ".gitignore", OpenAs::input);
  if (!file || status_of(file).type != FileType::file) return omit("its rules cannot be read");
  std::string content(status->size, '\0');
  content.resize(read_at(file, 0, content));
  if (!examine_start(content).charset.empty()) return omit("its rules are UTF-16, and so mean nothing to git either");
  return rules.with(path.native(), content);
}

IgnoreRules rules_above(const fs::path& start, const fs::path& plain_top, const Caller& caller,
                        const OnUnusedRules& unused) {
  const auto repository = enclosing_repository(start);
  fs::path path = repository ? repository->work_tree : plain_top;
  IgnoreRules rules = first_rules(path, repository, caller, unused);
  if (path == start) return rules;
  for (const auto& part : start.lexically_relative(path)) {
    rules = with_gitignore(rules, try_open_canonical(path), path, unused);
    path /= part;
    // It was asked for by name, so the rules that hide it must not hide all that is in it.
    if (rules.ignores(path.native(), true)) rules = rules.emptied();
  }
  return rules;
}

bool is_ignored_folder(const fs::path& folder, const fs::path& top, const Caller& caller) {
  const OnUnusedRules unstated = [](const fs::path&, const std::string&) {};
  IgnoreRules rules = rules_above(top, top, caller, unstated);
  fs::path path = top;
  for (const auto& part : folder.lexically_relative(top)) {
    rules = with_gitignore(rules, try_open_canonical(path), path, unstated);
    path /= part;
    if (part == ".git" || rules.ignores(path.native(), true)) return true;
    if (const auto nested = repository_at(path)) rules = first_rules(path, nested, caller, unstated);
  }
  return false;
}

}  // namespace banyan
