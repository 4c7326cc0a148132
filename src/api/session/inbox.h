#pragma once

#include <optional>

#include "api/proposal/proposal_view.h"
#include "chat/permissions.h"

namespace banyan {

class TeamStore;
struct SessionRecord;

BOOST_DEFINE_ENUM_CLASS(InboxKind, permission, halt, plan, proposals, recovery, set_aside, in_place, host, question);

struct SubmittedContent : ShownSubmission {};
BOOST_DESCRIBE_STRUCT(SubmittedContent, (), (text, state, submitted_at, proposals));

/// Something that waits for the user.
struct InboxItem {
  std::string id;  // unique among all sources
  InboxKind kind = InboxKind::permission;
  std::string title;
  std::string origin;                // who asks, for a person
  std::vector<std::string> details;  // what the user would consent to, in lines
  IsoTime since;
  std::optional<std::string> workspace_id;
  std::string direction_id;  // empty on the mainline
  std::string direction;
  std::optional<std::string> session;
  Omittable<ToolCall> tool;                          // of a permission
  Spread<SubmittedContent> submitted;                // of a plan, or of proposals
  Omittable<std::vector<FileDiff>> edits;            // of a change that was set aside, or left in place
  Omittable<std::vector<PermissionOption>> options;  // of a permission or a host
  Omittable<std::vector<QuestionField>> fields;      // of a question
};
BOOST_DESCRIBE_STRUCT(InboxItem, (),
                      (tool, id, kind, title, origin, details, since, session, workspace_id, direction, submitted,
                       edits, options, fields));

/// One kind of item. A new one goes into the list in inbox.cpp.
struct InboxSource {
  std::vector<InboxItem> (*items)(Request&);
  /// False if none of its items has the id.
  bool (*answer)(Request&, const std::string& id, const Answer&);
};

InboxSource permission_inbox();
InboxSource host_inbox();
InboxSource halted_team_inbox();
InboxSource submission_inbox();
InboxSource merge_recovery_inbox();
InboxSource aside_inbox();

/// An item of which only who asks is filled in.
InboxItem item_asked_by(const TeamStore& store, const SessionRecord& asker);

/// The oldest first.
std::vector<InboxItem> inbox_items(Request& request);
/// Those of one direction, or of the mainline if `direction_id` is empty.
std::vector<InboxItem> inbox_items(Request& request, const std::string& workspace_id, const std::string& direction_id);

/// Both throw if nothing waits under the id.
InboxItem inbox_item(Request& request, const std::string& id);
void answer_inbox_item(Request& request, const std::string& id, const Answer& answer);

std::string inbox_text(const std::vector<InboxItem>& items);

}  // namespace banyan
