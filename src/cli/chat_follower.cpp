#include "cli/chat_follower.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <future>

#include "base/error.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "base/thread.h"
#include "tty/line_editor.h"

namespace banyan {
namespace {

constexpr int frame_ms = 120;
// A turn stops running just after its last event, and nothing announces that.
constexpr int turn_ending_ms = 10;

struct ListedChats {
  std::vector<ListedChat> sessions;
};
BOOST_DESCRIBE_STRUCT(ListedChats, (), (sessions));

StyledLine progress_line(std::string_view activity, Timestamp since) {
  constexpr std::array frames{"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  const Timestamp passed = std::max<Timestamp>(now() - since, 0);
  const Timestamp seconds = passed / 1000;
  StyledLine line(fmt::format("{} {}", frames.at(passed / frame_ms % frames.size()), activity), Style::cyan);
  if (seconds >= 60) line.add(fmt::format(" {}m", seconds / 60), Style::dim);
  return seconds > 0 ? line.add(fmt::format(" {}s", seconds % 60), Style::dim) : line;
}

}  // namespace

ChatFollower::ChatFollower(const Invocation& invocation)
    : terminal_(invocation.caller.env),
      view_(terminal_, invocation.options.json, std::bind_front(&ChatFollower::read_labelled, this)),
      daemon_(invocation.caller, invocation.options, listeners()) {}

DaemonConnection::Listeners ChatFollower::listeners() {
  const DaemonConnection::Listeners plain = terminal_listeners();
  DaemonConnection::Listeners live = plain;
  live.notice = [this, plain](const std::string& text) {
    if (!following_) return plain.notice(text);
    terminal_.post([this, text] { view_.say(text); });
  };
  if (!plain.ask) return live;
  live.ask = [this, plain](const std::string& text) -> std::optional<std::string> {
    if (!following_) return plain.ask(text);
    auto task =
        std::make_shared<std::packaged_task<std::optional<std::string>()>>([this, text] { return read_line(text); });
    auto answer = task->get_future();
    terminal_.post([task = std::move(task)] { (*task)(); });
    return answer.get();
  };
  return live;
}

std::optional<std::string> ChatFollower::read_line(const std::string& question) {
  const std::size_t last_line = question.rfind('\n') + 1;
  view_.say(question.substr(0, last_line));
  terminal_.discard_keys();
  terminal_.call_user();
  const StyledLine prompt(question.substr(last_line), Style::bold);
  LineEditor editor({});
  while (terminal_.attended()) {
    if (!terminal_.has_keys()) terminal_.draw({{}, prompt, editor.text(), editor.before_cursor().size()});
    const auto key = terminal_.next_key(-1);
    if (!key || editor.edit(*key)) continue;
    using enum Keystroke::Kind;
    if (key->kind == closed) terminal_.put_back({*key});
    if (key->kind == interrupt || key->kind == escape || key->kind == end_of_input) break;
    if (key->kind != enter) continue;
    if (terminal_.has_keyboard()) view_.print({StyledLine(prompt).add(editor.text())});
    return std::string(trim(editor.take()));
  }
  return std::nullopt;
}

void ChatFollower::follow(const std::string& session, std::int64_t after, bool attended) {
  waiter_ = {};
  awaited_ = -1;
  daemon_.use_session(session);
  session_ = session;
  chat_.reset();
  seq_ = after;
  turn_ = {};
  running_ = false;
  terminal_.begin(attended);
  following_ = true;
}

void ChatFollower::catch_up() {
  const bool was_busy = busy();
  news_ = connected_ = running_ = false;
  queue_.queue_held = true;
  unread_ = !terminal_.focused();
  for (bool more = true; more;) {
    const auto page = daemon_.result_of<EventPage>("chat.events", json::object{{"after", seq_}, {"peek", unread_}});
    take(page);
    more = page.more;
  }
  connected_ = true;
  if (!running_) view_.finish_words();
  if (was_busy && !busy()) terminal_.call_user();
}

void ChatFollower::take(const EventPage& page) {
  for (const Event& event : page.events) {
    seq_ = event.seq;
    if (event.type == EventType::prompt) turn_began_ = event.time;
    view_.show(event);
    turn_.add(event);
  }
  running_ = page.running;
  queue_ = {page.queue, page.queue_held};
}

void ChatFollower::await_events() {
  if (!connected_ || std::exchange(awaited_, seq_) == seq_) return;
  waiter_ = start_thread([this, after = seq_](const std::stop_token& stop) {
    try {
      daemon_.call("chat.await", json::object{{"after", after}}, stop);
      terminal_.post([this] { news_ = true; });
    } catch (const Error& cause) {
      if (stop.stop_requested()) return;
      terminal_.post([this, cause] {
        awaited_ = -1;
        connected_ = false;
        queue_.queue_held = true;
        if (std::exchange(running_, false)) throw Error(cause);
      });
    }
  });
}

Footer ChatFollower::with_progress(Footer footer, std::string_view activity, Timestamp since) {
  if (!terminal_.has_keyboard()) return footer;
  StyledLines lines = view_.unsettled();
  lines.emplace_back();
  if (!activity.empty()) lines.push_back(progress_line(activity, since).cut(Screen::columns(STDERR_FILENO)));
  append_lines(lines, footer.above);
  footer.above = std::move(lines);
  return footer;
}

std::optional<Keystroke> ChatFollower::next_key(Footer footer) {
  await_events();
  const bool working = busy() && waiting() == nullptr;
  // Keys that have come in a burst are drawn once.
  if (!terminal_.has_keys()) terminal_.draw(with_progress(std::move(footer), working ? "Working" : "", turn_began_));
  int timeout = working ? frame_ms : -1;
  if (running_ && turn_.end) timeout = turn_ending_ms;
  auto key = terminal_.next_key(timeout);
  if (!key && (news_ || working || (unread_ && connected_ && terminal_.focused()))) catch_up();
  return key;
}

void ChatFollower::wait_for(std::string_view activity, const std::function<void(const std::stop_token&)>& work,
                            OnInterrupt on_interrupt) {
  // Shared with what is posted, which may be run after a failure here.
  const auto done = std::make_shared<bool>(false);
  std::packaged_task task([&](const std::stop_token& stop) { work(stop); });
  auto outcome = task.get_future();
  std::jthread worker = start_thread([&, done](const std::stop_token& stop) {
    task(stop);
    terminal_.post([done] { *done = true; });
  });
  std::vector<Keystroke> held;
  const ScopeExit give_back([&] { terminal_.put_back(held); });
  for (const Timestamp since = now(); !*done;) {
    // What is over at once would only flicker.
    const bool shown = terminal_.has_keyboard() && now() - since >= frame_ms;
    if (shown) terminal_.draw(with_progress(meanwhile_.footer ? meanwhile_.footer() : Footer(), activity, since));
    const bool typing = shown && held.empty() && meanwhile_.take;
    auto key = terminal_.next_key(frame_ms, typing ? LiveTerminal::Keys::all : LiveTerminal::Keys::interrupt_only);
    if (!key) continue;
    if (key->kind == Keystroke::Kind::interrupt && on_interrupt == OnInterrupt::stop) {
      worker.request_stop();
    } else if (!typing || !meanwhile_.take(*key)) {
      held.push_back(std::move(*key));
    }
  }
  outcome.get();
}

Reply ChatFollower::call(std::string_view activity, std::string_view operation, json::object arguments,
                         OnInterrupt on_interrupt) {
  Reply reply;
  wait_for(
      activity, [&](const std::stop_token& stop) { reply = daemon_.call(operation, std::move(arguments), stop); },
      on_interrupt);
  return reply;
}

bool ChatFollower::pose() {
  const Event* request = waiting();
  if (request == nullptr || std::exchange(posed_, request->request) == request->request) return false;
  view_.show_request(*request);
  terminal_.call_user();
  return true;
}

void ChatFollower::note_answered(const std::string& request) {
  std::erase_if(turn_.waiting, [&](const Event& each) { return each.request == request; });
}

std::vector<ListedChat> ChatFollower::list_chats(DaemonConnection& daemon, json::object filter) {
  return daemon.result_of<ListedChats>("session.list", std::move(filter)).sessions;
}

const ListedChat& ChatFollower::chat() {
  if (chat_) return *chat_;
  const auto listed = list_chats(daemon_, {{"id", to_array({session_})}});
  chat_ = listed.empty() ? ListedChat() : listed.front();
  for (const ListedRoot& root : chat_->roots) view_.shorten(root.path, root.name);
  return *chat_;
}

std::optional<std::string> ChatFollower::read_labelled(const std::string& label) try {
  for (const ListedRoot& root : chat().roots) {
    if (label.starts_with(root.name + ':')) {
      const auto bytes = read_file(root.path / fs::path(label.substr(root.name.size() + 1)).relative_path(), 2 << 20);
      return bytes && !looks_binary(*bytes) ? bytes : std::nullopt;
    }
  }
  return std::nullopt;
} catch (const Error&) {
  return std::nullopt;  // The edit is then shown without its surroundings.
}

}  // namespace banyan
