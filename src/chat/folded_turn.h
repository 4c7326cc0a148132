#pragma once

#include <deque>
#include <map>
#include <set>

#include "chat/event.h"

namespace banyan {

/// What the events of one turn add up to.
class FoldedTurn {
 public:
  /// Either words of the agent, or a tool call in its latest state, without its input, its output and its edits' texts.
  struct Part {
    std::string words;
    std::optional<ToolCall> call;
    bool by_user = false;  // words that steered the turn
  };

  /// A prompt begins it anew.
  void add(const Event& event);

  std::optional<std::string> prompt;
  std::vector<Part> parts;
  std::string answer;                 // the agent's last words, from its last tool call before them on
  std::set<std::string> named_paths;  // in its tool calls, as the agent spelled them
  std::set<std::string> read_paths;   // those that a tool read
  std::deque<Event> waiting;          // the requests and questions that have no answer
  std::optional<Event> end;
  std::int64_t first_seq = 0;  // of its prompt
  std::int64_t last_seq = 0;

 private:
  void add_words(const std::string& words);
  void add_call(const ToolCall& call);
  void add_named_paths(const ToolCall& call);

  std::map<std::string, std::size_t> part_of_call_;
  bool answer_superseded_ = false;
};

}  // namespace banyan
