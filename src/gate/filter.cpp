#include "gate/filter.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <vector>

#include "base/error.h"

namespace banyan {
namespace {

/// The 32-bit architecture's calls for sockets, as ranges.
#ifdef __aarch64__
constexpr std::uint32_t own_architecture = AUDIT_ARCH_AARCH64;
constexpr auto foreign_socket_calls = std::to_array<std::pair<std::uint32_t, std::uint32_t>>(
    {{102, 102}, {281, 297}, {374, 374}, {383, 383}, {425, 427}});
#else
constexpr std::uint32_t own_architecture = AUDIT_ARCH_X86_64;
constexpr auto foreign_socket_calls = std::to_array<std::pair<std::uint32_t, std::uint32_t>>(
    {{102, 102}, {345, 345}, {354, 354}, {359, 373}, {425, 427}});
#endif
constexpr std::uint32_t first_x32_call = 0x4000'0000;
constexpr std::uint32_t socket_type_bits = 0xf;

constexpr std::uint32_t fail_with(int error) { return SECCOMP_RET_ERRNO | static_cast<std::uint32_t>(error); }

/// Of the lower 32 bits, which are all that the kernel reads of an `int`.
struct ArgumentTest {
  std::uint32_t position;
  std::uint32_t value;
  std::uint32_t mask = ~0U;
};

/// The first rule that fits a call decides, and a call that none fits is allowed.
class FilterProgram {
 public:
  /// Programs for the 32-bit architecture run, but have no sockets. io_uring could make any call unseen.
  FilterProgram() {
    load(offsetof(seccomp_data, arch));
    jump(BPF_JEQ, own_architecture, (3 * foreign_socket_calls.size()) + 2, 0);
    load(offsetof(seccomp_data, nr));
    for (const auto& [first, last] : foreign_socket_calls) {
      jump(BPF_JGE, first, 0, 2);
      jump(BPF_JGT, last, 1, 0);
      give(fail_with(ENOSYS));
    }
    give(SECCOMP_RET_ALLOW);
    load(offsetof(seccomp_data, nr));
    jump(BPF_JGE, first_x32_call, 0, 1);
    give(fail_with(ENOSYS));
    for (const int call : {SYS_io_uring_setup, SYS_io_uring_enter, SYS_io_uring_register}) {
      add(call, {}, fail_with(ENOSYS));
    }
  }

  void add(int call, std::initializer_list<ArgumentTest> tests, std::uint32_t action) {
    std::size_t left = (3 * tests.size()) + 1;
    // A test overwrites the call's number, which only then is loaded again.
    jump(BPF_JEQ, call, 0, tests.size() == 0 ? left : left + 1);
    for (const ArgumentTest& test : tests) {
      load(offsetof(seccomp_data, args) + (test.position * sizeof(std::uint64_t)));
      code_.push_back(BPF_STMT(BPF_ALU | BPF_AND | BPF_K, test.mask));
      jump(BPF_JEQ, test.value, 0, left -= 3);
    }
    give(action);
    if (tests.size() > 0) load(offsetof(seccomp_data, nr));
  }

  std::vector<sock_filter> finish() && {
    give(SECCOMP_RET_ALLOW);
    return std::move(code_);
  }

 private:
  void load(std::size_t offset) {
    code_.push_back(BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(offset)));
  }
  void give(std::uint32_t action) { code_.push_back(BPF_STMT(BPF_RET | BPF_K, action)); }
  /// A jump counts the instructions that it skips.
  void jump(int comparison, std::uint32_t value, std::size_t if_so, std::size_t if_not) {
    code_.push_back({static_cast<std::uint16_t>(BPF_JMP | comparison | BPF_K), static_cast<std::uint8_t>(if_so),
                     static_cast<std::uint8_t>(if_not), value});
  }

  std::vector<sock_filter> code_;
};

void refuse_other_families(FilterProgram& program, int error) {
  for (const int call : {SYS_socket, SYS_socketpair}) {
    program.add(call, {{0, AF_UNIX}}, SECCOMP_RET_ALLOW);
    program.add(call, {}, fail_with(error));
  }
}

std::vector<sock_filter> offline_program() {
  FilterProgram program;
  refuse_other_families(program, ENETUNREACH);
  return std::move(program).finish();
}

void limit_sockets(FilterProgram& program) {
  for (const std::uint32_t family : {AF_INET, AF_INET6}) {
    for (const std::uint32_t protocol : {IPPROTO_IP, IPPROTO_TCP}) {
      program.add(SYS_socket, {{0, family}, {1, SOCK_STREAM, socket_type_bits}, {2, protocol}}, SECCOMP_RET_ALLOW);
    }
    for (const std::uint32_t protocol : {IPPROTO_IP, IPPROTO_UDP}) {
      program.add(SYS_socket, {{0, family}, {1, SOCK_DGRAM, socket_type_bits}, {2, protocol}}, SECCOMP_RET_USER_NOTIF);
    }
    program.add(SYS_socket, {{0, family}}, fail_with(EPROTONOSUPPORT));
  }
  program.add(SYS_socket, {{0, AF_NETLINK}}, SECCOMP_RET_ALLOW);
  refuse_other_families(program, EAFNOSUPPORT);
}

/// Fast Open connects without `connect`, and a source route sends packets to another host than the one that was
/// checked.
void refuse_detours(FilterProgram& program) {
  program.add(SYS_sendto, {{3, MSG_FASTOPEN, MSG_FASTOPEN}}, fail_with(EOPNOTSUPP));
  program.add(SYS_sendmsg, {{2, MSG_FASTOPEN, MSG_FASTOPEN}}, fail_with(EOPNOTSUPP));
  program.add(SYS_sendmmsg, {{3, MSG_FASTOPEN, MSG_FASTOPEN}}, fail_with(EOPNOTSUPP));
  program.add(SYS_setsockopt, {{1, IPPROTO_TCP}, {2, TCP_FASTOPEN_CONNECT}}, fail_with(EOPNOTSUPP));
  program.add(SYS_setsockopt, {{1, IPPROTO_IP}, {2, IP_OPTIONS}}, fail_with(ENOPROTOOPT));
  for (const std::uint32_t option : {IPV6_RTHDR, IPV6_2292PKTOPTIONS}) {
    program.add(SYS_setsockopt, {{1, IPPROTO_IPV6}, {2, option}}, fail_with(ENOPROTOOPT));
  }
  // A later listener would be asked instead of the gate, once that had gone.
  program.add(SYS_seccomp, {{1, SECCOMP_FILTER_FLAG_NEW_LISTENER, SECCOMP_FILTER_FLAG_NEW_LISTENER}}, fail_with(EBUSY));
}

std::vector<sock_filter> gate_program(bool stay_readable) {
  FilterProgram program;
  refuse_detours(program);
  const ArgumentTest on_datagram{0, datagram_number_bits, datagram_number_bits};
  for (const int call : {SYS_sendto, SYS_sendmsg, SYS_sendmmsg, SYS_recvfrom, SYS_recvmsg, SYS_recvmmsg,
                         SYS_getsockname, SYS_getpeername, SYS_setsockopt, SYS_getsockopt}) {
    program.add(call, {on_datagram}, SECCOMP_RET_USER_NOTIF);
  }
  program.add(SYS_ioctl, {on_datagram, {1, SIOCGIFNAME, ~0xfU}}, SECCOMP_RET_USER_NOTIF);
  for (const int call : {SYS_connect, SYS_bind, SYS_listen}) program.add(call, {}, SECCOMP_RET_USER_NOTIF);
  limit_sockets(program);
  if (stay_readable) program.add(SYS_prctl, {{0, PR_SET_DUMPABLE}, {1, 0}}, fail_with(0));
  return std::move(program).finish();
}

int install_filter(std::vector<sock_filter> code, unsigned long flags) {
  const sock_fprog filter{static_cast<unsigned short>(code.size()), code.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return -1;
  return static_cast<int>(
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | SECCOMP_FILTER_FLAG_SPEC_ALLOW, &filter));
}

}  // namespace

void install_offline_filter() {
  if (install_filter(offline_program(), 0) != 0) throw system_error("switch the network off");
}

Fd install_gate_filter(bool stay_readable) {
  const auto code = gate_program(stay_readable);
  // From Linux 5.19, a signal need not restart a call that the gate is in the middle of.
  Fd listener(install_filter(code, SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV));
  if (!listener && errno == EINVAL) listener = Fd(install_filter(code, SECCOMP_FILTER_FLAG_NEW_LISTENER));
  if (listener) return listener;
  if (errno != EBUSY) throw system_error("guard the network");
  throw Error(ErrorKind::refused,
              "cannot guard the network: another sandbox or a container already intercepts this process's calls. Set "
              "sandbox.network to true or false");
}

}  // namespace banyan
