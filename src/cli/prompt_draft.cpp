#include "cli/prompt_draft.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/base64.h"
#include "base/text.h"
#include "cli/image_input.h"

namespace banyan {
namespace {

constexpr std::size_t longest_shown_paste = 1000;
constexpr std::size_t most_shown_paste_lines = 10;
constexpr std::size_t longest_remembered = 64 << 10;

}  // namespace

Footer PromptDraft::footer(const StyledLine& prompt) const {
  Footer footer{{}, prompt, editor_.text(), editor_.before_cursor().size()};
  if (offered_.candidates.size() < 2) return footer;
  for (const std::string& candidate : offered_.candidates) {
    footer.above.emplace_back("  " + candidate,
                              footer.above.size() == choice_ ? Style::bold | Style::cyan : Style::dim);
  }
  if (offered_.left_out > 0) footer.above.emplace_back(fmt::format("  and {} more", offered_.left_out), Style::dim);
  return footer;
}

bool PromptDraft::edit(const Keystroke& key) {
  using Kind = Keystroke::Kind;
  if (key.kind != Kind::tab) offered_ = {};
  if (key.kind == Kind::paste) {
    paste(key.text);
  } else if (key.kind == Kind::clipboard) {
    attach("", base64(clipboard_image(caller_)));
  } else if (key.kind == Kind::up || key.kind == Kind::down) {
    editor_.move_vertically(key.kind == Kind::up);
  } else {
    return editor_.edit(key);
  }
  return true;
}

void PromptDraft::paste(const std::string& text) {
  // A command's argument is a path.
  const auto dropped = typed().starts_with('/') ? std::vector<fs::path>() : dropped_images(text, caller_);
  for (const fs::path& path : dropped) attach_file(path);
  if (!dropped.empty()) return;
  const std::size_t lines = split(text, '\n').size();
  if (text.size() <= longest_shown_paste && lines <= most_shown_paste_lines) return editor_.insert(text);
  pastes_.emplace_back(
      fmt::format("[Paste {}: {}, {}]", pastes_.size() + 1, counted(lines, "line"), human_size(text.size())), text);
  editor_.insert(pastes_.back().first);
}

bool PromptDraft::complete() {
  if (offered_.candidates.size() > 1) {
    choice_ = (choice_ + 1) % offered_.candidates.size();
  } else if (auto found = completer_(editor_.before_cursor())) {
    offered_ = std::move(*found);
    choice_ = 0;
  } else {
    return false;
  }
  if (!offered_.candidates.empty()) editor_.replace_before_cursor(offered_.start, offered_.candidates[choice_]);
  return true;
}

bool PromptDraft::continue_line() {
  const std::string before = editor_.before_cursor();
  if (before.ends_with('\\')) editor_.replace_before_cursor(before.size() - 1, "\n");
  return before.ends_with('\\');
}

std::string PromptDraft::label_for(std::string_view name, std::string image) {
  const std::string label =
      fmt::format("[Image {}{}{}]", images_.size() + 1, name.empty() ? "" : ": ", valid_utf8(name));
  return images_.emplace_back(label, std::move(image)).first;
}

void PromptDraft::attach(std::string_view name, std::string image) {
  const std::string before = editor_.before_cursor();
  const bool apart = before.empty() || before.ends_with(' ') || before.ends_with('\n');
  editor_.insert((apart ? "" : " ") + label_for(name, std::move(image)) + ' ');
}

void PromptDraft::attach_file(const fs::path& path) { attach(path.string(), base64(read_image(path))); }

void PromptDraft::restore(const DraftedPrompt& prompt) {
  const std::string later = editor_.take();
  std::string text = prompt.text;
  // Its labels may be those of another terminal, or missing.
  std::size_t searched = 0;
  for (const std::string& image : prompt.images) {
    const std::size_t start = text.find("[Image ", searched);
    const std::size_t end = text.find(']', start);
    if (end == std::string::npos) {
      text += ' ' + label_for("", image);
      searched = text.size();
      continue;
    }
    const std::string label = text.substr(start, end + 1 - start);
    std::erase_if(images_, [&](const auto& known) { return known.first == label; });
    images_.emplace_back(label, image);
    searched = end;
  }
  editor_.insert(later.empty() ? text : text + '\n' + later);
}

DraftedPrompt PromptDraft::take() {
  offered_ = {};
  DraftedPrompt prompt{std::string(trim(editor_.take()))};
  std::map<std::size_t, std::string> by_place;
  for (const auto& [label, image] : images_) {
    if (const std::size_t place = prompt.text.find(label); place != std::string::npos) by_place[place] = image;
  }
  for (auto& [place, image] : by_place) prompt.images.push_back(std::move(image));
  const std::string with_labels = prompt.text;
  for (const auto& [label, text] : pastes_) {
    for (std::size_t place = 0; (place = prompt.text.find(label, place)) != std::string::npos; place += text.size()) {
      prompt.text.replace(place, label.size(), text);
    }
  }
  if (!prompt.text.empty()) editor_.remember(prompt.text.size() <= longest_remembered ? prompt.text : with_labels);
  return prompt;
}

}  // namespace banyan
