#pragma once

#include <atomic>
#include <thread>

#include "api/session/chat_replies.h"
#include "chat/folded_turn.h"
#include "cli/chat_view.h"
#include "cli/commands.h"
#include "tty/live_terminal.h"

namespace banyan {

/// What a terminal reads of `session.list`.
struct ListedRoot {
  std::string name;
  fs::path path;
};
BOOST_DESCRIBE_STRUCT(ListedRoot, (), (name, path));

struct ListedChat {
  std::string id, title, workspace, direction, agent, role, used_at;
  std::vector<ListedRoot> roots;
  Attention attention = Attention::idle;
};
BOOST_DESCRIBE_STRUCT(ListedChat, (), (id, title, workspace, direction, agent, role, used_at, roots, attention));

/// A connection to one chat, whose events are shown whenever its user waits for a key or a reply. Everything is drawn
/// by the calling thread; others only wait for the daemon.
class ChatFollower {
 public:
  explicit ChatFollower(const Invocation& invocation);

  LiveTerminal& terminal() { return terminal_; }
  ChatView& view() { return view_; }
  /// For calls that are quick, and put no question to the user.
  DaemonConnection& daemon() { return daemon_; }
  /// For another connection, to be used inside `wait_for`.
  DaemonConnection::Listeners listeners();

  /// Takes the terminal, and shows that session's events from then on.
  void follow(const std::string& session, std::int64_t after, bool attended);
  /// Shows what has happened so far.
  void catch_up();

  /// Draws the footer below the turn's progress, and waits until there is a key or something else to draw.
  std::optional<Keystroke> next_key(Footer footer);

  /// What the footer shows, and which keys it takes, while the user waits for a reply. Other keys wait their turn.
  struct Meanwhile {
    std::function<Footer()> footer;
    std::function<bool(const Keystroke&)> take;
  };
  void set_meanwhile(Meanwhile meanwhile) { meanwhile_ = std::move(meanwhile); }

  enum class OnInterrupt { stop, keep };
  /// Runs the work on another thread, and passes on what it throws.
  void wait_for(std::string_view activity, const std::function<void(const std::stop_token&)>& work,
                OnInterrupt on_interrupt = OnInterrupt::keep);
  Reply call(std::string_view activity, std::string_view operation, json::object arguments = {},
             OnInterrupt on_interrupt = OnInterrupt::keep);

  const FoldedTurn& turn() const { return turn_; }
  bool running() const { return running_; }
  /// Whether a turn runs, or one is about to.
  bool busy() const { return running_ || (!queue_.queue.empty() && !queue_.queue_held); }
  const ChatQueue& queue() const { return queue_; }
  std::int64_t last_shown() const { return seq_; }
  /// Null if no request or question waits.
  const Event* waiting() const { return running_ && !turn_.waiting.empty() ? &turn_.waiting.front() : nullptr; }
  /// Shows the one that waits, and calls the user. False if that has been done.
  bool pose();
  /// The daemon's own word of it may come later.
  void note_answered(const std::string& request);

  const ListedChat& chat();
  /// With the connection's `-w` and `-d`.
  static std::vector<ListedChat> list_chats(DaemonConnection& daemon, json::object filter);

 private:
  void take(const EventPage& page);
  void await_events();
  Footer with_progress(Footer footer, std::string_view activity, Timestamp since);
  std::optional<std::string> read_line(const std::string& question);
  std::optional<std::string> read_labelled(const std::string& label);

  LiveTerminal terminal_;
  ChatView view_;
  std::atomic<bool> following_ = false;
  DaemonConnection daemon_;
  std::string session_;
  std::optional<ListedChat> chat_;
  Meanwhile meanwhile_;

  std::int64_t seq_ = 0;
  FoldedTurn turn_;  // the last one shown
  Timestamp turn_began_ = 0;
  bool running_ = false;
  ChatQueue queue_;
  std::string posed_;  // the id of the request that the user was last shown

  bool news_ = false;
  bool connected_ = true;  // false once the daemon has gone, which only the user's next step starts again
  bool unread_ = false;
  std::int64_t awaited_ = -1;  // the event after which `waiter_` waits for another
  std::jthread waiter_;
};

}  // namespace banyan
