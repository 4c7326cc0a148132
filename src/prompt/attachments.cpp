#include "prompt/attachments.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "files/read.h"
#include "index/encoding_rules.h"
#include "index/walk.h"
#include "os/handles.h"
#include "prompt/image.h"
#include "scope/mainlines.h"

namespace banyan {
namespace {

constexpr std::size_t attachment_limit = 100'000;
constexpr std::size_t all_attachments_limit = 400'000;
constexpr std::size_t attached_line_limit = 10'000;
constexpr std::size_t most_files_of_folder = 300;
constexpr std::size_t most_mentions = 100;
constexpr const char* escape_hint = "To send it as plain text, put it in backticks.";

void require_range_in(const Location& file, const LineRange& lines, const Page& page) {
  if (lines.first == 0 || lines.last < lines.first) {
    throw Error(ErrorKind::refused,
                fmt::format("{}-{} is no range of lines in {}", lines.first, lines.last, file.label()),
                "Lines count from 1, and the smaller number comes first.");
  }
  if (page.lines.empty()) {
    throw Error(ErrorKind::refused,
                fmt::format("{} has no line {}: it has {}", file.label(), lines.first,
                            counted(page.total_lines.value_or(0), "line")),
                "Correct the range, or leave it out.");
  }
}

/// False if the file is no image.
bool attach_image(const Location& file, std::uint64_t size, Attachments& attached) {
  const Fd opened = file.open_file();
  const auto start_of_file = [&](std::size_t count) {
    std::string bytes(count, '\0');
    bytes.resize(read_at(opened, 0, bytes));
    return bytes;
  };
  if (image_type(start_of_file(12)).empty()) return false;
  std::uint64_t total = size;
  for (const std::string& image : attached.images) total += image.size();
  if (total > prompt_images_limit) {
    attached.state(fmt::format("{} ({}) is not attached: the images of one prompt are limited to {}.", file.label(),
                               human_size(size), human_size(prompt_images_limit)));
  } else {
    attached.images.push_back(start_of_file(size));
    attached.text += tagged("image", file.label(), fmt::format("Attached as image {}.\n", attached.images.size()));
  }
  return true;
}

void attach_file(const PromptSources& sources, const Location& file, const std::optional<LineRange>& lines,
                 Attachments& attached) {
  const std::uint64_t first = lines ? lines->first : 1;
  const std::uint64_t count = lines && lines->last >= first ? lines->last - first + 1 : UINT64_MAX;
  const Page page = read_page(file,
                              {.first_line = first,
                               .line_count = count,
                               .line_bytes = attached_line_limit,
                               .page_bytes = attached.room(),
                               .encoding = declared_encoding(sources.boundary, file.path())},
                              sources.stop);
  attached.files.push_back(file.path());
  if (page.encoding == "binary") {
    if (attach_image(file, page.size, attached)) return;
    attached.state(
        fmt::format("{} is a binary file of {}, so its content is not attached.", file.label(), human_size(page.size)));
    return;
  }
  if (lines) require_range_in(file, *lines, page);

  std::string body;
  for (const PageLine& line : page.lines) body += line.text + (line.next_column > 0 ? "…\n" : "\n");
  const std::uint64_t last = first + page.lines.size() - 1;
  const bool cut = page.more && page.lines.size() < count;
  attached.text += tagged("file", file.label(), body, lines || cut ? fmt::format("lines=\"{}-{}\"", first, last) : "");
  if (cut) {
    attached.state(fmt::format("{} ({}) is cut after line {}. The read tool gives the rest.", file.label(),
                               human_size(page.size), last));
  }
  const std::size_t long_lines =
      std::ranges::count_if(page.lines, [](const PageLine& line) { return line.next_column > 0; });
  if (long_lines > 0) {
    attached.state(fmt::format("{} has {} cut at {}.", file.label(), counted(long_lines, "long line"),
                               human_size(attached_line_limit)));
  }
}

void attach_folder(const PromptSources& sources, const Location& folder, Attachments& attached) {
  Omissions omissions;
  std::vector<std::string> labels;
  for (const FileGroup& group : walk_files(sources.boundary, {.within = folder}, omissions, sources.stop)) {
    for (std::size_t file = 0; file < group.files.size(); ++file) labels.push_back(group.label(file));
  }
  std::ranges::stable_sort(labels, {}, [](const std::string& label) { return std::ranges::count(label, '/'); });
  std::string body;
  std::size_t listed = 0;
  for (; listed < std::min(labels.size(), most_files_of_folder) && body.size() < attached.room(); ++listed) {
    const std::string& label = labels[listed];
    const std::size_t colon = label.find(':');
    body += printable(label) + '\n';
    attached.files.push_back(sources.scope().root(label.substr(0, colon)).path / label.substr(colon + 1));
  }
  attached.text += tagged("folder", folder.label(), labels.empty() ? "No files." : body);
  if (listed < labels.size()) {
    attached.state(fmt::format("The list of {} is cut at {} of {}. The glob tool gives the rest.", folder.label(),
                               listed, counted(labels.size(), "file")));
  }
  for (const std::string& sentence : omissions.summary()) attached.state(sentence);
}

/// Each root's copy once. One that is out of reach fails the mention only if there is no other.
std::vector<Location> copies_of(const PromptSources& sources, const Mention& mention, Attachments& attached) {
  const Scope& scope = sources.scope();
  if (const fs::path normal = fs::path(mention.target).lexically_normal(); !normal.empty() && *normal.begin() == "..") {
    throw Error(ErrorKind::refused, path_mention(mention.root, mention.target) + " leads out of its root",
                fmt::format("Name the root that holds the file. The roots are: {}.", scope.names()));
  }
  std::vector<Location> copies;
  std::vector<Error> refusals;
  for (const Root* root : scope.search_order()) {
    if (!mention.root.empty() && root->name != mention.root) continue;
    try {
      Location copy = sources.locate(*root, mention.target);
      const bool repeated = std::ranges::find(copies, copy.path(), &Location::path) != copies.end();
      if (!repeated && status_if_present(copy)) copies.push_back(std::move(copy));
    } catch (const Error& refusal) {
      refusals.push_back(refusal);
    }
  }
  if (copies.empty() && !refusals.empty()) throw Error(refusals.front());
  for (const Error& refusal : refusals) attached.state(fmt::format("Not attached: {}.", refusal.what()));

  // A file that is dropped on a terminal arrives as an absolute path.
  const fs::path dropped = normal_path('/' + mention.target);
  if (copies.empty() && mention.root.empty() &&
      (scope.owner(dropped) != nullptr || path_in_direction(scope, dropped))) {
    Location absolute = sources.boundary.locate('/' + mention.target, Intent::read);
    if (status_if_present(absolute)) copies.push_back(std::move(absolute));
  }
  return copies;
}

void attach_path(const PromptSources& sources, const Mention& mention, Attachments& attached) {
  const std::vector<Location> copies = copies_of(sources, mention, attached);
  if (copies.empty()) {
    throw Error(ErrorKind::not_found,
                mention.root.empty()
                    ? "File not found in any workspace. Searched: " + sources.scope().names()
                    : fmt::format("File not found in workspace '{}': {}", mention.root, mention.target),
                fmt::format("Check {}; a path with spaces goes in double quotes. {}",
                            path_mention(mention.root, mention.target), escape_hint));
  }
  for (const Location& copy : copies) {
    if (attached.room() == 0) {
      attached.state(fmt::format("{} is not attached: the mentions of one prompt are limited to {}.", copy.label(),
                                 human_size(all_attachments_limit)));
    } else if (copy.existing().type != FileType::directory) {
      attach_file(sources, copy, mention.lines, attached);
    } else if (mention.lines) {
      throw Error(ErrorKind::refused, copy.label() + " is a folder, which has no lines", "Leave out the range.");
    } else {
      attach_folder(sources, copy, attached);
    }
  }
}

std::vector<Mention> distinct_mentions(const Scope& scope, std::string_view prompt) {
  std::vector<Mention> distinct;
  for (Mention& mention : find_mentions(prompt)) {
    if (!mention.root.empty() && scope.find(mention.root) == nullptr) {
      if (mention.doubtful) continue;
      throw Error(ErrorKind::not_found, fmt::format("Workspace '{}' not found", mention.root),
                  fmt::format("The roots are: {}. {}", scope.names(), escape_hint));
    }
    if (std::ranges::find(distinct, mention) == distinct.end()) distinct.push_back(std::move(mention));
    if (distinct.size() > most_mentions) {
      throw Error(ErrorKind::refused, fmt::format("the prompt has over {} mentions", most_mentions),
                  "Mention their folder instead, or put pasted text in a code fence.");
    }
  }
  return distinct;
}

}  // namespace

std::size_t Attachments::room() const {
  return std::min(attachment_limit, all_attachments_limit - std::min(text.size(), all_attachments_limit));
}

Attachments attach_mentions(const PromptSources& sources, std::string_view prompt, const GitAttacher& attach_git) {
  Attachments attached;
  for (const Mention& mention : distinct_mentions(sources.scope(), prompt)) {
    if (mention.kind == MentionKind::path) {
      attach_path(sources, mention, attached);
    } else {
      attach_git(mention, attached);
    }
  }
  return attached;
}

}  // namespace banyan
