#include "api/session/direction_activity.h"

#include <fmt/format.h>

#include <algorithm>

#include "api/session/inbox.h"
#include "base/text.h"
#include "direction/directions.h"

namespace banyan {

DirectionActivities direction_activities(Request& request, const std::string& workspace_id) {
  Database& database = request.services().database;
  const auto waiting = inbox_items(request);
  const auto chats = active_chats(request.services(), waiting);
  DirectionActivities activities;
  const auto add = [&](const std::string& name, const std::string& id) {
    const auto is_here = [&](const auto& each) { return each.workspace_id == workspace_id && each.direction_id == id; };
    DirectionActivity& activity = activities[name];
    activity.usage = usage_of_direction(database, workspace_id, id);
    std::ranges::copy_if(chats, std::back_inserter(activity.chats), is_here);
    if (!activity.chats.empty()) activity.attention = activity.chats.front().attention;
    if (std::ranges::any_of(waiting, is_here)) activity.attention = Attention::waiting;
  };
  add(std::string(mainline_name), "");
  for (const Direction& direction : Directions(database).of_workspace(workspace_id)) add(direction.name, direction.id);
  return activities;
}

std::string activity_text(const DirectionActivities& activities, const std::string& direction) {
  constexpr std::size_t listed_chats = 5;
  const auto found = activities.find(direction);
  if (found == activities.end()) return {};
  const auto& [attention, chats, usage] = found->second;
  std::string text;
  if (attention == Attention::waiting && (chats.empty() || chats.front().attention != attention))
    text = "  Something waits in `banyan inbox`.\n";
  for (std::size_t i = 0; i < std::min(chats.size(), listed_chats); ++i) {
    text += fmt::format("  {}: {} ({})\n", attention_words(chats[i].attention),
                        printable(utf8_prefix(chats[i].title, 60)), chats[i].session);
  }
  if (chats.size() > listed_chats)
    text += fmt::format("  and {} more in `banyan inbox`\n", chats.size() - listed_chats);
  if (!usage.empty()) text += fmt::format("  used: {}\n", usage_text(usage));
  return text;
}

}  // namespace banyan
