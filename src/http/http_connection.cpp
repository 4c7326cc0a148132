// The only file that includes Beast, which is slow to compile.
#include "http/http_connection.h"

#include <fcntl.h>

#include <utility>  // Boost 1.81's awaitable uses std::exchange without including it.

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

#include "base/scope_exit.h"
#include "base/thread.h"
#include "http/page_link.h"
#include "http/page_routes.h"
#include "os/background.h"
#include "os/socket.h"

namespace banyan {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace websocket = boost::beast::websocket;
using HttpRequest = http::request<http::empty_body>;
using TcpSocket = asio::ip::tcp::socket;
using WebSocket = websocket::stream<TcpSocket&, false>;
using LinkStream = asio::posix::stream_descriptor;

/// Asio closes what it is given.
int own_copy(const Fd& fd) { return fcntl(fd.get(), F_DUPFD_CLOEXEC, 0); }

asio::awaitable<void> frames_to_lines(WebSocket& page, LinkStream& link) {
  for (std::string message;; message.clear()) {
    auto buffer = asio::dynamic_buffer(message);
    co_await page.async_read(buffer, asio::use_awaitable);
    message += '\n';
    co_await asio::async_write(link, asio::buffer(message), asio::use_awaitable);
  }
}

asio::awaitable<void> lines_to_frames(LinkStream& link, WebSocket& page) {
  for (std::string pending;;) {
    const std::size_t size =
        co_await asio::async_read_until(link, asio::dynamic_buffer(pending), '\n', asio::use_awaitable);
    co_await page.async_write(asio::buffer(pending.data(), size - 1), asio::use_awaitable);
    pending.erase(0, size);
  }
}

/// Passes messages both ways until either side ends.
void relay_messages(asio::io_context& context, WebSocket& page, const Fd& link_end) {
  LinkStream link(context, own_copy(link_end));
  const auto end_both = [&](const std::exception_ptr&) {
    link.close();
    page.next_layer().close();
  };
  asio::co_spawn(context, frames_to_lines(page, link), end_both);
  asio::co_spawn(context, lines_to_frames(link, page), end_both);
  context.run();
}

void accept_web_socket(WebSocket& page, const HttpRequest& request) {
  page.read_message_max(Peer::message_limit);
  page.auto_fragment(false);
  page.set_option(websocket::stream_base::decorator(
      [](websocket::response_type& response) { response.set(http::field::sec_websocket_protocol, page_protocol); }));
  page.accept(request);
}

PageRequest page_request(const HttpRequest& request) {
  return {request.method_string(),
          request.target(),
          request[http::field::host],
          request[http::field::origin],
          request[http::field::authorization],
          request[http::field::sec_websocket_protocol]};
}

void send_response(TcpSocket& socket, const HttpRequest& request, PageResponse answer) {
  http::response<http::string_body> response(static_cast<http::status>(answer.status), request.version(),
                                             std::move(answer.body));
  for (const auto& [name, value] : answer.headers) response.set(name, value);
  response.keep_alive(false);
  response.prepare_payload();
  http::write(socket, response);
}

}  // namespace

void serve_http(const Fd& connection, Services& services, PageKeys& keys, const std::function<bool()>& admit,
                const std::stop_token& ending) try {
  asio::io_context context(1);
  TcpSocket socket(context, asio::ip::tcp::v4(), own_copy(connection));
  socket.set_option(asio::ip::tcp::no_delay(true));
  boost::beast::flat_buffer buffer;
  HttpRequest request;  // Beast refuses a header over 8 KB, and this type any body.
  http::read(socket, buffer, request);
  PageResponse answer = route_page_request(page_request(request), socket.local_endpoint().port(), keys);
  if (!answer.socket_caller) return send_response(socket, request, std::move(answer));
  if (!admit()) return;
  WebSocket page(socket);
  accept_web_socket(page, request);
  const auto ends = socket_pair();
  PageLink link(ends.first, services, std::move(*answer.socket_caller), ending);
  const std::jthread calls = start_thread([&] { link.serve(); });
  const ScopeExit leaving([&] {
    link.page_left();
    hang_up(ends.second);
    hang_up(connection);
  });
  relay_messages(context, page, ends.second);
} catch (const std::runtime_error&) {
  return;  // The browser has gone, or does not speak HTTP.
}

}  // namespace banyan
