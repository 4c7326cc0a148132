#include "cli/line_editor.h"

#include <fmt/format.h>
#include <histedit.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstdio>
#include <cwchar>

#include "base/error.h"
#include "base/scope_exit.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr int history_entries = 1000;
constexpr int typing_pause_ms = 700;
constexpr const char* draft_key = "\033[199~";  // No keyboard has it. Pushed text itself would be taken for keys.

char* editor_prompt(EditLine* /*editor*/) {
  static std::string prompt = "> ";
  return prompt.data();
}

unsigned char insert_line_break(EditLine* editor, int /*key*/) {
  el_insertstr(editor, "\n");
  return CC_REFRESH;
}

EditLine* new_editor() {
  (void)std::setlocale(LC_CTYPE, "C.UTF-8");  // Prompts are UTF-8, whatever the user's locale.
  EditLine* editor = el_init("banyan", stdin, stderr, stderr);
  if (editor == nullptr) throw Error(ErrorKind::failed, "cannot set up the terminal for line editing");
  return editor;
}

}  // namespace

LineEditor::LineEditor(fs::path history_file, const Interrupts& interrupts, Completer completer)
    : history_file_(std::move(history_file)),
      interrupts_(interrupts),
      completer_(std::move(completer)),
      editor_(new_editor()),
      history_(history_init()) {
  HistEvent ignored;
  history(history_, &ignored, H_SETSIZE, history_entries);
  history(history_, &ignored, H_SETUNIQUE, 1);
  history(history_, &ignored, H_LOAD, history_file_.c_str());

  el_set(editor_, EL_CLIENTDATA, this);
  el_set(editor_, EL_EDITOR, "emacs");
  el_set(editor_, EL_PROMPT, editor_prompt);
  el_set(editor_, EL_HIST, history, history_);
  el_wset(editor_, EL_GETCFN, read_character);
  el_set(editor_, EL_ADDFN, "paste", "Insert pasted text", insert_paste);
  el_set(editor_, EL_ADDFN, "line-break", "Start another line", insert_line_break);
  el_set(editor_, EL_ADDFN, "draft", "Bring back a refused prompt", insert_draft);
  el_set(editor_, EL_ADDFN, "complete", "Complete a mention", complete);
  el_set(editor_, EL_BIND, draft_key, "draft", nullptr);
  el_set(editor_, EL_BIND, "^I", "complete", nullptr);
  el_set(editor_, EL_BIND, "\033[200~", "paste", nullptr);
  el_set(editor_, EL_BIND, "\033\r", "line-break", nullptr);
  el_set(editor_, EL_BIND, "\033\n", "line-break", nullptr);
  el_set(editor_, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(editor_, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_source(editor_, nullptr);
}

LineEditor::~LineEditor() {
  el_end(editor_);
  history_end(history_);
}

LineEditor& LineEditor::owner_of(EditLine* editor) {
  LineEditor* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  return *self;
}

/// libedit's own reader would miss an interrupt that another thread receives.
int LineEditor::read_character(EditLine* editor, wchar_t* character) {
  LineEditor& self = owner_of(editor);
  std::mbstate_t state{};
  for (;;) {
    const int ready = wait_readable({self.interrupts_.fd(), STDIN_FILENO, self.news_fd_});
    // News waits for a pause in the typing, so that it cuts no word or key sequence in two.
    if (ready == 2 && wait_readable({STDIN_FILENO}, typing_pause_ms) != 0) {
      const LineInfo* line = el_line(editor);
      self.unfinished_.emplace(line->buffer, line->lastchar);
      return 0;
    }
    char byte = 0;
    if (ready == 0 || ::read(STDIN_FILENO, &byte, 1) != 1) return 0;
    const std::size_t result = std::mbrtowc(character, &byte, 1, &state);
    if (result == static_cast<std::size_t>(-1)) *character = L'\uFFFD';
    if (result != static_cast<std::size_t>(-2)) return 1;
  }
}

unsigned char LineEditor::insert_paste(EditLine* editor, int /*key*/) {
  constexpr std::wstring_view paste_end = L"\033[201~";
  int& news_fd = owner_of(editor).news_fd_;
  const ScopeExit listen_again([&news_fd, fd = std::exchange(news_fd, -1)] { news_fd = fd; });
  std::wstring pasted;
  for (wchar_t character = 0; !pasted.ends_with(paste_end); pasted += character == L'\r' ? L'\n' : character) {
    if (read_character(editor, &character) != 1) return CC_EOF;
  }
  pasted.resize(pasted.size() - paste_end.size());
  el_winsertstr(editor, pasted.c_str());
  return CC_REFRESH;
}

unsigned char LineEditor::insert_draft(EditLine* editor, int /*key*/) {
  el_insertstr(editor, std::exchange(owner_of(editor).draft_, {}).c_str());
  return CC_REFRESH;
}

/// Inserts the best choice and lists them all. Each further Tab inserts the next instead.
unsigned char LineEditor::complete(EditLine* editor, int /*key*/) {
  LineEditor& self = owner_of(editor);
  const LineInfo* line = el_line(editor);
  const std::string before(line->buffer, line->cursor);
  if (self.offered_.choices.size() > 1 && before == self.completed_) return self.insert_next_choice(before);
  const auto offered = self.completer_(before);
  if (!offered) {
    el_insertstr(editor, "\t");
    return CC_REFRESH;
  }
  self.offered_ = *offered;
  self.next_choice_ = 0;
  if (offered->choices.empty()) return CC_REFRESH_BEEP;
  if (offered->choices.size() == 1) return self.insert_next_choice(before);
  const std::string more = offered->left_out > 0 ? fmt::format("  and {} more\n", offered->left_out) : "";
  (void)std::fputs(fmt::format("\n  {}\n{}", join(offered->choices, "\n  "), more).c_str(), stderr);
  self.insert_next_choice(before);
  return CC_REDISPLAY;
}

unsigned char LineEditor::insert_next_choice(const std::string& before_cursor) {
  const std::string& choice = offered_.choices[next_choice_++ % offered_.choices.size()];
  const auto begins_character = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
  el_deletestr(editor_,
               static_cast<int>(std::ranges::count_if(before_cursor.substr(offered_.start), begins_character)));
  el_insertstr(editor_, choice.c_str());
  completed_ = before_cursor.substr(0, offered_.start) + choice;
  return CC_REFRESH;
}

std::optional<std::string> LineEditor::read(const std::string& draft, int news_fd) {
  news_fd_ = news_fd;
  unfinished_.reset();
  offered_ = {};
  draft_ = draft;
  if (!draft.empty()) el_push(editor_, draft_key);
  interrupts_.take();
  el_resize(editor_);
  write_all(STDERR_FILENO, "\033[?2004h");  // Has the terminal mark the start and end of a paste.
  int length = 0;
  const char* typed = el_gets(editor_, &length);
  write_all(STDERR_FILENO, "\033[?2004l");
  if (unfinished_) {
    write_all(STDERR_FILENO, unfinished_->empty() ? "\r  \r" : "\n");
    return std::string();
  }
  if (typed == nullptr) {
    write_all(STDERR_FILENO, "\n");
    return interrupts_.take() ? std::optional(std::string()) : std::nullopt;
  }
  std::string line(trim(typed));
  if (!line.empty()) remember(line);
  return line;
}

void LineEditor::remember(const std::string& line) {
  HistEvent ignored;
  // Read again first, since other chats write to the same file.
  if (fs::exists(history_file_)) history(history_, &ignored, H_CLEAR);
  history(history_, &ignored, H_LOAD, history_file_.c_str());
  history(history_, &ignored, H_ENTER, line.c_str());
  history(history_, &ignored, H_SAVE, history_file_.c_str());
}

}  // namespace banyan
