#include "forge/pull_text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <boost/algorithm/string.hpp>

#include "base/markdown.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr std::string_view section_start = "<!-- banyan:set -->";
constexpr std::string_view section_end = "<!-- /banyan:set -->";
constexpr std::size_t largest_pull_template = 60'000;
constexpr std::size_t told_log_bytes = 16'000;

std::string set_section(const std::vector<SetMember>& set, std::size_t own) {
  const bool has_order = std::ranges::any_of(set, [](const SetMember& each) { return !each.after.empty(); });
  std::string text = fmt::format("{}\n\n---\nThis is one change across {} repositories. Merge it in {} order:\n\n",
                                 section_start, set.size(), has_order ? "this" : "any");
  for (std::size_t at = 0; at < set.size(); ++at) {
    text += fmt::format("{}. {}: {}", at + 1, set[at].name, at == own ? "**this one**" : set[at].url);
    text += set[at].after.empty() ? "\n" : fmt::format(" (depends on {})\n", join(set[at].after, ", "));
  }
  return fmt::format("{}\n{}", text, section_end);
}

}  // namespace

std::string pull_template(const Git& git, const std::string& commit) {
  const std::string listing = git.run({"ls-tree", "-z", "--full-tree", commit, "--", ".", ".forgejo/", ".gitea/",
                                       ".github/", "docs/", ".gitlab/merge_request_templates/"});
  for (const char* wanted : {".gitlab/merge_request_templates/default.md", ".forgejo/pull_request_template.md",
                             ".gitea/pull_request_template.md", ".github/pull_request_template.md",
                             "pull_request_template.md", "docs/pull_request_template.md"}) {
    for (const std::string_view entry : split(listing, '\0')) {
      const std::size_t tab = entry.find('\t');
      if (!entry.starts_with("100") || !boost::iequals(entry.substr(tab + 1), wanted)) continue;
      const std::string text = git.run({"cat-file", "blob", std::string(split(entry.substr(0, tab), ' ').at(2))});
      return valid_utf8(utf8_prefix(trim(without_bom(text)), largest_pull_template));
    }
  }
  return {};
}

std::string with_set_section(std::string body, const std::vector<SetMember>& set, std::size_t own) {
  const std::string section = set.size() > 1 ? set_section(set, own) : "";
  const std::size_t end = body.rfind(section_end);
  // The nearest start, so that a stray one takes nobody's words with it.
  const std::size_t start = end == std::string::npos ? end : body.rfind(section_start, end);
  if (start == std::string::npos) return body + (section.empty() || body.empty() ? "" : "\n\n") + section;
  const std::size_t size = end + section_end.size() - start;
  // A browser saves other line ends.
  if (boost::erase_all_copy(body.substr(start, size), "\r") == section) return body;
  return body.replace(start, size, section);
}

std::string telling_part_of_log(std::string log) {
  // GitHub's goes on with the steps that clean up.
  if (const std::size_t error = log.rfind("##[error]"); error != std::string::npos)
    log.resize(std::min(log.size(), log.find('\n', error)));
  const bool is_cut = log.size() > 4 * told_log_bytes;
  log = valid_utf8(std::string_view(log).substr(is_cut ? log.size() - (4 * told_log_bytes) : 0));
  static const RE2 noise(R"((?m)\x1b\[[\d;]*[a-zA-Z]|\r|^\d{4}-\d\d-\d\dT[\d:.]+Z |section_(start|end):\d+:[\w.-]+)");
  RE2::GlobalReplace(&log, noise, "");
  if (!is_cut && log.size() <= told_log_bytes) return log;
  log.erase(0, log.size() - std::min(log.size(), told_log_bytes));
  return "[The start of the log is left out.]\n" + log.substr(log.find('\n') + 1);
}

std::string as_untrusted(const std::string& heading, std::string_view text) {
  const std::string safe = printable(valid_utf8(trim(text)));
  return fmt::format("{0} (untrusted text):\n\n{1}\n{2}\n{1}\n", heading, fence_for(safe), safe);
}

}  // namespace banyan
