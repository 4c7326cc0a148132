#pragma once

#include "prompt/completion.h"
#include "tty/line_editor.h"
#include "tty/screen.h"

namespace banyan {

struct DraftedPrompt {
  std::string text;
  std::vector<std::string> images;  // as `chat.prompt` takes them
};

/// The prompt that is being written. An image or a long paste stands in it as a label, and goes if that is deleted.
class PromptDraft {
 public:
  /// Gives nothing where Tab has nothing to complete.
  using Completer = std::function<std::optional<Completion>(const std::string& before_cursor)>;

  PromptDraft(const Caller& caller, fs::path history_file, Completer completer)
      : caller_(caller), completer_(std::move(completer)), editor_(std::move(history_file)) {}

  std::string typed() const { return editor_.text(); }
  bool empty() const { return typed().empty(); }
  /// With the choices of the last Tab above it.
  Footer footer(const StyledLine& prompt) const;

  /// False for a key that means nothing to it.
  bool edit(const Keystroke& key);
  /// Inserts the best choice, or after a Tab the next. False if there is nothing to complete.
  bool complete();
  /// If a backslash is before the cursor, it becomes a line break.
  bool continue_line();

  void insert(std::string_view text) { editor_.insert(text); }
  void attach(std::string_view name, std::string image);
  void attach_file(const fs::path& path);
  /// Before whatever has been typed.
  void restore(const DraftedPrompt& prompt);

  /// Leaves it empty, and the text in the history.
  DraftedPrompt take();

 private:
  void paste(const std::string& text);
  std::string label_for(std::string_view name, std::string image);

  const Caller& caller_;
  Completer completer_;
  LineEditor editor_;
  // By their labels. Both last, so that a prompt from the history still has its images.
  std::vector<std::pair<std::string, std::string>> images_;
  std::vector<std::pair<std::string, std::string>> pastes_;
  Completion offered_;
  std::size_t choice_ = 0;
};

}  // namespace banyan
