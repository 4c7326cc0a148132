#include "tty/screen.h"

#include <fmt/format.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace banyan {
namespace {

std::atomic<int> resize_event = -1;

void note_resize(int /*signal*/) {
  const int interrupted_errno = errno;
  eventfd_write(resize_event, 1);
  errno = interrupted_errno;
}

// Have the terminal mark pastes, report its focus and remember its title; and the reverse.
constexpr std::string_view modes_on = "\033[?2004h\033[?1004h\033[22;2t";
constexpr std::string_view modes_off = "\033[?2004l\033[?1004l\033[23;2t";

termios mode_before_keyboard;

void restore_and_end(int signal) {
  tcsetattr(STDIN_FILENO, TCSANOW, &mode_before_keyboard);
  [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, modes_off.data(), modes_off.size());
  (void)std::signal(signal, SIG_DFL);
  (void)std::raise(signal);
}

winsize window_of(int fd) {
  winsize size{};
  if (ioctl(fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0) size = {24, 80};
  return size;
}

/// Further lines stand under the first, unless the prompt is a long question.
StyledLines typed_rows(const Footer& footer, std::string_view typed, std::size_t columns) {
  const StyledLine indent(std::string(footer.prompt.width() <= 4 ? footer.prompt.width() : 0, ' '));
  StyledLines lines = styled_lines(std::string(typed) + '\n');
  lines = prefixed(lines, footer.prompt, indent);
  StyledLines rows;
  for (const StyledLine& line : lines) append_lines(rows, line.rows(columns));
  return rows;
}

}  // namespace

FooterRows lay_out(const Footer& footer, std::size_t columns, std::size_t height) {
  FooterRows laid;
  for (const StyledLine& line : footer.above) append_lines(laid.rows, line.rows(columns));
  // A character in the cursor's place shows where that is, at the end of a full row too.
  const StyledLines to_cursor = typed_rows(footer, footer.typed.substr(0, footer.cursor) + '_', columns);
  laid.cursor_row = laid.rows.size() + to_cursor.size() - 1;
  laid.cursor_column = to_cursor.back().width() - 1;
  append_lines(laid.rows, typed_rows(footer, footer.typed, columns));
  laid.rows.resize(std::max(laid.rows.size(), laid.cursor_row + 1));

  const std::size_t hidden = std::min(laid.rows.size() - std::min(laid.rows.size(), height), laid.cursor_row);
  laid.rows.erase(laid.rows.begin(), laid.rows.begin() + hidden);
  laid.rows.resize(std::min(laid.rows.size(), height));
  laid.cursor_row -= hidden;
  return laid;
}

Screen::Screen(const Environment& env)
    : capable_(isatty(STDERR_FILENO) == 1 && variable(env, "TERM") != "dumb"),
      coloured_(capable_ && variable(env, "NO_COLOR").empty()) {}

Screen::~Screen() {
  try {
    release_keyboard();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The terminal has closed.
  }
}

std::size_t Screen::columns(int fd) { return isatty(fd) == 1 ? window_of(fd).ws_col : std::size_t{1} << 30; }

void Screen::print(int fd, const StyledLines& lines) {
  if (lines.empty()) return;
  end_line();
  std::string bytes;
  for (const StyledLine& line : lines) bytes.append(line.encoded(coloured_)) += '\n';
  send(fd, bytes);
}

void Screen::write(int fd, std::string_view text) {
  if (text.empty()) return;
  if (open_line_ != fd || !drawn_bytes_.empty()) end_line();
  send(fd, text);
  open_line_ = text.ends_with('\n') ? -1 : fd;
}

void Screen::send(int fd, std::string_view bytes) {
  write_all(STDERR_FILENO, erasure());
  write_all(fd, bytes);
}

void Screen::end_line() {
  if (open_line_ < 0) return;
  write_all(open_line_, "\n");
  note_line_ended();
}

void Screen::note_line_ended() {
  open_line_ = -1;
  drawn_bytes_.clear();
}

void Screen::ring() {
  if (isatty(STDERR_FILENO) == 1) write_all(STDERR_FILENO, "\a");
}

void Screen::take_keyboard() {
  termios mode{};
  if (has_keyboard_ || !capable_ || isatty(STDOUT_FILENO) != 1 || tcgetattr(STDIN_FILENO, &mode) != 0) return;
  end_line();
  mode_before_keyboard = mode;
  has_keyboard_ = true;
  mode.c_lflag = (mode.c_lflag & ~(ICANON | ECHO | IEXTEN)) | NOFLSH;
  mode.c_iflag &= ~(ICRNL | IXON);
  mode.c_cc[VMIN] = 1;
  mode.c_cc[VTIME] = 0;
  mode.c_cc[VSUSP] = mode.c_cc[VQUIT] = _POSIX_VDISABLE;  // Either would leave the terminal in this mode.
  tcsetattr(STDIN_FILENO, TCSADRAIN, &mode);
  if (!resized_) resized_ = Fd(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
  resize_event = resized_.get();
  (void)std::signal(SIGWINCH, note_resize);
  (void)std::signal(SIGTERM, restore_and_end);
  write_all(STDERR_FILENO, modes_on);
}

void Screen::release_keyboard() {
  if (!has_keyboard_) return;
  (void)std::signal(SIGWINCH, SIG_DFL);
  (void)std::signal(SIGTERM, SIG_DFL);
  tcsetattr(STDIN_FILENO, TCSADRAIN, &mode_before_keyboard);
  has_keyboard_ = false;
  title_.clear();
  write_all(STDERR_FILENO, erasure().append(modes_off));
}

/// Terminals break the rows anew when they get narrower.
std::string Screen::erasure() {
  if (drawn_.rows.empty()) return {};
  const std::size_t width = window_of(STDERR_FILENO).ws_col;
  std::size_t up = drawn_.cursor_column / width;
  for (std::size_t row = 0; row < drawn_.cursor_row; ++row) up += drawn_.rows[row].rows(width).size();
  drawn_ = {};
  drawn_bytes_.clear();
  // Erasing from the first column of the top row would make tmux keep the whole screen in its history.
  return fmt::format("{}\r\033[2K\033[C\033[J\r", up > 0 ? fmt::format("\033[{}A", up) : "");
}

void Screen::draw(const Footer& footer) {
  if (!has_keyboard_) {
    const std::string prompt = footer.prompt.encoded(coloured_) + printable(footer.typed);
    if (prompt.empty() || prompt == drawn_bytes_) return;
    end_line();
    print(STDERR_FILENO, footer.above);
    write(STDERR_FILENO, prompt);
    drawn_bytes_ = prompt;
    return;
  }
  eventfd_t resizes = 0;
  eventfd_read(resized_.get(), &resizes);
  const winsize window = window_of(STDERR_FILENO);
  FooterRows laid = lay_out(footer, std::max<int>(window.ws_col, 2), std::max<int>(window.ws_row - 1, 1));
  std::string bytes;
  for (const StyledLine& row : laid.rows) bytes.append(&row == laid.rows.data() ? "" : "\n") += row.encoded(coloured_);
  if (const std::size_t up = laid.rows.size() - 1 - laid.cursor_row; up > 0) bytes += fmt::format("\033[{}A", up);
  bytes += fmt::format("\033[{}G", laid.cursor_column + 1);
  if (bytes == drawn_bytes_) return;
  end_line();
  // In one frame, where the terminal can.
  write_all(STDERR_FILENO, fmt::format("\033[?2026h{}{}\033[?2026l", erasure(), bytes));
  drawn_ = std::move(laid);
  drawn_bytes_ = std::move(bytes);
}

void Screen::clear() {
  if (has_keyboard_) send(STDERR_FILENO, "\033[H\033[2J");
}

void Screen::set_title(std::string_view title) {
  if (!has_keyboard_ || std::exchange(title_, title) == title) return;
  write_all(STDERR_FILENO, fmt::format("\033]2;{}\a", StyledLine(title).cut(60).encoded(false)));
}

}  // namespace banyan
