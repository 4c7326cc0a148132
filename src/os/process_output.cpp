#include "os/process_output.h"

#include "base/error.h"

namespace banyan {

ProcessResult ProcessOutput::collect(int ended, const RunOptions& options) {
  using std::chrono::steady_clock;
  for (auto& pipe : pipes) pipe.write_end.close();
  const Wakeup cancelled;
  const std::stop_callback on_stop(options.stop, [&] { cancelled.raise(); });

  ProcessResult result;
  const auto deadline = steady_clock::now() + options.timeout;
  std::array<char, 65536> buffer;
  while (!result.timed_out && !result.truncated) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - steady_clock::now()).count();
    // The exit comes last, so that it is noticed only once the pipes are drained.
    const int ready = wait_readable({pipes[0].read_end.get(), pipes[1].read_end.get(), cancelled.fd(), ended},
                                    static_cast<int>(std::max<std::int64_t>(left, 0)));
    throw_if_stopped(options.stop);
    if (ready == 3) break;
    result.timed_out = ready < 0 || left <= 0;
    if (result.timed_out) break;
    std::string& text = ready == 0 ? result.out : result.err;
    const auto count = read_some(pipes[ready].read_end.get(), buffer);
    if (count == 0) pipes[ready].read_end.close();
    result.truncated = text.size() + count > options.output_limit;
    text.append(buffer.data(), std::min(count, options.output_limit - text.size()));
  }
  return result;
}

}  // namespace banyan
