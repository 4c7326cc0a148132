#pragma once

#include "api/session/attention.h"
#include "chat/usage.h"

namespace banyan {

/// What the chats of a direction, or of the mainline, need and have used.
struct DirectionActivity {
  Attention attention = Attention::idle;  // the most urgent
  std::vector<ActiveChat> chats;
  TokenUsage usage;
};
BOOST_DESCRIBE_STRUCT(DirectionActivity, (), (attention, chats, usage));

/// By the direction's name.
using DirectionActivities = std::map<std::string, DirectionActivity>;

DirectionActivities direction_activities(Request& request, const std::string& workspace_id);

/// Indented lines; empty if there is nothing to say.
std::string activity_text(const DirectionActivities& activities, const std::string& direction);

}  // namespace banyan
