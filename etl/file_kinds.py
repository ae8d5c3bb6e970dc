"""What a file's name says of it."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


COMPILATION_DATABASE = "compile_commands.json"
PAGE_EXTENSIONS = _words("html xhtml htm shtml php")  # the usual ones of HTML_FILE_EXTENSION
TEMPLATE_ENDINGS = (".in", ".cmake", ".meson")  # as in config.h.in, which a build fills in

MODULE_EXTENSIONS = _words("cppm ccm cxxm c++m")
SOURCE_EXTENSIONS = MODULE_EXTENSIONS | _words("c cc cp cpp cxx c++ ixx cl cu hip ino m mm")
# By default Doxygen lists these even when they are undocumented.
LISTED_EXTENSIONS = _words("h hh hpp hxx h++")
HEADER_EXTENSIONS = LISTED_EXTENSIONS | _words("cuh def inc inl ipp tcc tpp txx")
# Every Doxygen looks for includes in these. In others it does so only with EXTENSION_MAPPING.
PARSED_EXTENSIONS = LISTED_EXTENSIONS | _words("c cc cpp cxx c++ ii ixx ipp i++ inl idl m mm")
STANDARD_HEADERS = _words("""
    algorithm any array atomic barrier bit bitset cassert ccomplex cctype cerrno cfenv cfloat
    charconv chrono cinttypes ciso646 climits clocale cmath codecvt compare complex concepts
    condition_variable coroutine csetjmp csignal cstdalign cstdarg cstdbool cstddef cstdint cstdio
    cstdlib cstring ctgmath ctime cuchar cwchar cwctype debugging deque exception execution expected
    filesystem flat_map flat_set format forward_list fstream functional future generator
    hazard_pointer initializer_list inplace_vector iomanip ios iosfwd iostream istream iterator
    latch limits linalg list locale map mdspan memory memory_resource mutex new numbers numeric
    optional ostream print queue random ranges ratio rcu regex scoped_allocator semaphore set
    shared_mutex simd source_location span spanstream sstream stack stacktrace stdexcept stdfloat
    stop_token streambuf string string_view strstream syncstream system_error text_encoding thread
    tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector
    version
""")
# Those of C and POSIX, and the best known of Linux, the BSDs and Windows.
_SYSTEM_NAMES = _words("""
    assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign
    stdarg stdatomic stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath
    threads time uchar wchar wctype
    aio cpio dirent dlfcn fcntl fmtmsg fnmatch ftw glob grp iconv langinfo libgen libintl monetary
    mqueue ndbm netdb nl_types poll pthread pwd regex sched search semaphore spawn strings syslog
    tar termios ulimit unistd utime utmpx wordexp
    alloca byteswap crypt elf endian err error execinfo features fts getopt ifaddrs link malloc
    memory mntent paths pty resolv shadow syscall sysexits ucontext utmp values wait
    conio crtdbg direct intrin io process share tchar windows winsock winsock2 ws2tcpip
""")
SYSTEM_HEADERS = frozenset(f"{name}.h" for name in _SYSTEM_NAMES)
SYSTEM_FOLDERS = _words("arpa asm bits linux mach machine net netinet netinet6 sys")


def base_name(path: str) -> str:
    """Gives the last name of a path, with either kind of slash."""
    return path.replace("\\", "/").rpartition("/")[2]


def extension(path: str) -> str:
    """Gives what follows the last dot, in lower case, or "" if the name has none."""
    _, dot, ending = base_name(path).rpartition(".")
    return ending.lower() if dot else ""


def is_source(path: str) -> bool:
    """Whether a build would compile a file of this name."""
    return extension(path) in SOURCE_EXTENSIONS


def is_c_family(path: str) -> bool:
    """Whether the name is that of a source or header of C or one of its relatives."""
    return is_source(path) or extension(path) in HEADER_EXTENSIONS


def is_own_header(source: str, header: str) -> bool:
    """Whether a header of the project is the one that a source implements: a.h for a.cc."""
    stems = {base_name(path).rpartition(".")[0] for path in (source, header)}
    return is_source(source) and len(stems) == 1


def is_system_header(spelling: str) -> bool:
    """Whether the compiler or the operating system is known to supply a header of this name."""
    folder, slash, _ = spelling.partition("/")
    return folder in SYSTEM_FOLDERS if slash else spelling in SYSTEM_HEADERS


def has_tail(path: str, tail: str) -> bool:
    """Whether a path ends in these whole names."""
    return path == tail or path.endswith(f"/{tail}")


def tails(path: str) -> list[str]:
    """Gives the path, and what is left as each folder is taken off its front: a/b/c, b/c, c."""
    names = path.split("/")
    return ["/".join(names[first:]) for first in range(len(names))]
