#include "cli/line_editor.h"

#include <histedit.h>
#include <unistd.h>

#include <clocale>
#include <cstdio>
#include <cwchar>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

constexpr int history_entries = 1000;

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

LineEditor::LineEditor(fs::path history_file, const Interrupts& interrupts)
    : history_file_(std::move(history_file)), interrupts_(interrupts), editor_(new_editor()), history_(history_init()) {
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

/// libedit's own reader would miss an interrupt that another thread receives.
int LineEditor::read_character(EditLine* editor, wchar_t* character) {
  LineEditor* self = nullptr;
  el_get(editor, EL_CLIENTDATA, &self);
  std::mbstate_t state{};
  for (;;) {
    char byte = 0;
    if (wait_readable({self->interrupts_.fd(), STDIN_FILENO}) == 0 || ::read(STDIN_FILENO, &byte, 1) != 1) return 0;
    const std::size_t result = std::mbrtowc(character, &byte, 1, &state);
    if (result == static_cast<std::size_t>(-1)) *character = L'\uFFFD';
    if (result != static_cast<std::size_t>(-2)) return 1;
  }
}

unsigned char LineEditor::insert_paste(EditLine* editor, int /*key*/) {
  constexpr std::wstring_view paste_end = L"\033[201~";
  std::wstring pasted;
  for (wchar_t character = 0; !pasted.ends_with(paste_end); pasted += character == L'\r' ? L'\n' : character) {
    if (read_character(editor, &character) != 1) return CC_EOF;
  }
  pasted.resize(pasted.size() - paste_end.size());
  el_winsertstr(editor, pasted.c_str());
  return CC_REFRESH;
}

std::optional<std::string> LineEditor::read() {
  interrupts_.take();
  el_resize(editor_);
  write_all(STDERR_FILENO, "\033[?2004h");  // Has the terminal mark the start and end of a paste.
  int length = 0;
  const char* typed = el_gets(editor_, &length);
  write_all(STDERR_FILENO, "\033[?2004l");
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
