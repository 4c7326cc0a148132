#pragma once

#include "agent/acp_types.h"
#include "base/json_of.h"

namespace banyan {

class Database;
struct SessionRecord;

/// As the agent reports it.
struct TokenUsage {
  std::int64_t input_tokens = 0;  // without the cached ones
  std::int64_t output_tokens = 0;
  std::int64_t cached_tokens = 0;
  std::optional<double> cost;
  std::string currency;

  std::int64_t tokens() const { return input_tokens + output_tokens + cached_tokens; }
  bool empty() const { return tokens() == 0 && !cost; }
};
BOOST_DESCRIBE_STRUCT(TokenUsage, (), (input_tokens, output_tokens, cached_tokens, cost, currency));

struct ChatUsage {
  std::int64_t context_used = 0;
  std::int64_t context_size = 0;  // 0 if unknown
  TokenUsage turn;                // the last that ended
  TokenUsage session;
  TokenUsage direction;
};
BOOST_DESCRIBE_STRUCT(ChatUsage, (), (context_used, context_size, turn, session, direction));

/// "12.3k tokens, $0.04"; empty if nothing was reported.
std::string usage_text(const TokenUsage& usage);

/// Adds to the session's totals what its agent's process has reported between `before` and `after`, and returns that.
TokenUsage record_usage(Database& database, const SessionRecord& session, const AgentUsage& before,
                        const AgentUsage& after);

/// For a session whose agent begins with no memory, and so with no context and no cost.
void restart_usage(Database& database, const std::string& session);

/// Without the turn's.
ChatUsage stored_usage(Database& database, const SessionRecord& session);

/// Of all its sessions, deleted ones too. The mainline's id is empty.
TokenUsage usage_of_direction(Database& database, const std::string& workspace_id, const std::string& direction_id);

}  // namespace banyan
