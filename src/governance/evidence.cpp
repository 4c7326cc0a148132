#include "governance/evidence.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "files/read.h"
#include "files/text_file.h"
#include "governance/stored_text.h"
#include "index/file_table.h"

namespace banyan {
namespace {

using FileLines = std::vector<std::string>;

constexpr std::size_t neighbour_lines = 2;
constexpr std::size_t most_rename_candidates = 50;
constexpr std::size_t most_growth_on_renewal = 20;  // lines

std::string joined_lines(const FileLines& lines, std::size_t from, std::size_t to) {
  std::string text;
  for (std::size_t at = from; at < std::min(to, lines.size()); ++at) text.append(lines[at]) += '\n';
  return text;
}

std::uint32_t mark_above(const FileLines& lines, std::size_t start) {
  return text_mark(joined_lines(lines, start - std::min(start, neighbour_lines), start));
}

std::uint32_t mark_below(const FileLines& lines, std::size_t end) {
  return text_mark(joined_lines(lines, end, end + neighbour_lines));
}

std::vector<std::size_t> starts_of(const FileLines& lines, std::string_view content) {
  const auto wanted = split(content, '\n');
  std::vector<std::size_t> starts;
  for (auto at = lines.begin(); (at = std::search(at, lines.end(), wanted.begin(), wanted.end())) != lines.end();
       ++at) {
    starts.push_back(static_cast<std::size_t>(at - lines.begin()));
  }
  return starts;
}

struct Stretch {
  std::size_t start = 0;
  std::size_t count = 0;
};

/// Other lines than the recorded ones that lie between their neighbours. It stops at two, which is already unclear.
std::vector<Stretch> stretches_in_place_of(const FileLines& lines, const Evidence& evidence) {
  const std::size_t longest = static_cast<std::size_t>(evidence.line_count()) + most_growth_on_renewal;
  std::vector<Stretch> found;
  for (std::size_t start = 0; start < lines.size() && found.size() < 2; ++start) {
    if (mark_above(lines, start) != evidence.above) continue;
    for (std::size_t count = 0; count <= longest && start + count <= lines.size(); ++count) {
      if (mark_below(lines, start + count) != evidence.below) continue;
      if (joined_lines(lines, start, start + count) != evidence.content) found.push_back({start, count});
      break;
    }
  }
  return found;
}

std::int64_t distance_from(const Evidence& evidence, std::size_t start) {
  return std::abs(static_cast<std::int64_t>(start) + 1 - evidence.first_line);
}

}  // namespace

std::int64_t Evidence::line_count() const { return std::ranges::count(content, '\n'); }

std::string Evidence::label(std::string_view root) const {
  const std::int64_t count = line_count();
  return fmt::format("{}:{}:{}{}", root, path, first_line, count > 1 ? fmt::format("-{}", first_line + count - 1) : "");
}

LineReference parse_line_reference(std::string_view text) {
  static const RE2 form(R"((?s)(.+):(\d+)(?:-(\d+))?)", RE2::Latin1);
  LineReference reference;
  std::string first;
  std::string last;
  if (!RE2::FullMatch(std::string(text), form, &reference.path, &first, &last)) return {std::string(text)};
  constexpr std::size_t most_digits = 12;
  if (first.size() <= most_digits && last.size() <= most_digits) {
    reference.first = std::stoll(first);
    reference.last = last.empty() ? reference.first : std::stoll(last);
  }
  if (reference.first < 1 || reference.last < reference.first) {
    throw Error(ErrorKind::usage, fmt::format("{} names no lines", utf8_prefix(text, 200)),
                "Lines count from 1, as in api:src/a.ts:3-5.");
  }
  return reference;
}

std::string_view name_of(EvidenceState state) {
  constexpr std::array<std::string_view, 4> names{"holds", "changed", "gone", "out of scope"};
  return names.at(static_cast<std::size_t>(state));
}

EvidenceReader::EvidenceReader(const Scope& scope, const Directories& directories, const Caller& caller,
                               FileTables& tables, std::shared_ptr<const HiddenFiles> hidden)
    : boundary_(scope.without_widening(), directories, caller, std::move(hidden)), tables_(tables) {}

const Root* EvidenceReader::root_of(const std::string& project_id) const {
  const auto found = std::ranges::find(scope().roots, project_id, &Root::project_id);
  return found == scope().roots.end() || project_id.empty() ? nullptr : &*found;
}

EvidenceReader::File EvidenceReader::load(const Location& location) {
  const std::string text = with_plain_line_ends(without_bom(read_text(location)));
  const auto lines = split(text, line_separator(text));
  return {{lines.begin(), lines.end()}, location.existing().size};
}

Evidence EvidenceReader::excerpt(const Root& root, const std::string& path, const File& file, std::size_t start,
                                 std::size_t count) {
  Evidence evidence{.project_id = root.project_id,
                    .path = path,
                    .first_line = static_cast<std::int64_t>(start) + 1,
                    .content = joined_lines(file.lines, start, start + count),
                    .above = mark_above(file.lines, start),
                    .below = mark_below(file.lines, start + count),
                    .file_size = file.size};
  if (evidence.content.size() > content_limit) {
    throw Error(ErrorKind::refused,
                fmt::format("{} is over the limit of {} bytes of evidence", evidence.label(root.name), content_limit),
                "Name only the lines that matter.");
  }
  evidence.copies = std::ssize(starts_of(file.lines, evidence.content));
  return evidence;
}

Evidence EvidenceReader::record(std::string_view reference) {
  const auto [typed, first, last] = parse_line_reference(reference);
  const Location location = boundary_.locate(typed, Intent::read);
  // A read may fall back from an unknown root to the primary project, but that must not become a record.
  if (!location.notice().empty()) {
    throw Error(ErrorKind::not_found, typed + " names no root of this scope", "Name the file as root:path.");
  }
  const Root* root = scope().owner(location.path());
  if (root == nullptr || root->project_id.empty()) {
    throw Error(ErrorKind::refused, location.label() + " belongs to no project, so it cannot be evidence");
  }
  const std::string path = location.path().lexically_relative(root->path);
  if (path.find_first_of("\r\n") != std::string::npos) {
    throw Error(ErrorKind::refused, "a file with a line break in its name cannot be evidence");
  }
  const File file = load(location);
  if (file.lines.empty() || last > std::ssize(file.lines)) {
    throw Error(ErrorKind::not_found, fmt::format("{} has {}", location.label(), counted(file.lines.size(), "line")),
                "Name lines that it has.");
  }
  if (first == 0) return excerpt(*root, path, file, 0, file.lines.size());
  return excerpt(*root, path, file, static_cast<std::size_t>(first - 1), static_cast<std::size_t>(last - first + 1));
}

const EvidenceReader::File* EvidenceReader::file_at(const Root& root, const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(root.name + ':' + path);
  try {
    if (is_new) entry->second = load(boundary_.locate(entry->first, Intent::read));
  } catch (const Error&) {
    return nullptr;
  }
  return entry->second ? &*entry->second : nullptr;
}

std::optional<Evidence> EvidenceReader::find_in(const Root& root, const std::string& path, const Evidence& evidence) {
  const File* file = file_at(root, path);
  if (file == nullptr) return std::nullopt;
  const auto starts = starts_of(file->lines, evidence.content);
  if (starts.empty()) return std::nullopt;
  const auto count = static_cast<std::size_t>(evidence.line_count());
  const auto strange_sides = [&](std::size_t start) {
    return static_cast<int>(mark_above(file->lines, start) != evidence.above) +
           static_cast<int>(mark_below(file->lines, start + count) != evidence.below);
  };
  const std::size_t best = std::ranges::min(
      starts, {}, [&](std::size_t start) { return std::pair(strange_sides(start), distance_from(evidence, start)); });
  // One of the copies has gone, and it may be the one that was meant.
  if (std::ssize(starts) < evidence.copies &&
      (strange_sides(best) > 0 || !stretches_in_place_of(file->lines, evidence).empty()))
    return std::nullopt;
  return excerpt(root, path, *file, best, count);
}

std::optional<Evidence> EvidenceReader::find_renamed(const Root& root, const Evidence& evidence) {
  const std::string name = fs::path(evidence.path).filename();
  std::vector<std::string> candidates;
  try {
    std::string prefix;
    for_each_entry(*tables_.searched(boundary_, root).top, prefix, [&](const std::string& folder, const NodePtr& node) {
      const bool alike = node->is_file() && (node->name == name || node->status.size == evidence.file_size);
      if (alike && candidates.size() < most_rename_candidates) candidates.push_back(folder + node->name);
      return true;
    });
  } catch (const Error&) {
    return std::nullopt;
  }
  std::vector<Evidence> found;
  for (const std::string& path : candidates) {
    // The same lines among others are no sign that this is the same file.
    auto there = find_in(root, path, evidence);
    if (there && there->above == evidence.above && there->below == evidence.below) found.push_back(std::move(*there));
  }
  return found.size() == 1 ? std::optional(std::move(found.front())) : std::nullopt;
}

EvidenceStanding EvidenceReader::check(const Evidence& evidence) {
  const Root* root = root_of(evidence.project_id);
  if (root == nullptr || boundary_.hides(root->path / evidence.path)) return {};
  const bool readable = file_at(*root, evidence.path) != nullptr;
  if (auto present = readable ? find_in(*root, evidence.path, evidence) : find_renamed(*root, evidence)) {
    return {EvidenceState::holds, root->name, std::move(*present)};
  }
  return {readable ? EvidenceState::changed : EvidenceState::gone, root->name, evidence};
}

std::optional<Evidence> EvidenceReader::successor(const Evidence& evidence) try {
  const Root* root = root_of(evidence.project_id);
  const File* file = root == nullptr ? nullptr : file_at(*root, evidence.path);
  if (file == nullptr) return std::nullopt;
  // The old line numbers may name other code by now, so only what lies between the old neighbours will do.
  const auto found = stretches_in_place_of(file->lines, evidence);
  if (found.size() != 1 || found.front().count == 0) return std::nullopt;
  return excerpt(*root, evidence.path, *file, found.front().start, found.front().count);
} catch (const Error&) {
  return std::nullopt;  // It has grown past the limit.
}

Evidence EvidenceReader::renew(const Evidence& evidence) {
  EvidenceStanding standing = check(evidence);
  if (standing.state == EvidenceState::out_of_scope) return evidence;
  if (standing.state == EvidenceState::holds) return std::move(standing.present);

  if (auto next = successor(evidence)) return std::move(*next);
  throw Error(ErrorKind::not_found, fmt::format("nothing clearly stands in place of {}", evidence.label(standing.root)),
              "Give the evidence anew, as root:path:FIRST-LAST.");
}

}  // namespace banyan
