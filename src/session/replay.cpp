#include "session/replay.h"

#include <fmt/format.h>

#include "base/text.h"

namespace banyan {
namespace {

std::string replayed_tool_call(const ToolCall& call) {
  std::string line = fmt::format("\n[Tool call, {}: {}", call.finished() ? call.status : "unfinished", call.title);
  for (const auto& diff : call.diffs) line += "; edit of " + diff.path;
  return line + "]\n";
}

}  // namespace

void Replay::add(const Event& event) {
  if (event.type == EventType::prompt) {
    pieces_.push_back(fmt::format("\n\nUser: {}\n\nAgent: ", event.text));
    piece_of_call_.clear();
  } else if (event.type == EventType::text) {
    pieces_.push_back(event.text);
  } else if (event.type == EventType::tool_call) {
    const auto [entry, is_new] = piece_of_call_.try_emplace(event.tool.id, pieces_.size());
    if (is_new) pieces_.emplace_back();
    pieces_[entry->second] = replayed_tool_call(event.tool);
  } else if (event.type == EventType::turn_end && event.outcome != outcome::completed) {
    pieces_.push_back(fmt::format("\n[{}]", event.text));
  }
}

std::string Replay::text(std::size_t limit) const {
  const std::string whole = join(pieces_, "");
  if (whole.size() <= limit) return std::string(trim(whole));
  const std::size_t left_out = utf8_prefix(whole, whole.size() - limit).size();
  return fmt::format("[The first {} are left out.]\n{}", human_size(left_out), whole.substr(left_out));
}

}  // namespace banyan
