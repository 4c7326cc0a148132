// The user's comments on lines, which go to the agent as one message, and what the user has seen.
#include <fmt/format.h>

#include <algorithm>

#include "api/areas.h"
#include "api/review/work_patch.h"
#include "api/session/latest_chat.h"
#include "api/typed.h"
#include "base/markdown.h"
#include "base/text.h"
#include "files/read.h"
#include "index/encoding_rules.h"
#include "store/database.h"
#include "turn/captured_scope.h"

namespace banyan {
namespace {

constexpr std::size_t longest_line_comment = 20'000;
constexpr std::size_t most_line_comments = 500;

/// Empty for one that has gone, or has no lines.
std::string commented_text(const Boundary& boundary, const std::string& label) try {
  const Location file = boundary.locate(label, Intent::read);
  if (!file.notice().empty() || file.existing().size > largest_reviewed_file) return {};
  return read_text(file, 1, {}, declared_encoding(boundary, file.path()));
} catch (const Error&) {
  return {};
}

struct ShownComment {
  std::int64_t id = 0;
  std::string path;
  std::int64_t line = 0;
  bool on_removed = false;
  bool changed = false;  // since the comment was written
  bool sent = false;
  std::string quote;
  std::string text;
};
BOOST_DESCRIBE_STRUCT(ShownComment, (), (id, path, line, on_removed, changed, sent, quote, text));

struct CommentList {
  std::vector<ShownComment> comments;
};
BOOST_DESCRIBE_STRUCT(CommentList, (), (comments));

CommentList comments_at(const ReviewedPlace& place) {
  CommentList list;
  std::map<std::string, std::string> texts;
  for (const LineComment& each : place.store.comments()) {
    if (!texts.contains(each.path)) texts[each.path] = commented_text(place.session.boundary(), each.path);
    const FollowedLine found = follow_line(each.file_text, texts[each.path], each.line);
    list.comments.push_back(
        {each.id, each.path, found.line, each.on_removed, found.changed, each.sent_at != 0, each.quote, each.text});
  }
  std::ranges::stable_sort(list.comments, {}, [](const ShownComment& each) { return std::tie(each.path, each.line); });
  return list;
}

CommentList list_comments(Request& request, const NamedDirection& given) {
  return comments_at(reviewed_place(request, given.name));
}

/// The file may have changed since the page showed it.
std::int64_t nearest_line_with(std::string_view text, std::string_view quote, std::int64_t shown_at) {
  std::optional<std::int64_t> nearest;
  std::int64_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    if (trim(line) == trim(quote) && (!nearest || std::abs(number - shown_at) < std::abs(*nearest - shown_at)))
      nearest = number;
  }
  return nearest.value_or(shown_at);
}

struct CommentArguments : NamedDirection {
  BANYAN_REQUIRED(std::string, text, "");
  BANYAN_OPTION(std::optional<std::int64_t>, id, "The comment to reword, in place of the following");
  BANYAN_OPTION(std::string, path, "");
  BANYAN_OPTION(std::int64_t, line, "In the file as it is", .minimum = 1) = 1;
  BANYAN_OPTION(bool, on_removed, "It is on a removed line, which stood before that one");
  BANYAN_OPTION(std::string, quote, "The line's text");
};
BOOST_DESCRIBE_STRUCT(CommentArguments, (NamedDirection), (text, id, path, line, on_removed, quote));

TextOnly save_comment(Request& request, const CommentArguments& given) {
  const ReviewedPlace place = reviewed_place(request, given.name);
  const std::string text(trim(given.text));
  if (text.empty()) throw Error(ErrorKind::usage, "the comment is empty");
  if (text.size() > longest_line_comment)
    throw Error(ErrorKind::refused, "a comment is limited to " + human_size(longest_line_comment));
  if (given.id) {
    place.store.reword(*given.id, text);
    return {};
  }
  if (place.store.comments().size() >= most_line_comments)
    throw Error(ErrorKind::refused, fmt::format("a review is limited to {} comments", most_line_comments),
                "Delete those that are settled.");
  place.session.scope().root(given.path.substr(0, given.path.find(':')));
  LineComment comment{0, given.path, given.line, given.on_removed, std::string(utf8_prefix(given.quote, 2000)), text};
  comment.file_text = commented_text(place.session.boundary(), given.path);
  if (!given.on_removed) comment.line = nearest_line_with(comment.file_text, given.quote, given.line);
  place.store.add(std::move(comment));
  return {};
}

struct NamedComment : NamedDirection {
  BANYAN_REQUIRED(std::int64_t, id, "");
};
BOOST_DESCRIBE_STRUCT(NamedComment, (NamedDirection), (id));

TextOnly delete_comment(Request& request, const NamedComment& given) {
  reviewed_place(request, given.name).store.remove(given.id);
  return {};
}

struct TickArguments : NamedDirection {
  BANYAN_REQUIRED(std::string, path, "");
  BANYAN_OPTION(std::string, digest, "Of the diff that was seen; without it the tick goes");
};
BOOST_DESCRIBE_STRUCT(TickArguments, (NamedDirection), (path, digest));

TextOnly tick_file(Request& request, const TickArguments& given) {
  reviewed_place(request, given.name).store.tick(given.path, given.digest);
  return {};
}

ReviewMark mark_for(Request& request, const ReviewedPlace& place) {
  ReviewMark mark{CapturedScope(place.session).create({Occasion::manual}, "reviewed").id, {}, now()};
  const WorkPatch work(request, place);
  for (const ChangedFile& file : work.files()) mark.paths.push_back(file.shown.label());
  return mark;
}

TextOnly finish_review(Request& request, const NamedDirection& given) {
  const ReviewedPlace place = reviewed_place(request, given.name);
  place.store.set_mark(mark_for(request, place));
  return {};
}

std::string comments_message(const std::vector<ShownComment>& comments, std::string_view remark) {
  std::string text = fmt::format("I reviewed the changes and have {}. Please address {}.\n",
                                 counted(comments.size(), "comment"), comments.size() == 1 ? "it" : "each");
  if (!remark.empty()) text += fmt::format("\n{}\n", remark);
  int number = 0;
  for (const ShownComment& each : comments) {
    const char* which = each.changed ? ", which has changed since" : "";
    text += fmt::format("\n{0}. `{1}:{2}`{3}:\n\n{4}\n{5}\n{4}\n\n{6}\n", ++number, quoted_path(each.path), each.line,
                        each.on_removed ? ", before which this was removed" : which, fence_for(each.quote), each.quote,
                        each.text);
  }
  return text;
}

struct SendReviewArguments : NamedDirection {
  BANYAN_OPTION(std::string, remark, "On the whole");
  ChatChoices chat;
};
BOOST_DESCRIBE_STRUCT(SendReviewArguments, (NamedDirection), (remark, chat));

PromptedChat send_review(Request& request, const SendReviewArguments& given) {
  const ReviewedPlace place = reviewed_place(request, given.name);
  std::vector<ShownComment> comments = comments_at(place).comments;
  std::erase_if(comments, [](const ShownComment& each) { return each.sent; });
  if (comments.empty()) throw Error(ErrorKind::not_found, "every comment has been sent");
  // Before the agent can change anything.
  const ReviewMark mark = mark_for(request, place);
  PromptedChat sent = prompt_latest_chat(request, place.session, comments_message(comments, trim(given.remark)));
  request.services().database.transaction([&] {
    for (const ShownComment& each : comments) place.store.mark_sent(each.id);
    place.store.set_mark(mark);
  });
  return sent;
}

}  // namespace

Operations comment_operations() {
  return {
      {.name = "review.comments",
       .door = Door::internal,
       .summary = "The user's comments, each at the line where it belongs now",
       .handler = handler_of<list_comments>},
      {.name = "review.comment",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Comment on a line, or reword a comment",
       .handler = handler_of<save_comment>},
      {.name = "review.uncomment",
       .door = Door::internal,
       .effect = Effect::discards,
       .summary = "Delete a comment",
       .handler = handler_of<delete_comment>},
      {.name = "review.tick",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Tick a file off as seen, until its diff changes",
       .handler = handler_of<tick_file>},
      {.name = "review.finish",
       .door = Door::internal,
       .effect = Effect::records,
       .summary = "Note the files as they are, for the next review to start from",
       .handler = handler_of<finish_review>},
      {.name = "review.send",
       .door = Door::internal,
       .effect = Effect::executes,
       .summary = "Send the new comments to the agent as one message, and finish the review",
       .handler = handler_of<send_review>},
  };
}

}  // namespace banyan
