#include "chat/given_rules.h"

#include "chat/chat_record.h"
#include "chat/mentions.h"
#include "session/session.h"
#include "store/database.h"

namespace banyan {
namespace {

std::string agent_of_chat(const SessionScope& session) {
  return load_chat_record(session.host().database, session.id()).agent;
}

}  // namespace

Rulebook session_rulebook(const SessionScope& session, const std::stop_token& stop,
                          const std::vector<fs::path>& files) {
  return read_rulebook(prompt_sources(session, stop), agent_of_chat(session), files);
}

GivenRules given_rules(const SessionScope& session) {
  GivenRules given;
  for (const Row& row :
       session.host().database.query("SELECT name, text FROM given_rules WHERE session = ?", {session.id()})) {
    given[row.get("name")] = row.get("text");
  }
  return given;
}

void note_given_rules(const SessionScope& session, const GivenRules& given) {
  if (given.empty()) return;
  Database& database = session.host().database;
  database.transaction([&] {
    for (const auto& [name, text] : given) {
      database.execute("REPLACE INTO given_rules (session, name, text) SELECT id, ?, ? FROM sessions WHERE id = ?",
                       {name, text, session.id()});
    }
  });
}

void restart_given_rules(const SessionScope& session, const std::string& forked_from) {
  Database& database = session.host().database;
  database.transaction([&] {
    database.execute("DELETE FROM given_rules WHERE session = ?", {session.id()});
    database.execute(
        "INSERT INTO given_rules (session, name, text) SELECT ?, name, text FROM given_rules WHERE session = ?",
        {session.id(), forked_from});
  });
}

std::string give_rules_for(const SessionScope& session, const fs::path& file, const std::stop_token& stop) {
  const Rulebook book = read_rules_over(prompt_sources(session, stop), agent_of_chat(session), file);
  if (book.rules.empty() && book.skills.empty()) return {};
  const RuleDelivery delivery = deliver_rules_for(session.scope(), book, file, given_rules(session));
  note_given_rules(session, delivery.given);
  return delivery.text;
}

std::vector<fs::path> files_in_roots(const SessionScope& session, const std::set<std::string>& paths) {
  const PromptSources sources = prompt_sources(session, {});
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    try {
      files.push_back(sources.boundary.locate(path, Intent::read).path());
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // No rule governs what lies outside the roots.
    }
  }
  return files;
}

}  // namespace banyan
