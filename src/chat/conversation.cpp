#include "chat/conversation.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "agent/builtin_profiles.h"
#include "base/base64.h"
#include "base/ids.h"
#include "base/scope_exit.h"
#include "base/text.h"
#include "chat/given_rules.h"
#include "chat/mentions.h"
#include "chat/prompt.h"
#include "chat/replay.h"
#include "chat/rewind.h"
#include "commands/commands.h"
#include "files/read.h"
#include "files/writer.h"
#include "index/editorconfig.h"
#include "index/encoding_rules.h"
#include "network/networks.h"
#include "prompt/image.h"
#include "prompt/mention.h"
#include "sandbox/start.h"
#include "session/tool_listing.h"
#include "turn/rest_watch.h"
#include "turn/turn_log.h"
#include "turn/unheld.h"

namespace banyan {
namespace {

std::vector<std::vector<std::string>> granted_lists(const Settings& settings, const std::string& agent) {
  return {settings.list("sandbox.read"), settings.list("sandbox.write"), settings.list("sandbox.sockets"),
          settings.list("sandbox.variables"), settings.list(fmt::format("agents.{}.variables", agent))};
}

constexpr std::chrono::seconds tool_listing_timeout{15};

std::chrono::seconds seconds_setting(const Settings& settings, const std::string& key, std::int64_t otherwise) {
  constexpr std::int64_t day = 24 * 60 * 60;
  return std::chrono::seconds(settings.positive(key, otherwise, day));
}

/// ACP's `fs/*` requests run in the daemon, outside the sandbox, so the boundary is all that holds them.
Location locate_for_agent(const SessionScope& session, const std::string& path, Intent intent) {
  if (!path.starts_with('/')) throw Error(ErrorKind::usage, "ACP takes absolute paths, and this is not one: " + path);
  return session.for_agent().boundary().locate(path, intent);
}

}  // namespace

Conversation::Conversation(AgentReach& reach, Transcript& transcript, Permissions& permissions, Approval approval,
                           const std::stop_token& stop)
    : session_(reach.whole()),
      visible_(&session_),
      transcript_(transcript),
      permissions_(permissions),
      approval_(approval),
      editor_servers_(session_.part<EditorServers>()),
      stored_(load_chat_record(session_.host().database, session_.id())) {
  const AgentProfile profile =
      agent_profile(stored_.agent, session_.host().database, session_.host().directories, session_.caller());
  try {
    start_agent(profile, stop);
  } catch (const Error& cause) {
    const BuiltinProfile* known = find_builtin_profile(profile.name);
    if (known == nullptr || cause.hint() != agent_restart_hint) throw;
    const std::string install = fmt::format(
        " `banyan agent install {}` fetches version {}, which Banyan is tested with.", known->name, known->version);
    throw Error(cause.kind(), cause.what(), "It may need Node.js 22 or later." + (profile.pinned ? "" : install));
  }
  // Only the handshake tells what an agent can do. It has been sent no path and no prompt yet.
  if (reach.has_other_roots() && !reaches_other_roots(profile)) {
    client_.reset();
    visible_ = &reach.primary_alone();
    on_notice(fmt::format("{} cannot be given additional directories, so it works in {} alone.", profile.name,
                          session_.scope().primary().name),
              fmt::format("To grant it the other roots through Banyan's tools, set `agents.{}.all_roots = true` in {}.",
                          profile.name, session_.host().directories.settings_file().string()));
    start_agent(profile, stop);
  }
  open_agent_session(stop);
  if (!launch_.mode.empty() && controls().mode.current != launch_.mode) select("mode", launch_.mode, stop);
  wait_for_tool_listing(stop);
  for (const auto& [pid, work] : client_->processes().work()) own_processes_.insert(pid);
  announces_tools_ = profile.built_in;
}

bool Conversation::has_current_grants() const {
  return grants_ == granted_lists(session_.settings(), stored_.agent) && launch_.servers == editor_servers_->get();
}

void Conversation::start_agent(const AgentProfile& profile, const std::stop_token& stop) {
  launch_ = plan_chat_launch(profile, *visible_, approval_, editor_servers_->get());
  SandboxPolicy policy = visible_->for_agent().sandbox_policy();
  hiding_ = policy.hiding.state;
  protected_ = protected_paths(*visible_);
  protect_unheld(policy, *visible_);
  policy.session_socket = visible_->tool_socket();
  if (policy.enabled) {
    temporary_files_ = visible_->part<TemporaryFiles>();
    policy.temporary_directory = temporary_files_->directory();
  }
  policy.grants.insert(policy.grants.end(), launch_.grants.begin(), launch_.grants.end());
  policy.own_variables = launch_.own_variables;
  grants_ = granted_lists(policy.settings, profile.name);
  signer_ = std::make_unique<SigningService>(policy, visible_->host().baselines);
  signer_->admit(policy, launch_.command.env);
  admit_agent(session_, launch_.hosts, policy);
  earlier_listings_ = visible_->part<ToolListing>()->count();
  // The built-in agents use the disk. Offered `fs/*`, some would ask for their own files too, which no root holds.
  const AcpClient::Options options{.name = profile.name,
                                   .serves_files = !profile.built_in,
                                   .timeout = seconds_setting(policy.settings, "chat.start_timeout", 90),
                                   .silence_notice = seconds_setting(policy.settings, "chat.silence_notice", 120),
                                   .session_meta = launch_.session_meta};
  AgentListener& listener = *this;
  start_confined([&] { return confine(launch_.command, policy); },
                 [&](const Command& confined) {
                   client_ = std::make_unique<AcpClient>(confined, options, listener, stop);
                   return std::nullopt;
                 });
}

bool Conversation::protects_what_it_must() const {
  const SessionScope agents = visible_->for_agent();
  return protected_ == protected_paths(*visible_) &&
         hiding_ == (agents.boundary().hidden() ? agents.sandbox_policy().hiding.state : "");
}

bool Conversation::reaches_other_roots(const AgentProfile& profile) const {
  return launch_.reaches_all_roots || client_->capabilities().additional_directories ||
         session_.settings().flag(fmt::format("agents.{}.all_roots", profile.name)).value_or(false);
}

void Conversation::open_agent_session(const std::stop_token& stop) {
  const SandboxPolicy policy = visible_->sandbox_policy();
  AgentSessionSetup setup{.cwd = visible_->scope().primary().path,
                          .banyan_executable = confined_executable(policy),
                          .tool_socket = confined_socket(policy, visible_->tool_socket()),
                          .servers = launch_.servers};
  if (client_->capabilities().additional_directories) {
    setup.additional_directories = additional_directories(visible_->scope());
  }
  std::string reason;
  try {
    if (reopen_agent_session(setup, stop)) return;
  } catch (const Error& error) {
    if (!alive() || stop.stop_requested()) throw;
    reason = fmt::format(" ({})", error.what());
  }
  client_->new_session(setup, stop);
  restart_usage(session_.host().database, session_.id());
  // A rewind has told the user already.
  if (transcript_.prompt_seq(transcript_.turn_open() ? 2 : 1) > transcript_.last_of(EventType::rewind).seq) {
    on_notice(fmt::format("{} cannot bring this conversation back itself{}, so it is given the transcript.",
                          stored_.agent, reason),
              {});
  }
}

bool Conversation::reopen_agent_session(const AgentSessionSetup& setup, const std::stop_token& stop) {
  const AgentCapabilities& can = client_->capabilities();
  if (!stored_.agent_session.empty()) {
    if (!can.resume && !can.load) return false;
    client_->resume_session(stored_.agent_session, setup, stop);
    // Which roots an added agent gets depends on a setting, which may have changed.
    lacks_roots_ = !launch_.reaches_all_roots && !can.additional_directories;
  } else {
    const std::string parent = parent_agent_session();
    if (!can.fork || parent.empty()) return false;
    client_->fork_session(parent, setup, stop);
  }
  lacks_history_ = false;
  return true;
}

/// An agent forks its session as it is now, which is only right while the parent has not gone on.
std::string Conversation::parent_agent_session() const {
  Database& database = session_.host().database;
  const std::string& parent = session_.record().forked_from;
  const ChatRecord record = load_chat_record(database, parent);
  const bool unchanged = stored_.fork_point > 0 && Transcript(database, parent).prompt_seq() == stored_.fork_point;
  return unchanged && record.agent == stored_.agent ? record.agent_session : std::string();
}

void Conversation::wait_for_tool_listing(const std::stop_token& stop) {
  const auto listing = visible_->part<ToolListing>();
  for (std::chrono::seconds waited{0}; waited < tool_listing_timeout; ++waited) {
    if (listing->wait(earlier_listings_, std::chrono::seconds(1), stop) || stop.stop_requested() || !alive()) return;
  }
  on_notice(fmt::format("{} has not listed Banyan's tools after {} seconds, and goes on without waiting for them.",
                        stored_.agent, tool_listing_timeout.count()),
            "If it cannot use them, check that it accepts MCP servers from its ACP client.");
}

std::string Conversation::prompt(const std::string& text, const PromptFraming& framing, const std::stop_token& cancel) {
  if (framing.resumed) return has_resumed() ? send({}, cancel) : "cancelled";
  // An agent recognises one of its commands only when it comes alone.
  if (!framing.literal && is_agent_command(text)) {
    if (std::ranges::any_of(find_mentions(text), [](const Mention& mention) { return !mention.doubtful; })) {
      on_notice("Mentions are not attached to a command of the agent.", "Mention the files in a prompt before it.");
    }
    return send(with_images({{text}}, {.images = framing.images}), cancel);
  }

  Introduction introduction{.roots = lacks_roots_, .ledgers = lacks_ledgers_, .framing = framing};
  if (lacks_history_) {
    introduction.history = replay_of(transcript_);
    introduction.earlier_images = earlier_images();
    restart_given_rules(session_, {});
  } else if (lacks_roots_ && stored_.agent_session.empty()) {
    restart_given_rules(session_, session_.record().forked_from);
  }
  // Only an agent that has just started can turn out to see other roots than they were resolved in.
  if (!framing.literal && framing.mentions_narrowed != (visible_ != &session_))
    introduction.framing.mentions = resolve_mentions(*visible_, text, cancel);
  const FoldedTurn last_turn = transcript_.turn_after(transcript_.prompt_seq(2) - 1);
  introduction.touched = files_in_roots(*visible_, last_turn.named_paths);
  introduction.read = files_in_roots(*visible_, last_turn.read_paths);
  introduction.notes = session_.host().turns.notes(session_.id());
  // Some agents run a command that they have not announced.
  const std::string sent = framing.literal && trim(text).starts_with('/') ? "Message: " + text : text;
  const AssembledPrompt assembled = assemble_prompt(*visible_, introduction, sent, cancel);
  for (const std::string& notice : assembled.notices) on_notice(notice, {});
  introducing_ = introduction.roots;
  if (framing.on_sent) framing.on_sent();
  const std::int64_t sent_at = transcript_.last_seq();
  const std::string stop_reason = send(with_images(assembled.blocks, introduction.framing), cancel);
  if (!cancel.stop_requested()) note_prompt_taken();
  if (transcript_.last_seq() > sent_at || !cancel.stop_requested()) {
    lacks_ledgers_ = false;
    note_given_rules(session_, assembled.rules);
    session_.host().turns.drop_notes(session_.id(), introduction.notes.size());
  }
  return stop_reason;
}

bool Conversation::steer(const std::string& text, const std::vector<PromptImage>& images, const std::stop_token& stop) {
  if (!can_steer()) return false;
  const PromptFraming framing{.images = images, .mentions = resolve_mentions(*visible_, text, stop)};
  const AssembledPrompt assembled = assemble_prompt(*visible_, {.framing = framing}, text, stop);
  if (!client_->steer(with_images(assembled.blocks, framing), stop)) return false;
  for (const std::string& notice : assembled.notices) on_notice(notice, {});
  note_given_rules(session_, assembled.rules);
  return true;
}

/// The newest of the earlier prompts', as many as one prompt may have.
std::vector<ContentBlock> Conversation::earlier_images() const {
  std::vector<ContentBlock> blocks;
  std::size_t room = client_->capabilities().images ? prompt_images_limit : 0;
  const std::int64_t present = transcript_.prompt_seq();
  const std::vector<Event> prompts = standing_prompts(transcript_);
  for (const Event& earlier : std::views::reverse(prompts)) {
    for (const PromptImage& image : std::views::reverse(earlier.images)) {
      if (earlier.seq == present || image.size > room || blocks.size() == most_prompt_images) continue;
      room -= image.size;
      blocks.insert(blocks.begin(),
                    {base64(image_bytes(session_.host().database, session_.id(), image.id)), image.type});
    }
  }
  return blocks;
}

/// They go before the user's own text, which is the last block.
std::vector<ContentBlock> Conversation::with_images(std::vector<ContentBlock> blocks, const PromptFraming& framing) {
  if (framing.images.empty() && framing.mentions.images.empty()) return blocks;
  if (!client_->capabilities().images) {
    on_notice(fmt::format("{} takes no images, so it is sent only the text.", stored_.agent), {});
    return blocks;
  }
  const auto add = [&](const std::string& bytes) {
    blocks.insert(blocks.end() - 1, {base64(bytes), std::string(image_type(bytes))});
  };
  std::ranges::for_each(framing.mentions.images, add);
  for (const PromptImage& image : framing.images) add(image_bytes(session_.host().database, session_.id(), image.id));
  return blocks;
}

TokenUsage Conversation::take_usage() {
  const AgentUsage reported = usage();
  return record_usage(session_.host().database, session_.record(), std::exchange(recorded_usage_, reported), reported);
}

std::string Conversation::send(const std::vector<ContentBlock>& blocks, const std::stop_token& cancel) {
  std::optional<RestWatch> watch;
  if (auto turn = turn_around_tools(session_))
    watch.emplace(session_, std::move(turn), [this] { return process_marks(); });
  return blocks.empty() ? client_->follow(cancel) : client_->prompt(blocks, cancel);
}

/// Changes when the agent starts a command, announced or not, and whenever one that it left in the background runs.
std::optional<std::string> Conversation::process_marks() const {
  const auto commands = visible_->existing_part<Commands>();
  if (!announces_tools_ || (commands && commands->busy())) return std::nullopt;
  std::string marks;
  for (const auto& [pid, work] : client_->processes().work()) {
    marks += fmt::format("{} {} {},", pid, work.of_children, own_processes_.contains(pid) ? 0 : work.own);
  }
  return marks;
}

bool Conversation::has_started_processes() const {
  return std::ranges::any_of(client_->processes().work(),
                             [&](const auto& process) { return !own_processes_.contains(process.first); });
}

void Conversation::note_tool(const std::string& id, bool running) {
  const auto turn = turn_around_tools(session_);
  if (turn && running) turn->tools().started(id);
  if (turn && !running) turn->tools().stopped(id);
}

bool Conversation::is_agent_command(const std::string& text) const {
  const std::string word = text.substr(0, text.find_first_of(" \n"));
  return std::ranges::any_of(controls().commands, [&](const Choice& command) { return word == '/' + command.id; });
}

/// The agent's session is worth resuming only once it holds the introduction, which its first reply proves.
void Conversation::note_prompt_taken() {
  if (!introducing_.exchange(false)) return;
  lacks_roots_ = lacks_history_ = false;
  save_chat_record(session_.host().database, session_.id(), {stored_.agent, client_->session_id()});
}

void Conversation::record(Event event) {
  note_prompt_taken();
  transcript_.append(std::move(event));
}

ToolCall Conversation::labelled(ToolCall call) const {
  const Scope& scope = session_.scope();
  for (auto& place : call.locations) place.path = normal_path(scope.primary().path / place.path);
  for (auto& diff : call.diffs) diff.path = scope.label(normal_path(scope.primary().path / diff.path));
  return call;
}

void Conversation::on_text(const std::string& text) {
  if (!text.empty()) record({.type = EventType::text, .text = text});
}

void Conversation::on_thought(const std::string& text) {
  if (!text.empty()) record({.type = EventType::thought, .text = text});
}

void Conversation::on_tool_call(const ToolCall& call) {
  note_tool(call.id, !call.finished());
  announces_tools_ = true;
  record({.type = EventType::tool_call, .tool = labelled(call)});
}

void Conversation::on_plan(const std::vector<PlanEntry>& plan) { record({.type = EventType::plan, .plan = plan}); }

void Conversation::on_notice(const std::string& text, const std::string& hint) {
  transcript_.append({.type = EventType::notice, .text = text, .hint = hint});
}

PermissionReply Conversation::ask_permission(const ToolCall& call, const std::vector<PermissionOption>& options,
                                             const std::stop_token& stop) {
  // It waits for the answer, and the user may edit meanwhile.
  note_tool(call.id, false);
  const ScopeExit answered([&] { note_tool(call.id, true); });
  return permissions_.decide(labelled(call), options, stop);
}

QuestionReply Conversation::ask_question(const std::string& call_id, const std::string& text,
                                         const std::vector<QuestionField>& fields, const std::stop_token& stop) {
  return permissions_.ask(call_id, text, fields, stop);
}

std::string Conversation::read_text_file(const std::string& path, std::size_t first,
                                         std::optional<std::uint64_t> count) {
  session_.require_fresh();
  const Location file = locate_for_agent(*visible_, path, Intent::read);
  return read_text(file, first, count, declared_encoding(visible_->boundary(), file.path()));
}

void Conversation::write_text_file(const std::string& path, const std::string& content) {
  session_.require_fresh();
  const std::string call = new_id('t');
  note_tool(call, true);
  const ScopeExit written([&] { note_tool(call, false); });
  const Location file = locate_for_agent(*visible_, path, Intent::write);
  const std::string encoding = encoding_to_write(visible_->boundary(), file);
  for (const auto& notice : session_.host().writer.write(file, content, visible_->caller().umask, encoding).notices)
    on_notice(notice, {});
}

}  // namespace banyan
