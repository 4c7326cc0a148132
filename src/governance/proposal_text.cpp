#include "governance/proposal_text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "governance/spec_text.h"

namespace banyan {

std::vector<ProposalTask> parse_proposal_tasks(std::string_view text) {
  static const RE2 item(R"(\s*(?:[-*+]|[0-9]{1,9}[.)])\s*\[(\s*[^\]\s]?\s*)\](.*))");
  static const RE2 own_block(R"(\s*(?:(?:[-*+]|[0-9]{1,9}[.)])\s|```|<!--))");
  std::vector<ProposalTask> tasks;
  bool may_go_on = false;
  for (const std::string_view line : split(text, '\n')) {
    std::string box;
    std::string rest;
    const std::string plain = with_plain_spaces(line);
    if (!RE2::FullMatch(plain, item, &box, &rest)) {
      re2::StringPiece start(plain);
      may_go_on =
          may_go_on && plain.find_first_of(" \t") == 0 && !trim(plain).empty() && !RE2::Consume(&start, own_block);
      if (may_go_on) tasks.back().text.append(" ").append(trim(plain));
      continue;
    }
    const std::string_view mark = trim(box);
    const bool blank = mark.empty() && !box.empty();
    may_go_on = blank || !(rest.starts_with('(') || rest.starts_with('['));
    if (may_go_on) tasks.push_back({std::string(trim(rest)), mark == "x" || mark == "X"});
  }
  return tasks;
}

bool names_path_in(const std::string& task, const Root& root, const Root& owner) {
  const fs::path relative = root.path.lexically_relative(owner.path);
  // Compiling the pattern costs far more than this.
  if (task.find(root.name + ':') == std::string::npos &&
      task.find(root.path.filename().string() + '/') == std::string::npos)
    return false;
  // A root around the owner is the start of the owner's own paths too.
  const bool around = relative.filename() == "..";
  const std::string spelt =
      around ? "" : fmt::format("|{}/|{}/", RE2::QuoteMeta(root.path.string()), RE2::QuoteMeta(relative.string()));
  const RE2 path(fmt::format(R"((?:^|[\s`'"(@])(?:{}:[^\s:]*[./][\pL\pN]{}))", RE2::QuoteMeta(root.name), spelt),
                 RE2::Quiet);
  return RE2::PartialMatch(task, path);
}

std::vector<Prerequisite> parse_prerequisites(std::string_view text) {
  static const RE2 bullet(R"(\s*(?:[-*+]|[0-9]+[.)])\s+(?:\[.\]\s+)?)");
  static const RE2 label(R"(\s*[`*]*([^`/]+)/([^`*\s:,;]*[^`*\s:,;.])[`*]*(?:\s*<!-- project (\S+) -->)?(.*))");
  std::vector<Prerequisite> found;
  for (const std::string_view view : split(text, '\n')) {
    const std::string line = with_plain_spaces(view);
    re2::StringPiece item(line);
    const bool listed = RE2::Consume(&item, bullet);
    Prerequisite each;
    std::string rest;
    if (RE2::FullMatch(item, label, &each.project, &each.id, &each.project_id, &rest) &&
        (listed || (trim(rest).empty() && each.project.find(' ') == std::string::npos))) {
      found.push_back(std::move(each));
    } else if (listed) {
      throw Error(ErrorKind::failed, fmt::format("\"{}\" in prerequisites.md is not PROJECT/ID", trim(line)));
    }
  }
  return found;
}

bool is_listed(const Prerequisite& wanted, const std::vector<Prerequisite>& list) {
  return std::ranges::any_of(list, [&](const Prerequisite& each) {
    const bool same_id = !each.project_id.empty() && each.project_id == wanted.project_id;
    return each.id == wanted.id && (same_id || each.project == wanted.project);
  });
}

std::string with_prerequisites(std::string text, const std::vector<Prerequisite>& prerequisites) {
  const auto listed = parse_prerequisites(text);
  for (const Prerequisite& each : prerequisites) {
    if (is_listed(each, listed)) continue;
    if (text.empty())
      text = "# Prerequisites\n\nThese changes, given as PROJECT/ID, must be applied before this one.\n\n";
    if (!text.ends_with('\n')) text += '\n';
    text += fmt::format("- `{}`{}\n", each.label(),
                        each.project_id.empty() ? "" : fmt::format(" <!-- project {} -->", each.project_id));
  }
  return text;
}

std::string opening_paragraph(std::string text) {
  constexpr std::size_t longest = 240;
  static const RE2 no_prose(R"((?s:<!--.*?-->)|(?m:^#.*)|\A---\n(?s:.*?)\n---\n)");
  RE2::GlobalReplace(&text, no_prose, "");
  const std::string_view prose = trim(text);
  std::string line(prose.substr(0, prose.find("\n\n")));
  static const RE2 gap(R"(\A[-*] |\s+)");
  RE2::GlobalReplace(&line, gap, " ");
  const std::string_view whole = trim(line);
  return whole.size() <= longest ? std::string(whole) : std::string(utf8_prefix(whole, longest)) + "...";
}

}  // namespace banyan
