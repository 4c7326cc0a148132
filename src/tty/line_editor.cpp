#include "tty/line_editor.h"

#include <fcntl.h>
#include <histedit.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <utility>

#include "base/error.h"
#include "base/thread.h"

namespace banyan {
namespace {

constexpr int history_entries = 1000;
constexpr std::wstring_view action_key = L"\x1e";

std::wstring widened(std::string_view text) {
  std::wstring wide;
  utf8::unchecked::utf8to32(text.begin(), text.end(), std::back_inserter(wide));
  return wide;
}

std::string narrowed(const wchar_t* begin, const wchar_t* end) {
  std::string text;
  utf8::unchecked::utf32to8(begin, end, std::back_inserter(text));
  return text;
}

EditLine* new_editor(FILE* nowhere, int terminal) {
  (void)std::setlocale(LC_CTYPE, "C.UTF-8");  // Prompts are UTF-8, whatever the user's locale.
  EditLine* editor =
      nowhere != nullptr ? el_init_fd("banyan", nowhere, nowhere, nowhere, terminal, terminal, terminal) : nullptr;
  if (editor == nullptr) throw Error(ErrorKind::failed, "cannot set up line editing");
  return editor;
}

}  // namespace

LineEditor::LineEditor(fs::path history_file)
    : history_file_(std::move(history_file)),
      hidden_terminal_(open_file("/dev/ptmx", O_RDWR | O_NOCTTY)),
      nowhere_(std::fopen("/dev/null", "r+e"), std::fclose),
      editor_(new_editor(nowhere_.get(), hidden_terminal_.get())),
      history_(history_init()) {
  HistEvent ignored;
  history(history_, &ignored, H_SETSIZE, history_entries);
  history(history_, &ignored, H_SETUNIQUE, 1);
  history(history_, &ignored, H_LOAD, history_file_.c_str());
  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_HIST, history, history_);
  el_wset(editor_, EL_GETCFN, next_character);
  bind_keys();
  thread_ = start_thread([this] {
    for (std::unique_lock lock(mutex_); !closing_; lock.lock()) {
      lock.unlock();
      int length = 0;
      el_wgets(editor_, &length);
    }
  });
  feed({});
}

void LineEditor::bind_keys() {
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_EDITMODE, 1);  // whatever TERM says
  el_set(editor_, EL_ADDFN, "banyan-action", "Used by Banyan itself", run_action);
  constexpr std::array<std::pair<const char*, const char*>, 6> bindings{{{"^R", "em-inc-search-prev"},
                                                                         {"^W", "ed-delete-prev-word"},
                                                                         {"^U", "vi-kill-line-prev"},
                                                                         {"\033[3~", "ed-delete-next-char"},
                                                                         {"\033[1;5C", "em-next-word"},
                                                                         {"\033[1;5D", "ed-prev-word"}}};
  for (const auto& [key, function] : bindings) el_set(editor_, EL_BIND, key, function, nullptr);
  el_source(editor_, nullptr);
  el_set(editor_, EL_BIND, "^^", "banyan-action", nullptr);
  el_set(editor_, EL_BIND, "-a", "^^", "banyan-action", nullptr);
}

LineEditor::~LineEditor() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
  el_end(editor_);
  history_end(history_);
}

LineEditor& LineEditor::owner_of(EditLine* editor) {
  LineEditor* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  return *self;
}

int LineEditor::next_character(EditLine* editor, wchar_t* character) {
  LineEditor& self = owner_of(editor);
  std::unique_lock lock(self.mutex_);
  self.hungry_ = self.unread_.empty();
  self.changed_.notify_all();
  self.changed_.wait(lock, [&] { return self.closing_ || !self.unread_.empty(); });
  if (self.closing_) return 0;
  *character = self.unread_.front();
  self.unread_.pop_front();
  return 1;
}

void LineEditor::feed(std::wstring_view characters) {
  std::unique_lock lock(mutex_);
  unread_.assign(characters.begin(), characters.end());
  if (!unread_.empty()) hungry_ = false;
  changed_.notify_all();
  changed_.wait(lock, [&] { return hungry_; });
}

unsigned char LineEditor::run_action(EditLine* editor, int /*key*/) {
  const auto action = std::exchange(owner_of(editor).action_, nullptr);
  return action ? action() : CC_NORM;
}

void LineEditor::act(std::function<unsigned char()> action) {
  action_ = std::move(action);
  // An unfinished sequence of keys swallows the first.
  for (int tries = 0; action_ && tries < 4; ++tries) feed(action_key);
  action_ = nullptr;
}

std::string LineEditor::text() const {
  const LineInfoW* line = el_wline(editor_);
  return narrowed(line->buffer, line->lastchar);
}

std::string LineEditor::before_cursor() const {
  const LineInfoW* line = el_wline(editor_);
  return narrowed(line->buffer, std::min(line->cursor, line->lastchar));
}

bool LineEditor::uses_vi_keys() const {
  const wchar_t* name = L"";
  el_wget(editor_, EL_EDITOR, &name);
  return std::wstring_view(name) == L"vi";
}

bool LineEditor::edit(const Keystroke& key) {
  using enum Keystroke::Kind;
  if (key.kind == paste || key.kind == line_break) {
    insert(key.kind == paste ? key.text : "\n");
  } else if (key.kind == editing || (key.kind == escape && uses_vi_keys())) {
    press(key.text);
  } else if (key.kind == end_of_input && !text().empty()) {
    press("\033[3~");
  } else {
    return false;
  }
  return true;
}

void LineEditor::press(std::string_view bytes) {
  // A search would take the escape for itself, and type the rest.
  if (bytes.starts_with("\033[")) act([] { return CC_NORM; });
  feed(widened(bytes));
}

void LineEditor::insert(std::string_view text) {
  if (text.empty()) return;
  act([&] {
    el_winsertstr(editor_, widened(text).c_str());
    return CC_NORM;
  });
}

void LineEditor::replace_before_cursor(std::size_t kept, std::string_view text) {
  act([&] {
    const std::string before = before_cursor();
    el_deletestr(editor_, static_cast<int>(widened(before.substr(std::min(kept, before.size()))).size()));
    return CC_NORM;
  });
  insert(text);
}

void LineEditor::move_vertically(bool up) {
  bool moved = false;
  act([&] {
    const LineInfoW* line = el_wline(editor_);
    const std::wstring_view all(line->buffer, line->lastchar);
    const std::size_t cursor = line->cursor - line->buffer;
    const auto start_at = [&](std::size_t place) { return all.substr(0, place).rfind(L'\n') + 1; };
    const auto end_at = [&](std::size_t place) { return std::min(all.find(L'\n', place), all.size()); };
    moved = up ? start_at(cursor) > 0 : end_at(cursor) < all.size();
    if (!moved) return CC_NORM;
    const std::size_t start = up ? start_at(start_at(cursor) - 1) : end_at(cursor) + 1;
    const std::size_t target = std::min(start + cursor - start_at(cursor), end_at(start));
    el_cursor(editor_, static_cast<int>(target) - static_cast<int>(cursor));
    return CC_NORM;
  });
  if (!moved) press(up ? "\033[A" : "\033[B");
}

std::string LineEditor::take() {
  std::string taken;
  act([&] {
    taken = text();
    return CC_NEWLINE;
  });
  return taken;
}

void LineEditor::remember(const std::string& line) {
  HistEvent ignored;
  // Read again first, since other chats write to the same file.
  if (entry_exists(history_file_)) history(history_, &ignored, H_CLEAR);
  history(history_, &ignored, H_LOAD, history_file_.c_str());
  history(history_, &ignored, H_ENTER, line.c_str());
  history(history_, &ignored, H_SAVE, history_file_.c_str());
}

}  // namespace banyan
