#pragma once

#include "api/areas.h"
#include "api/page_types.h"
#include "api/request.h"
#include "api/shared_arguments.h"

namespace banyan {

/// The reply of an operation that has no data.
struct TextOnly {
  std::string text;
};
inline std::monostate json_view(const TextOnly&) { return {}; }

struct NoArguments {};
BOOST_DESCRIBE_STRUCT(NoArguments, (), ());

template <class Result, class Arguments>
Arguments arguments_taken_by(Result (*)(Request&, const Arguments&));
template <class Result>
NoArguments arguments_taken_by(Result (*)(Request&));

template <auto handler, auto text>
struct TypedHandler {
  using Arguments = decltype(arguments_taken_by(+handler));

  static auto result_of(Request& request, const Arguments& arguments) {
    if constexpr (std::same_as<Arguments, NoArguments>) {
      return handler(request);
    } else {
      return handler(request, arguments);
    }
  }
  using Result = decltype(result_of(std::declval<Request&>(), {}));

  static Reply run(Request& request) {
    const auto arguments = request.arguments<Arguments>();
    const Result result = result_of(request, arguments);
    Reply reply{.data = json_of(result)};
    if constexpr (std::is_invocable_v<decltype(text), const Result&, const Arguments&>) {
      reply.text = text(result, arguments);
    } else if constexpr (!std::is_null_pointer_v<decltype(text)>) {
      reply.text = std::invoke(text, result);
    } else if constexpr (std::same_as<Result, TextOnly>) {
      reply.text = result.text;
    }
    if constexpr (requires { result.exit_code; }) reply.exit_status = result.exit_code;
    return reply;
  }

  static std::string reply_type(PageTypes& types) { return types.of<Result>(); }
};

/// An operation's `.handler`.
/// `handler` is `Result(Request&, const Arguments&)` or `Result(Request&)`, and `json_of` its result is the data.
/// `text` makes the text for people from the result, and may take the arguments too, or is a member of the result.
/// A result that has a member `exit_code` sets the exit status.
template <auto handler, auto text = nullptr>
inline constexpr Handler handler_of{TypedHandler<handler, text>::run,
                                    params_of<typename TypedHandler<handler, text>::Arguments>,
                                    TypedHandler<handler, text>::reply_type};

}  // namespace banyan
