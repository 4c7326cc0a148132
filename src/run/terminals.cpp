#include "run/terminals.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "base/error.h"
#include "base/ids.h"
#include "base/scope_exit.h"
#include "base/thread.h"
#include "os/files.h"

namespace banyan {
namespace {

constexpr std::size_t kept_terminal_output = 500'000;
constexpr std::size_t most_terminals = 32;

}  // namespace

HeldTerminal::HeldTerminal(const Command& command, Size size, std::function<void()> on_end)
    : master_(open_file("/dev/ptmx", O_RDWR | O_NOCTTY | O_NONBLOCK)) {
  const Fd slave(unlockpt(master_.get()) == 0 ? ioctl(master_.get(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC) : -1);
  if (!slave) throw system_error("open a terminal");
  resize(size);
  process_.emplace(command,
                   SpawnOptions{.in = slave.get(), .out = slave.get(), .err = slave.get(), .own_terminal = true});
  collector_ = start_thread([this, ended = std::move(on_end)] { collect(ended); });
}

HeldTerminal::~HeldTerminal() {
  hang_up();
  closing_.raise();
}

void HeldTerminal::hang_up() const {
  if (!process_ || process_->wait_for(std::chrono::seconds(0))) return;
  process_->signal(SIGHUP);
  if (!process_->wait_for(std::chrono::seconds(5))) process_->signal(SIGKILL);
}

void HeldTerminal::collect(const std::function<void()>& on_end) {
  const ScopeExit end([&] {
    {
      const std::lock_guard lock(mutex_);
      ended_ = true;
      changed_.notify_all();
    }
    on_end();
  });
  std::array<char, 65536> buffer{};
  while (wait_readable({closing_.fd(), master_.get()}) == 1) {
    const ssize_t count = ::read(master_.get(), buffer.data(), buffer.size());
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) continue;
    if (count <= 0) return;
    const std::lock_guard lock(mutex_);
    if (output_.append(buffer.data(), static_cast<std::size_t>(count)).size() > 2 * kept_terminal_output) {
      const std::size_t excess = output_.size() - kept_terminal_output;
      output_.erase(0, excess);
      dropped_ += excess;
    }
    changed_.notify_all();
  }
}

void HeldTerminal::type(std::string_view bytes) {
  const std::lock_guard lock(typing_);
  for (int waits = 0; !bytes.empty() && !has_ended();) {
    if (const ssize_t count = write(master_.get(), bytes.data(), bytes.size()); count > 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
      waits = 0;
    } else if (++waits > 500) {
      throw Error(ErrorKind::failed, "the terminal's program takes no more input");
    } else {
      wait_readable({}, 10);
    }
  }
}

void HeldTerminal::resize(Size size) const {
  const auto bounded = [](std::int64_t count) {
    return static_cast<unsigned short>(std::clamp<std::int64_t>(count, 1, 1000));
  };
  const winsize window{bounded(size.rows), bounded(size.columns), 0, 0};
  if (ioctl(master_.get(), TIOCSWINSZ, &window) != 0) throw system_error("resize a terminal");
}

bool HeldTerminal::has_ended() const {
  const std::lock_guard lock(mutex_);
  return ended_;
}

std::string HeldTerminal::read(std::uint64_t& position, const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [&] { return ended_ || position < dropped_ + output_.size(); });
  std::string part = output_.substr(std::max(position, dropped_) - dropped_);
  position = dropped_ + output_.size();
  return part;
}

Terminals::Entry Terminals::open(const std::string& place, const std::string& title, const Command& command,
                                 HeldTerminal::Size size, std::function<void()> on_end) {
  const std::lock_guard lock(mutex_);
  if (entries_.size() >= most_terminals)
    std::erase_if(entries_, [](const Entry& each) { return each.terminal->has_ended(); });
  if (entries_.size() >= most_terminals)
    throw Error(ErrorKind::refused, fmt::format("{} terminals are open already", most_terminals), "Close one.");
  auto terminal = std::make_shared<HeldTerminal>(command, size, std::move(on_end));
  return entries_.emplace_back(Entry{new_id('t'), place, title, std::move(terminal)});
}

std::vector<Terminals::Entry> Terminals::at(const std::string& place) const {
  const std::lock_guard lock(mutex_);
  std::vector<Entry> found;
  std::ranges::copy_if(entries_, std::back_inserter(found), [&](const Entry& each) { return each.place == place; });
  return found;
}

std::shared_ptr<HeldTerminal> Terminals::with_id(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find(entries_, id, &Entry::id);
  if (found == entries_.end()) throw Error(ErrorKind::not_found, "that terminal has been closed");
  return found->terminal;
}

void Terminals::close(const std::string& id) {
  const auto terminal = with_id(id);
  terminal->hang_up();
  const std::lock_guard lock(mutex_);
  std::erase_if(entries_, [&](const Entry& each) { return each.id == id; });
}

}  // namespace banyan
