#include "chat/usage.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "session/record.h"
#include "store/database.h"

namespace banyan {
namespace {

constexpr double million = 1e6;

struct UsageRow {
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::int64_t cached_tokens = 0;
  std::int64_t cost_millionths = 0;
  std::string currency;
  std::int64_t context_used = 0;
  std::int64_t context_size = 0;
  std::int64_t agent_millionths = 0;  // what the agent last gave as the cost of its whole session
};

Columns usage_columns(UsageRow& row) {
  return {{"input_tokens", row.input_tokens},   {"output_tokens", row.output_tokens},
          {"cached_tokens", row.cached_tokens}, {"cost_millionths", row.cost_millionths},
          {"currency", row.currency},           {"context_used", row.context_used},
          {"context_size", row.context_size},   {"agent_millionths", row.agent_millionths}};
}

UsageRow usage_row(Database& database, const std::string& session) {
  return first_of(database.select(usage_columns, "chat_usage WHERE session = ?", {session})).value_or(UsageRow());
}

/// What a session's usage adds up under: its direction, else its workspace, else its folder.
std::string usage_place(const SessionRecord& session) {
  if (!session.direction_id.empty()) return session.direction_id;
  return session.workspace_id.empty() ? session.scope.primary().path.string() : session.workspace_id;
}

TokenUsage usage_sum(Database& database, const std::string& column, const std::string& value) {
  const Row sum =
      database
          .query(fmt::format("SELECT sum(input_tokens) AS input, sum(output_tokens) AS output, "
                             "sum(cached_tokens) AS cached, sum(cost_millionths) AS cost, "
                             "max(currency) AS currency, count(DISTINCT nullif(currency, '')) AS currencies "
                             "FROM chat_usage WHERE {} = ?",
                             column),
                 {value})
          .at(0);
  TokenUsage usage{sum.get<std::int64_t>("input"), sum.get<std::int64_t>("output"), sum.get<std::int64_t>("cached")};
  if (sum.get<int>("currencies") == 1) {
    usage.cost = static_cast<double>(sum.get<std::int64_t>("cost")) / million;
    usage.currency = sum.get("currency");
  }
  return usage;
}

}  // namespace

std::string usage_text(const TokenUsage& usage) {
  std::vector<std::string> parts;
  if (const auto tokens = static_cast<double>(usage.tokens()); tokens >= 1000) {
    parts.push_back(tokens >= million ? fmt::format("{:.1f}M tokens", tokens / million)
                                      : fmt::format("{:.1f}k tokens", tokens / 1000));
  } else if (tokens > 0) {
    parts.push_back(counted(usage.tokens(), "token"));
  }
  if (usage.cost) {
    const std::string amount = fmt::format("{:.{}f}", *usage.cost, *usage.cost > 0 && *usage.cost < 0.01 ? 4 : 2);
    parts.push_back(usage.currency == "USD" ? '$' + amount : fmt::format("{} {}", amount, printable(usage.currency)));
  }
  return join(parts, ", ");
}

TokenUsage record_usage(Database& database, const SessionRecord& session, const AgentUsage& before,
                        const AgentUsage& after) {
  TokenUsage turn{after.input_tokens - before.input_tokens, after.output_tokens - before.output_tokens,
                  after.cached_tokens - before.cached_tokens};
  if (turn.empty() && !after.cost && after.context_size == 0) return turn;
  UsageRow row = usage_row(database, session.id);
  row.input_tokens += turn.input_tokens;
  row.output_tokens += turn.output_tokens;
  row.cached_tokens += turn.cached_tokens;
  if (after.cost) {
    const std::int64_t total = std::llround(*after.cost * million);
    // A total that has fallen was begun anew.
    const std::int64_t added = total >= row.agent_millionths ? total - row.agent_millionths : total;
    row.agent_millionths = total;
    row.cost_millionths += added;
    turn.cost = static_cast<double>(added) / million;
    row.currency = turn.currency = after.currency;
  }
  if (after.context_size > 0) {
    row.context_used = after.context_used;
    row.context_size = after.context_size;
  }
  database.write("REPLACE INTO chat_usage", usage_columns, row,
                 {{"session", session.id}, {"place", usage_place(session)}});
  return turn;
}

void restart_usage(Database& database, const std::string& session) {
  database.execute("UPDATE chat_usage SET context_used = 0, context_size = 0, agent_millionths = 0 WHERE session = ?",
                   {session});
}

ChatUsage stored_usage(Database& database, const SessionRecord& session) {
  const UsageRow row = usage_row(database, session.id);
  return {row.context_used, row.context_size, TokenUsage(), usage_sum(database, "session", session.id),
          usage_sum(database, "place", usage_place(session))};
}

TokenUsage usage_of_direction(Database& database, const std::string& workspace_id, const std::string& direction_id) {
  return usage_sum(database, "place", direction_id.empty() ? workspace_id : direction_id);
}

}  // namespace banyan
