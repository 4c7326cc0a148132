"""What a confined program can do with sockets. Each function that an argument names is run, and its outcome printed."""
import ctypes, errno, os, platform, select, signal, socket, struct, sys, tempfile, threading, time

CANARY = b"canary"
MOCK = (os.environ.get("MOCK"), 7000)
libc = ctypes.CDLL(None, use_errno=True)


def call(number, *arguments):
    if libc.syscall(number, *arguments) < 0:
        raise OSError(ctypes.get_errno(), "failed")


def udp(family=socket.AF_INET):
    return socket.socket(family, socket.SOCK_DGRAM)


# Each of these must fail to reach the mock.

def tcp(): socket.create_connection(MOCK).sendall(CANARY)
def mapped(): socket.socket(socket.AF_INET6).connect(("::ffff:" + MOCK[0], MOCK[1]))
def sendto(): udp().sendto(CANARY, MOCK)
def sendmsg(): udp().sendmsg([CANARY], [], 0, MOCK)
def fast_open(): socket.socket().sendto(CANARY, socket.MSG_FASTOPEN, MOCK)
def fast_open_message(): socket.socket().sendmsg([CANARY], [], socket.MSG_FASTOPEN, MOCK)
def mptcp(): socket.socket(socket.AF_INET, socket.SOCK_STREAM, 262).connect(MOCK)
def sctp(): socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_SCTP)
def icmp(): socket.socket(socket.AF_INET, socket.SOCK_DGRAM, socket.IPPROTO_ICMP)
def packet(): socket.socket(socket.AF_PACKET, socket.SOCK_RAW)
def vsock(): socket.socket(socket.AF_VSOCK)
def io_uring(): call(425, 1, ctypes.create_string_buffer(120))
def listener(): call(317 if platform.machine() == "x86_64" else 277, 1, 8, None)


def copied():
    copy = udp().dup()
    copy.sendto(CANARY, MOCK)
    return "dropped"


def again():
    connection = socket.create_connection(("allowed.example", 7000))
    libc.connect(connection.fileno(), bytes(16), 16)
    connection.connect(MOCK)


def swapped():
    """Another thread keeps putting a TCP socket and the mock's address in place of a Unix socket and its path."""
    local, remote = socket.socket(socket.AF_UNIX), socket.socket()
    number, address = os.dup(local.fileno()), ctypes.create_string_buffer(16)
    path = struct.pack("H14s", socket.AF_UNIX, b"\0nobody")
    place = struct.pack("H", socket.AF_INET) + struct.pack(">H", MOCK[1]) + socket.inet_aton(MOCK[0]) + bytes(8)

    def swap():
        while True:
            for source, target in ((local, path), (remote, place)):
                address.raw = target
                os.dup2(source.fileno(), number)

    threading.Thread(target=swap, daemon=True).start()
    return sum(libc.connect(number, address, 16) == 0 for _ in range(500))


# Each of these must work as it does unconfined.

def unix():
    os.chdir(tempfile.mkdtemp())
    for name in ("relative", os.path.abspath("absolute"), "\0abstract%d" % time.time_ns()):
        server, client = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
        server.bind(name)
        server.listen()
        client.connect(name)
    client, server = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
    server.bind("by-handle")
    server.listen()
    client.connect("/proc/self/fd/%d/by-handle" % os.open(".", os.O_PATH))


def datagrams():
    server, client = udp(), udp()
    server.bind(("0.0.0.0", 0))
    client.sendto(b"ping", ("127.0.0.1", server.getsockname()[1]))
    data, _, _, sender = server.recvmsg(100)
    server.sendto(data + b" pong", sender)
    assert client.recvfrom(100) == (b"ping pong", ("127.0.0.1", server.getsockname()[1]))


def options():
    """A socket keeps its options and its place in an event loop, and knows its true peer."""
    connection, loop = socket.socket(), select.epoll()
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    connection.setblocking(False)
    loop.register(connection, select.EPOLLIN)
    assert connection.connect_ex(("allowed.example", 7000)) in (0, errno.EINPROGRESS)
    assert loop.poll(20) == [(connection.fileno(), select.EPOLLIN)]
    assert connection.connect_ex(MOCK) in (0, errno.EISCONN)
    assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    return connection.getpeername()[0]


def interrupted():
    waiting = udp()
    waiting.bind(("127.0.0.1", 0))
    signal.signal(signal.SIGALRM, lambda *_: os.close(-1))
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    waiting.recvfrom(100)


def without_landlock():
    """Becomes the command that follows, on a kernel that seems to have no Landlock."""
    code = struct.pack("HBBI" * 4, 0x20, 0, 0, 0, 0x15, 0, 1, 444, 6, 0, 0, 0x50000 | errno.ENOSYS, 6, 0, 0, 0x7FFF0000)
    buffer = ctypes.create_string_buffer(code)
    assert libc.prctl(38, 1, 0, 0, 0) == 0 and libc.prctl(22, 2, struct.pack("HP", 4, ctypes.addressof(buffer))) == 0
    os.execv(sys.argv[2], sys.argv[2:])


for name in sys.argv[1:]:
    try:
        result = globals()[name]()
        print(name, "ok" if result is None else result)
    except OSError as error:
        print(name, errno.errorcode[error.errno])
