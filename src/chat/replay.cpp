#include "chat/replay.h"

#include <fmt/format.h>

#include <utility>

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
    end_turn();
    pieces_.push_back(fmt::format("\n\nUser: {}\n\nAgent: ", event.text));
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

void Replay::end_turn() {
  earlier_turns_ += join(std::exchange(pieces_, {}), "");
  piece_of_call_.clear();
  if (earlier_turns_.size() <= limit_) return;
  const std::size_t excess = utf8_prefix(earlier_turns_, earlier_turns_.size() - limit_).size();
  earlier_turns_.erase(0, excess);
  left_out_ += excess;
}

std::string Replay::finish() {
  end_turn();
  if (left_out_ == 0) return std::string(trim(earlier_turns_));
  return fmt::format("[The first {} are left out.]\n{}", human_size(left_out_), earlier_turns_);
}

}  // namespace banyan
